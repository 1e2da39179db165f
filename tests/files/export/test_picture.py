import io
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from bandit_desktop.figures.description import Axis, Band, Figure, Line, Panel, Points
from bandit_desktop.figures.palette import PRINT, rgb
from bandit_desktop.files.errors import FileError
from bandit_desktop.files.export import render, save


def words(figure, **options):
    drawing = ElementTree.fromstring(render(figure, "svg", **options))
    return {element.text for element in drawing.findall(".//{*}text")}


def pixels(figure):
    return np.asarray(Image.open(io.BytesIO(render(figure, "png"))).convert("RGB"))


def where(image, colour):
    return np.nonzero((image == rgb(PRINT.resolve(colour))).all(axis=-1))


def test_names_stay_text(named_figure, names):
    assert words(named_figure) >= {*names, "Title $a$", "$t$", "<i>", "$c$"}


def test_a_bare_picture_has_no_title_or_caption(named_figure):
    assert words(named_figure) - words(named_figure, bare=True) == {"Title $a$", "$c$"}


def test_control_characters_do_not_spoil_a_drawing(named_figure):
    assert "a b" in words(replace(named_figure, title="a\x01b"))


def test_every_mark_is_drawn_with_its_words(every_mark):
    assert words(every_mark) >= {"half", "words", "limit", "second", "Heat", "P", "10⁻¹⁰⁰⁰", "50%"}


def test_a_pdf_embeds_outline_fonts_and_is_the_same_each_time(named_figure):
    document = render(named_figure, "pdf")
    assert b"/FontFile2" in document
    assert b"/Type3" not in document
    assert b"CreationDate" not in document
    assert document == render(named_figure, "pdf")


def test_a_point_lands_where_its_log_axis_says():
    axis = Axis("", log=True, limits=(0.1, 1e4))
    marks = [Points([x], [x], colour=n, marker="square") for n, x in enumerate((1, 10, 1000))]
    image = pixels(Figure("", "", [Panel(axis, axis, marks)]))
    first, second, third = (np.mean(where(image, colour), axis=1) for colour in range(3))
    assert image.shape[1] == 2100
    assert third - second == pytest.approx(2 * (second - first), abs=3)
    assert np.sign(second - first).tolist() == [-1, 1]


def test_a_legend_of_32_long_names_stays_clear_of_the_panel_and_the_edges():
    full = Band([0, 1], [0, 0], [1, 1], colour="error")
    outline = Line([0, 1], [0.99, 0.99], colour="error", width=3)
    named = [Line([], [], name=f"Policy {n} " + "long " * (n % 9), colour=0) for n in range(32)]
    panel = Panel(Axis("x"), Axis("y", limits=(0, 1)), [full, outline, *named])
    image = pixels(Figure("", "Title", [panel]))
    assert where(image, 0)[0].max() < where(image, "error")[0].min()
    assert (image[:, [0, -1]] == 255).all()
    assert (image[[0, -1]] == 255).all()


def test_a_figure_without_numbers_still_has_its_axes():
    line = Line([1, 2], [0, np.nan])
    assert "Error" in words(Figure("", "", [Panel(Axis("n"), Axis("Error", log=True), [line])]))


def test_a_wrong_suffix_is_refused_and_harms_nothing(named_figure, tmp_path):
    path = tmp_path / "figure.tex"
    path.write_text("kept")
    with pytest.raises(FileError, match=r"must end in \.png, \.svg, \.pdf, \.csv"):
        save(named_figure, path)
    assert path.read_text() == "kept"


def test_matplotlib_waits_until_it_is_needed():
    code = "import sys, bandit_desktop.files.export; print('matplotlib' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
