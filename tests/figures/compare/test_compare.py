import dataclasses
import math

import numpy as np
import pytest
from scipy import stats

from bandit_desktop.engine.loop import FINALS
from bandit_desktop.engine.results import Results
from bandit_desktop.engine.runner import Runner
from bandit_desktop.engine.summary import Moments, Summary
from bandit_desktop.figures.compare import compare_page, ranking
from bandit_desktop.figures.description import Band, Bars, Line, Points, Rule
from bandit_desktop.model.bandits.replay import Replay
from bandit_desktop.model.experiment import Experiment

REGRET = {"kind": "regret", "horizon": 300}
BUDGET = {"kind": "fixed-budget", "budget": 400}
CONFIDENCE = {"kind": "fixed-confidence", "epsilon": 0, "delta": 0.1}


def coins(*chances):
    return {"kind": "arms", "arms": [{"kind": "bernoulli", "p": p} for p in chances]}


def experiment(*policies, goal=REGRET, bandit=None, runs=50, **settings):
    policies = [{"kind": each} if isinstance(each, str) else each for each in policies]
    bandit = bandit or coins(0.2, 0.7, 0.4)
    return Experiment(goal=goal, bandit=bandit, policies=policies, runs=runs, **settings)


def run(*policies, **settings):
    runner = Runner(experiment(*policies, **settings), ladder=True)
    runner.wait()
    return runner.results()


def scored(goal, **scores):
    """Results whose runs had exactly these scores, by policy."""
    values = np.array(list(scores.values()), float)
    runs, policies = values.shape[1], [{"kind": "uniform", "label": label} for label in scores]
    subject = experiment(*policies, goal=goal, runs=runs)
    finals = np.zeros((len(scores), len(FINALS), runs))
    finals[:, FINALS.index(subject.measures[0])] = values
    moments = Moments(np.array(float(runs)), finals.mean(axis=2), finals.var(axis=2) * runs)
    summary = Summary(runs, subject.measures[0], moments, np.cov(values, ddof=0) * runs, None)
    return Results(subject, (summary,), (summary,))


def column(table, title):
    place = [each.title for each in table.columns].index(title)
    return [row[place].text for row in table.rows]


def figure(results, key, pinned=None):
    return next(each for each in compare_page(results, pinned).figures if each.key == key)


def mark(figure, kind, name):
    return next(each for each in figure.marks() if isinstance(each, kind) and name in each.name)


def said(results, pinned=None, *, warnings=False):
    findings = compare_page(results, pinned).findings
    return " ".join(each.sentence for each in findings if each.is_warning == warnings)


@pytest.fixture(scope="module")
def results():
    return run("uniform", "thompson", notes="Look at the bend.")


def test_pairing_finds_a_gap_that_separate_intervals_would_miss():
    rng = np.random.default_rng(1)
    luck = rng.normal(100, 30, 40)
    worse = luck + rng.normal(1, 0.5, 40)
    assert stats.ttest_ind(luck, worse).pvalue > 0.5
    table = ranking(scored(REGRET, Worse=worse, Better=luck))
    assert column(table, "Policy") == ["Better", "Worse"]
    assert column(table, "Verdict") == ["Clearly best", "Clearly behind"]
    low, high = stats.ttest_rel(worse, luck).confidence_interval()
    assert column(table, "Gap to best")[1] == f"{(low + high) / 2:.2f} ± {(high - low) / 2:.2f}"


def test_equal_policies_are_seldom_told_apart_however_many():
    rng = np.random.default_rng(2)
    trials = [dict(zip("ABCDEFGH", rng.normal(50, 5, (8, 30)), strict=True)) for _ in range(200)]
    verdicts = [" ".join(column(ranking(scored(REGRET, **each)), "Verdict")) for each in trials]
    assert np.mean(["behind" in each.lower() for each in verdicts]) <= 0.06


@pytest.mark.parametrize(("ours", "theirs"), [(0, 4), (0, 5), (0, 6), (2, 9), (2, 10), (10, 23)])
def test_errors_are_compared_by_the_exact_test_on_split_runs(ours, theirs):
    pairs = [(1, 0)] * ours + [(0, 1)] * theirs + [(1, 1)] * 20 + [(0, 0)] * 100
    first, second = zip(*pairs, strict=True)
    is_real = stats.binomtest(ours, ours + theirs).pvalue < 0.05
    verdict = column(ranking(scored(BUDGET, A=first, B=second)), "Verdict")[1]
    assert verdict == ("Clearly behind" if is_real else "Too close to call")


def test_a_tie_has_no_winner():
    table = ranking(scored(BUDGET, A=[0] * 100, B=[0] * 100))
    assert column(table, "Verdict") == ["Level at the top"] * 2
    assert column(table, "95% interval") == ["0.0% to 3.6%"] * 2


def test_regret_of_even_play_and_the_bound_match_their_formulas(results):
    regret = figure(results, "regret")
    assert mark(regret, Line, "Uniform").y[-1] == pytest.approx(100 * (0.5 + 0.3))
    factor = sum((0.7 - p) / stats.entropy([p, 1 - p], [0.7, 0.3]) for p in (0.2, 0.4))
    assert mark(regret, Line, "asymptotic").y[-1] == pytest.approx(factor * math.log(300))


def test_the_shaded_area_is_the_regret(results):
    shade = mark(figure(results, "reward"), Band, "Thompson")
    area = np.diff(shade.x, prepend=0) @ (shade.high - shade.low)
    assert area == pytest.approx(results.final("regret").mean[1])


def test_a_policy_has_one_colour_everywhere(results):
    page = compare_page(results)
    marks = [each for drawn in page.figures for each in drawn.marks()]
    colours = {each.colour for each in marks if each.name == "Thompson sampling"}
    assert colours == {page.tables[0].rows[0][0].colour} == {1}


def test_findings_name_the_winner_and_carry_the_notes(results):
    assert said(results).startswith("Thompson sampling is clearly best")
    assert "Look at the bend." in said(results)
    assert said(results, warnings=True) == ""


def test_partial_results_say_what_they_rest_on(results):
    partial = dataclasses.replace(results, experiment=results.experiment.replace(runs=1000))
    assert "50 of 1,000 runs" in said(partial, warnings=True)
    assert all("50 of 1,000 runs" in each.caption for each in compare_page(partial).figures)
    cut = dataclasses.replace(results.summary, runs=1, cut_at=120)
    assert "first 120 pulls" in ranking(dataclasses.replace(results, summaries=(cut,))).caption


def test_one_run_claims_nothing():
    page = compare_page(run("uniform", "thompson", runs=1))
    assert not any(isinstance(each, Band) for each in page.figures[0].marks())
    assert column(page.tables[0], "Verdict") == ["One run cannot tell"] * 2
    assert "nan" not in " ".join(cell.text for row in page.tables[0].rows for cell in row)


def test_pinned_results_are_drawn_and_ranked_beside_the_next(results):
    harder = run("thompson", bandit=coins(0.5, 0.7, 0.6))
    assert sorted(column(ranking(harder, results), "Policy")) == [
        "Thompson sampling",
        "Thompson sampling (pinned)",
        "Uniform (pinned)",
    ]
    pinned = mark(figure(harder, "regret", results), Line, "Thompson sampling (pinned)")
    assert (pinned.colour, pinned.faint) == (0, True)
    assert "differ in their arms" in said(harder, results)


def test_pinned_results_of_another_goal_are_left_out(results):
    other = run("uniform", goal=BUDGET)
    assert column(ranking(other, results), "Policy") == ["Uniform"]
    assert "not shown" in said(other, results)


def test_error_against_budget_keeps_its_width_at_zero():
    points = mark(figure(run("uniform", goal=BUDGET), "error"), Points, "Uniform")
    assert list(points.x) == list(range(50, 401, 50))
    assert (points.y[-1], points.low[-1]) == (0, 0)
    assert points.high[-1] == pytest.approx(1 - 0.025 ** (1 / 50))


def test_feedback_that_misleads_is_the_first_warning():
    arms = [{"kind": "normal", "mean": 0.5, "sd": 3}, {"kind": "normal", "mean": 0.3, "sd": 0.5}]
    likes = [{"kind": "levels", "thresholds": [0], "values": [0, 1]}]
    misled = run("uniform", goal=BUDGET, bandit={"kind": "arms", "arms": arms}, feedback=likes)
    first = compare_page(misled).findings[0]
    assert first.is_warning
    assert "which arm looks best" in first.sentence
    truth = mark(figure(misled, "arms"), Line, "True mean rating").y[::3]
    assert truth == pytest.approx(stats.norm.cdf([0.5 / 3, 0.3 / 0.5]))


def test_stopping_times_lie_beyond_the_lower_bound():
    stopping = figure(run("successive-elimination", goal=CONFIDENCE, runs=20), "stopping")
    assert 0 < mark(stopping, Rule, "Lower bound").value < mark(stopping, Points, "Mean").x[0]


def test_unfinished_runs_make_the_pulls_a_lower_bound():
    goal = CONFIDENCE | {"max_pulls": 500}
    stuck = run("successive-elimination", goal=goal, bandit=coins(0.5, 0.5), runs=5)
    assert column(ranking(stuck), "Pulls") == ["≥ 500"]
    assert column(ranking(stuck), "Unfinished share") == ["100.0%"]
    assert "lower bound" in said(stuck, warnings=True)


def test_thousands_of_arms_are_pooled_with_the_best_kept_apart():
    bandit = coins(*np.linspace(0.1, 0.9, 3000))
    arms = figure(run("uniform", bandit=bandit, goal=REGRET | {"horizon": 6000}, runs=2), "arms")
    truth = mark(arms, Line, "True mean")
    assert len(truth.x) <= 200
    assert (truth.x[0], truth.y[0]) == pytest.approx((1, 0.9))
    assert mark(arms, Line, "Uniform").y == pytest.approx(2)


def test_a_response_curve_is_drawn_against_its_parameter():
    bandit = {"kind": "response-curve", "parameter": "Price", "low": 2, "high": 4, "optimum": 3}
    arms = figure(run("uniform", bandit=bandit, runs=2), "arms")
    curve = mark(arms, Line, "Response curve")
    assert [panel.x.label for panel in arms.panels] == ["Price", "Price"]
    assert curve.x[np.argmax(curve.y)] == pytest.approx(3, abs=0.01)
    assert mark(arms, Bars, "Uniform").at == pytest.approx(np.linspace(2, 4, 21))


def test_abrupt_changes_are_marked():
    phases = [{"pulls": 100, "arms": coins(*p)["arms"]} for p in ((0.2, 0.8), (0.8, 0.2))]
    regret = figure(run("uniform", bandit={"kind": "abrupt", "phases": phases}, runs=2), "regret")
    assert [each.value for each in regret.marks() if isinstance(each, Rule)] == [100, 200]
    assert "best arm of the moment" in regret.caption


def test_more_runs_over_one_log_buy_no_certainty():
    log = Replay.example()
    few, many = (run("uniform", "thompson", bandit=log, runs=runs) for runs in (100, 400))
    page = compare_page(many)
    titles = [each.title for each in page.tables[0].columns]
    assert titles[:4] == ["Policy", "Mean reward", "± 95%", "Events kept"]
    rewards, margins = ([row[i].value for row in page.tables[0].rows] for i in (1, 2))
    assert rewards == sorted(rewards, reverse=True)
    assert max(margins) == pytest.approx(max(row[2].value for row in ranking(few).rows), rel=0.1)
    assert [each.key for each in page.figures] == ["reward", "arms"]
    assert "True mean" not in page.figures[1].legend()
    assert f"of the log's {log.events:,} events" in said(many)


def test_a_replay_of_too_few_events_names_no_winner():
    brief = run("uniform", "thompson", bandit=Replay.example(), goal=REGRET | {"horizon": 8})
    assert "Too few events" in said(brief, warnings=True)
    assert "Clearly best" not in column(ranking(brief), "Verdict")


@pytest.mark.parametrize(("runs", "verdict"), [(2, "Too close to call"), (10, "Clearly behind")])
def test_runs_that_agree_exactly_count_only_when_there_are_enough(runs, verdict):
    assert column(ranking(scored(REGRET, A=[1] * runs, B=[2] * runs)), "Verdict")[1] == verdict
