import pytest

from bandit_desktop.figures.data import data_page
from bandit_desktop.model.experiment import Experiment


def page(values, *counts, difference=None):
    arms = [
        {"kind": "observed", "name": name, "values": values, "counts": row}
        for name, row in zip("ABC", counts, strict=False)
    ]
    return data_page(
        Experiment.example().replace(bandit={"kind": "arms", "arms": arms}), difference
    )


def test_a_clear_winner_is_named():
    found = page((0, 1), (900, 100), (800, 200))
    assert found.findings[0].sentence == (
        "B is best, with a chance of > 99.9%: its mean is 20.0%, against 10.0% for A."
    )
    assert [cell.value for cell in found.tables[-1].rows[0][:3]] == [None, 1000, 0.2]


def test_doubt_is_a_warning():
    verdict = page((0, 1), (90, 10), (88, 12), (100, 0)).findings[0]
    assert verdict.is_warning
    assert "cannot tell the best arm apart" in verdict.sentence
    assert verdict.sentence.endswith("but it could be A.")


def test_only_coarser_ratings_are_offered():
    plan = page((1, 2, 3), (30, 30, 40), (35, 30, 35), difference=0.1).tables[0]
    assert [row[0].text for row in plan.rows] == ["As collected", "Likes"]


@pytest.mark.parametrize(
    ("values", "counts", "difference", "words"),
    [
        ((0, 1), (5, 5), 0.7, "does not fit on this scale"),
        ((0, 1), (5, 5), 1e-30, "No practical number"),
        ((0, 1), (10, 0), None, "more ratings to detect"),
        ((4,), (10,), None, "never vary"),
    ],
)
def test_the_planner_copes_with_edges(values, counts, difference, words):
    assert words in page(values, counts, counts, difference=difference).findings[-1].sentence


def test_no_data_is_an_empty_page():
    assert not data_page(Experiment.example()).findings
