import importlib
from pathlib import Path

import pytest
from PIL import Image

PACKAGING = Path(__file__).parents[2] / "packaging"


@pytest.fixture
def load(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    return importlib.import_module


@pytest.mark.parametrize(("suffix", "size"), [("png", 48), ("ico", 256), ("icns", 1024)])
def test_icons_are_drawn_in_each_format(load, tmp_path, suffix, size):
    with Image.open(load("icons").write_icon(tmp_path / f"icon.{suffix}", size)) as icon:
        picture = icon.convert("RGBA")
    assert picture.size == (size, size)
    assert picture.getpixel((0, 0))[3] == 0
    assert picture.getpixel((size // 2, size // 5)) == (0xFF, 0xC2, 0x3D, 255)  # The gold knob.


def test_modules_that_are_imported_by_name_are_bundled(load):
    contents = load("contents")
    wanted = {"bandit_desktop.cli.export", "bandit_desktop.gui.views.watch", "scipy.special"}
    assert wanted <= set(contents.HIDDEN_MODULES) - set(contents.EXCLUDED_MODULES)


def test_notices_hold_the_licences_of_the_bundled_modules(load, tmp_path):
    paths = load("notices").write_notices(tmp_path, ["numpy", "PySide6", "json"], [])
    texts = {path.stem.split()[0]: path.read_text("utf-8") for path in paths}
    assert "NumPy Developers" in texts["numpy"]
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in texts["Qt"]
    assert "Python Software Foundation" in texts["Python"]
    assert "scipy" not in texts
