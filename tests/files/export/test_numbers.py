import csv
import io

from bandit_desktop.files.export import render


def rows(item):
    return list(csv.DictReader(io.StringIO(render(item, "csv").decode("utf-8-sig"))))


def picked(figure, mark, *columns):
    return [tuple(row[name] for name in columns) for row in rows(figure) if row["mark"] == mark]


def test_a_curve_and_its_band_share_rows_at_full_precision(every_mark):
    curve = [row for row in rows(every_mark) if row["series"] == "curve"]
    numbers = [[float(row[name]) for name in ("x", "y", "low", "high")] for row in curve]
    assert numbers == [[x, 1 / x**2, 0, 2 / x**2] for x in range(1, 7)]
    assert (curve[0]["x_axis"], curve[0]["y_axis"]) == ("Pulls", "Error")


def test_categories_are_named(every_mark):
    assert picked(every_mark, "bars", "x", "y") == [("3", "first"), ("5", "second")]
    assert picked(every_mark, "regions", "value")[3:] == [("R",), ("",), ("P",)]


def test_a_heat_map_has_a_row_for_each_cell(every_mark):
    assert picked(every_mark, "heatmap", "x", "y", "value") == [
        *[("a", "10", "1"), ("b", "10", "10"), ("c", "10", "100")],
        *[("a", "20", "100"), ("b", "20", ""), ("c", "20", "1")],
    ]


def test_exponents_say_that_they_are(every_mark):
    assert picked(every_mark, "line", "y_axis", "y")[-1] == ("log10(Error)", "-1800")


def test_no_name_becomes_a_formula(named_figure, named_table, names):
    guarded = ["'=1+1" if name == "=1+1" else name for name in names]
    assert [row["series"] for row in rows(named_figure)[::2]] == guarded
    assert [row["Policy <u>"] for row in rows(named_table)] == guarded


def test_a_table_gives_raw_numbers_beside_what_it_shows(named_table):
    first = rows(named_table)[0]
    assert float(first["Regret, 95%"]) == -1 / 3
    assert first["Regret, 95%, as shown"] == "−0.3 ± 0.1"
