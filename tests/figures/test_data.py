import re

import numpy as np
import pytest
from scipy import stats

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


def test_fine_ratings_get_a_choice_between_likes_and_stars():
    values = np.linspace(-5, 5, 81)
    counts = [np.round(1e5 * stats.norm.pdf(values, m)).astype(int).tolist() for m in (0, 0.02)]
    advice = page(values.tolist(), *counts).findings[-1].sentence
    ratio = re.search(r"Choose 5 stars, unless likes would bring over (\S+) times", advice)[1]
    assert float(ratio) == pytest.approx(np.pi / 2 / 1.0904, abs=0.015)
    assert advice.endswith("B comes first either way.")


def test_likes_will_do_where_ratings_are_all_or_nothing():
    found = page((1, 2, 3), (500, 1, 500), (480, 1, 520))
    assert "Likes will do" in found.findings[-1].sentence


def test_a_scale_that_changes_the_winner_is_a_warning():
    # A's mean is 1.9 and B's 1.85, but 50% of A's ratings are above 1, and 55% of B's.
    *_, advice, warning = page((1, 2, 3), (5000, 1000, 4000), (4500, 2500, 3000)).findings
    assert warning.is_warning
    assert warning.sentence.startswith("With likes, B would be rated highest")
    assert "either way" not in advice.sentence


def test_an_arm_that_few_have_rated_does_not_shape_the_plan():
    solid = (12, 5, 20, 90, 300), (30, 4, 10, 60, 350)
    without, found = (page((1, 2, 3, 4, 5), *solid, *few) for few in ([], [(0, 0, 0, 0, 2)]))
    assert "rests on 2 ratings. Of the arms with 30 or more, A leads" in found.findings[1].sentence
    likes, expected = (each.tables[0].rows[-1] for each in (found, without))
    assert likes[-1].value == pytest.approx(expected[-1].value, abs=0.01)
    assert "either way" not in found.findings[-1].sentence


def test_an_outlier_is_named_and_no_scale_is_fitted_to_it():
    found = page((0, 1, 2, 9000), (4000, 3000, 3000, 1), (4000, 3000, 3000, 0))
    assert found.findings[-1].is_warning
    assert "A rare value near 9,000" in found.findings[-1].sentence
    assert len(found.tables[0].rows) == 1


def test_enough_ratings_decide_even_a_near_tie():
    found = page((0, 1), (50_000, 50_000), (49_990, 50_010), difference=0.02)
    assert found.findings[-1].sentence.endswith("B is best, or too close to matter.")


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
