"""Nothing is guessed or dropped in silence, and bad input is named."""

import contextlib
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bandit_desktop.files.errors import FileError
from bandit_desktop.files.examples import RESOURCES
from bandit_desktop.files.tables import (
    MOST_MEGABYTES,
    Layout,
    Question,
    Shape,
    import_file,
    open_table,
    pasted_table,
    propose,
    read,
)
from bandit_desktop.files.tables.numbers import MARKS, number, numbers


def rewards(*cells, separator=";"):
    rows = [f"{'AB'[row % 2]}{separator}{cell}" for row, cell in enumerate(cells)]
    return "\n".join([f"arm{separator}reward", *rows])


@pytest.mark.parametrize("cell", ["1,000", "1.234", "-12,500%", " 1.234\u00a0"])
def test_a_number_that_reads_two_ways_is_asked_about(load, cell):
    with pytest.raises(Question, match=r"row 3, column reward: “.*” may mean .* or "):
        load(rewards(2, cell))


@pytest.mark.parametrize(
    ("text", "options", "value"),
    [
        (rewards(2, "1,000"), {"decimal": "."}, 1000),
        (rewards(2, "1,000"), {"decimal": ","}, 1),
        (rewards("0,5", "1.234"), {}, 1234),
        (rewards("0,5", "1,234"), {}, 1.234),
        (rewards("0.125", "1.234"), {}, 1.234),
        (rewards("1.000.000", "1.234"), {}, 1234),
        (rewards(2, "1 234,5"), {}, 1234.5),
        (rewards(2, "1.234", separator=","), {}, 1.234),
    ],
)
def test_other_cells_or_the_user_settle_the_decimal_mark(arms_in, text, options, value):
    assert arms_in(text, **options)["B"] == (1, value)


def test_a_settled_doubt_is_reported(load):
    imported = load("ad;views;clicks\nA;1.200;30\nB;950;19")
    assert [sum(arm.counts) for arm in imported.arms] == [1200, 950]
    assert "row 2, column views: “1.200” as 1200" in imported.notes[0]
    with pytest.raises(Question, match="decimal mark"):
        load(rewards("0.5", "0,5", "1,234"))


def test_every_row_is_accounted_for(load):
    imported = load("My test\narm,reward\nA,1\n\nB,\n,1\nB,NA\nb,0\nB,1\nC,\nTotal,3")
    assert imported.summary.startswith("3 ratings of 2 arms")
    assert imported.notes == [
        "Skipped 1 row above the header.",
        "Skipped 1 row of totals (row 11).",
        "Skipped 1 row with nothing in the columns used (row 4).",
        "Counted b as B.",
        "Skipped 1 row with no arm (row 6).",
        "Skipped 3 rows with no reward (rows 5, 7 and 10).",
        "Left out for want of any rating: C.",
    ]
    assert "Skipped 3 rows with no reward" in imported.experiment.notes


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is empty"),
        ("arm,reward\n\n", "no data below its header"),
        ("reward\n1\n0", "has one column"),
        ("arm,reward\nA,1\nA,0", "has ratings for 1 arm"),
        ("Title\n\narm,reward\nA,1\nB,lots\nB,?\nA,0", "row 5, column reward: “lots” .*first of 2"),
        ("arm,reward\nA,oops\nB,1\nA,0\nB,1", "row 2, column reward: “oops” is not a number"),
        (rewards(1, "1e99", 0), "row 3, column reward: “1e99”"),
        (rewards("5%", 7, 0), "row 3, column reward: “7” has no % sign"),
        (rewards(1, "1_0", 0), "row 3, column reward: “1_0”"),
        ("arm,reward\nA,1\nB,1,5\nA,0", "row 3 has 3 cells, and the header has 2"),
        ("arm,reward\nA,1,5\nB,1,5\nA,0,5", "row 2 has 3 cells"),
        ('arm,reward\nA,1\nB,0\n"A,1\nB,0', "row 4: a quote"),
        ('arm\treward\nA\t1\nB\t0\n"A\t1\nB\t0', "row 4: a quote"),
        ("ad,views,clicks\nA,5,9\nB,9,2", "row 2, column clicks: “9” is more than the trials"),
        ("ad,views,clicks\nA,5,2\nB,-9,2", "row 3, column views: “-9” is not a count"),
        ("ad,1 star,2 stars\nA,5,2\nB,4,2.5", "row 3, column 2 stars: “2.5” is not a count"),
        ("arm,reward\n" + "".join(f"a{n},1\n" for n in range(10_001)), "limit of 10,000"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_is_named(load, text, words):
    with pytest.raises(FileError, match=words):
        load(text)


def test_bad_cells_can_be_left_out_and_counted(load):
    imported = load(rewards(1, 0, "#DIV/0!", 1), skips_bad_cells=True)
    assert [sum(arm.counts) for arm in imported.arms] == [1, 2]
    assert "1 bad cell, starting at row 4, column reward" in imported.notes[0]


def test_a_long_read_reports_progress_and_can_be_stopped():
    table, shares = pasted_table(rewards(*(f"{n}.5" for n in range(40_000)))), []
    layout = propose(table, Layout())
    assert read(table, layout, shares.append).arms[0].expectation == pytest.approx(19_999.5)
    assert shares == sorted(shares)
    assert len(shares) > 20
    with pytest.raises(ZeroDivisionError):
        read(table, layout, lambda share: 1 / (share < 0.3))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_long_tables_read_alike_with_and_without_quotes(load, end):
    rows = [f"{'AB'[n % 2]}, {n % 7},x" if n % 4000 else "A" for n in range(1, 20_000)]
    plain, quoted = (load(end.join([f"arm,{name},z", *rows])) for name in ("reward", '"reward"'))
    assert plain.arms == quoted.arms
    assert plain.notes == quoted.notes
    assert plain.notes == ["Skipped 4 rows with no reward (rows 4001, 8001, 12001, …)."]


def test_sizes_past_the_limit_are_refused_unread(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(MOST_MEGABYTES * 10**6 + 1)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w") as archive:
        archive.writestr("sheet.xml", "")
        archive.getinfo("sheet.xml").file_size = 10**9
    for name in ("big.csv", "big.xlsx"):
        with pytest.raises(FileError, match=f"the limit of {MOST_MEGABYTES} MB"):
            import_file(tmp_path / name)


def test_a_workbook_is_read_from_the_sheet_that_holds_the_table(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "Test.XLSX"
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Data")
    for row in ([], [None, "Item", "Score"], [None, 7, 1.234], [None, 8, True], [None, 8, "#N/A"]):
        sheet.append(row)
    book.save(path)
    table = open_table(path)
    with pytest.raises(FileError, match="row 5, column Score: “#N/A”"):
        read(table, propose(table, Layout()))
    arms = read(table, propose(table, Layout(skips_bad_cells=True))).arms
    assert [(arm.name, arm.expectation) for arm in arms] == [("7", 1.234), ("8", 1)]
    with pytest.raises(FileError, match="no sheet 'Dat'; did you mean Data"):
        open_table(path, "Dat")
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(FileError, match="cannot be read as a workbook"):
        open_table(path)


@pytest.mark.parametrize(
    ("name", "arms"),
    [("headlines.xlsx", 5), ("recipes.csv", 6), ("designs.csv", 4), ("banners.csv", 3)],
)
def test_the_sample_tables_need_no_options(name, arms):
    assert import_file(RESOURCES / "tables" / name).experiment.bandit.size == arms


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.text("019.,-+e \n", max_size=6), min_size=1, max_size=3), st.sampled_from(MARKS))
def test_the_fast_reading_of_numbers_agrees_with_the_careful_one(texts, mark):
    careful = [number(text, mark) for text in texts]
    assert numbers(texts, mark).tolist() == pytest.approx(careful, nan_ok=True)


CELLS = ["", "arm", "reward", "views", "clicks", "count", "1 star", "2 stars", "A", "B", "0", "1"]
CELLS += ["2", "7", "-1", "0.5", "1,000", "1e30", "yes", "Total", '"', "\x00", "é" * 600]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=4), max_size=7),
    st.sampled_from([None, *Shape]),
    st.booleans(),
)
def test_any_table_gives_an_experiment_or_a_message(rows, shape, skips):
    table = pasted_table("\n".join(";".join(row) for row in rows))
    with contextlib.suppress(FileError):
        imported = read(table, propose(table, Layout(shape, skips_bad_cells=skips)))
        assert imported.experiment.bandit.size == len(imported.arms) >= 2


@pytest.mark.parametrize(
    ("text", "value"),
    [("1 234,5 €", 1234.5), ("−£2", -2), ("\uff11\uff12", 12), ("1'200", 1200), ("JA", 1)],
)
def test_other_ways_to_write_a_number(text, value):
    assert number(text) == value
