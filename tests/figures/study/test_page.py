import math
import re

import numpy as np
import pytest

from bandit_desktop import best_settings
from bandit_desktop.engine.results import Results
from bandit_desktop.engine.runner import run
from bandit_desktop.figures.description import HeatMap, Line, Points
from bandit_desktop.figures.study import confirm, study_page
from bandit_desktop.figures.study.options import Option
from bandit_desktop.figures.study.scores import Scores
from bandit_desktop.figures.study.settings import named_settings
from bandit_desktop.figures.study.winners import winners
from bandit_desktop.model.experiment import Experiment


def normals(*arms):
    return {"kind": "arms", "arms": [{"kind": "normal", "mean": m, "sd": sd} for m, sd in arms]}


def comparison(policy, goal, runs, bandit=None):
    bandit = bandit or normals((0.2, 1), (-0.2, 1))
    study, policies = {"kind": "feedback"}, [{"kind": policy}]
    return run(Experiment(runs=runs, goal=goal, bandit=bandit, policies=policies, study=study), 1)


def costs(results):
    first, *others = (Option(results, index) for index in range(3))
    return [option.cost_against(first, 0) for option in others]


def sweep(*axes, policies=("epsilon-greedy", "ucb1"), runs=50, **study):
    return Experiment(
        runs=runs,
        goal={"kind": "regret", "horizon": 100},
        bandit=normals((1, 1), (0, 1)),
        policies=[{"kind": kind} for kind in policies],
        study={"kind": "sweep", "axes": [{"vary": v, "values": x} for v, x in axes], **study},
    )


def regret_with(experiment, changes):
    return run(experiment.replace_at({("study",): None} | changes), 1).final("regret").mean


def test_on_a_budget_likes_cost_about_half_pi_and_stars_less():
    results = comparison("uniform", {"kind": "fixed-budget", "budget": 50}, 40_000)
    stars, likes = costs(results)
    assert likes.low < math.pi / 2 < likes.high < likes.low * 1.1
    assert 1 < stars.low < 1.09 < stars.high < likes.low
    assert f"{likes.ratio:.2f}×" in study_page(results).findings[0].sentence


@pytest.mark.parametrize("policy", ["thompson", "ucb1"])
def test_five_stars_cost_more_regret_than_rewards_and_less_than_likes(policy):
    bandit = normals((0.5, 1), (0.25, 1), (0, 1))
    stars, likes = costs(comparison(policy, {"kind": "regret", "horizon": 300}, 10_000, bandit))
    assert 1 < stars.low < stars.high < likes.low


def test_feedback_that_changes_the_best_arm_is_warned_of():
    goal = {"kind": "fixed-budget", "budget": 100}
    results = comparison("uniform", goal, 200, normals((0.5, 3), (0.3, 0.5)))
    options = [{}, {"name": "Likes", "feedback": [{"kind": "levels", "thresholds": [0]}]}]
    study = {"kind": "feedback", "options": options}
    page = study_page(run(results.experiment.replace(study=study), 1))
    assert page.findings[0].is_warning
    assert page.findings[0].sentence.startswith("Likes: This feedback changes which arm looks best")
    assert page.tables[0].rows[1][4].text.startswith("more than 3")


def test_with_confidence_the_cost_is_in_pulls_and_the_range_is_warned_of():
    goal = {"kind": "fixed-confidence", "epsilon": 0, "delta": 0.1}
    results = comparison("successive-elimination", goal, 30, normals((1, 1), (0, 1)))
    pulls = [summary.final("pulls").mean[0] for summary in results.summaries[1:]]
    assert [cost.ratio for cost in costs(results)] == pytest.approx(np.divide(pulls[1:], pulls[0]))
    assert any(f.is_warning and "overstate" in f.sentence for f in study_page(results).findings)
    capped = run(results.experiment.replace_at({("goal", "max_pulls"): int(pulls[1])}), 1)
    assert math.isnan(costs(capped)[0].ratio)


def test_a_curve_holds_each_setting_and_other_policies_stay_level():
    experiment = sweep(("policies[2].c", [0.5, 4]))
    lines = {
        m.name: m for m in study_page(run(experiment, 1)).figures[0].marks() if type(m) is Line
    }
    expected = np.array([regret_with(experiment, {("policies", 1, "c"): c}) for c in (0.5, 4)])
    assert list(lines["ε-greedy"].y) == expected[:, 0].tolist()
    assert list(lines["UCB1"].y) == expected[:, 1].tolist()


def test_separate_parameters_share_a_panel():
    axes = ("policies[1].epsilon", [0.1, 1]), ("policies[2].c", [0.5, 4])
    (panel,) = study_page(run(sweep(*axes, separately=True), 1)).figures[0].panels
    assert [list(m.x) for m in panel.marks if type(m) is Line] == [[0.1, 1], [0.5, 4]]


def test_a_heat_map_puts_each_score_under_its_labels():
    experiment = sweep(("policies[1].epsilon", [0.1, 0.5, 1]), ("goal.horizon", [50, 200]))
    (panel,) = study_page(run(experiment, 1), policy=0).figures[0].panels
    heat, star = (next(m for m in panel.marks if type(m) is kind) for kind in (HeatMap, Points))
    cell = panel.y.categories.index("200"), panel.x.categories.index("0.5")
    changes = {("policies", 0, "epsilon"): 0.5, ("goal", "horizon"): 200}
    assert heat.values[cell] == regret_with(experiment, changes)[0]
    assert heat.values[star.y, star.x].tolist() == heat.values.min(axis=1).tolist()


def test_a_grid_with_the_problem_gives_the_best_setting_for_each_problem():
    """Greed suits arms without noise, and sticks to the wrong arm once there is some."""
    experiment = sweep(("bandit.noise", [0, 3]), ("policies[2].c", [0, 1]), runs=400)
    experiment = experiment.replace_at({("goal", "horizon"): 500})
    sentence = study_page(run(experiment, 1), policy=1).findings[0].sentence
    assert re.fullmatch(
        r"UCB1 does best with c = 0 at .* = 0, and with c = 1 at .* = 3\.", sentence
    )


def test_more_reward_wins_and_less_regret():
    results = run(sweep(("policies[1].epsilon", [0.1, 1])), 1)
    for measure in ("regret", "reward", "optimal"):
        (winner,) = winners(Scores.of(results, measure))
        assert winner.changes(results) == {("policies", 0, "epsilon"): 0.1}


def test_fresh_runs_do_not_flatter_the_winner():
    """At ε near 1 the expected regret is all but 50, so only luck tells these settings apart."""
    won, fresh = [], []
    experiment = sweep(("policies[1].epsilon", np.linspace(0.99, 1, 10).tolist()), runs=1)
    for seed in range(60):
        results = run(experiment.replace(seed=seed), 1)
        ((winner, summary),) = confirm(results, 1).items()
        assert winner.on_fresh_runs(results).seed != seed
        won.append(Scores.of(results, "regret").mean[winner.point, 0])
        fresh.append(summary.final("regret").mean[0])
    assert np.mean(won) < np.mean(fresh) == pytest.approx(50, abs=1.5)


@pytest.mark.parametrize("study", ["sweep", "feedback"])
def test_a_study_that_has_hardly_begun_says_so(study):
    experiment = sweep(("bandit.noise", [1, 2]))
    experiment = experiment if study == "sweep" else experiment.replace(study={"kind": study})
    begun = (run(experiment, 1).summary, *[None] * (len(experiment.points) - 1))
    assert "partial" in study_page(Results(experiment, begun, begun)).findings[-1].sentence


def test_settings_have_readable_names():
    stages = [{"kind": "levels", "thresholds": [0, 1]}]
    names = named_settings(sweep(("bandit.noise", [1])).replace(feedback=stages))
    assert names["policies[2].c"] == "UCB1: c"
    assert names["bandit.arms[2].mean"] == "Arm 2: Mean"
    assert names["feedback[1].thresholds[2]"] == "Feedback 1: Threshold 2"
    assert names["goal.horizon"] == "Goal: Horizon"


def test_the_table_of_a_sweep_holds_the_rivals_that_were_not_varied():
    results = run(sweep(("policies[2].c", [0.5, 4])), 1)
    rows = {row[0].text: row[1:] for row in study_page(results).tables[0].rows}
    setting, score = rows["ε-greedy"]
    assert setting.text == "Not varied"
    assert score.value == results.final("regret").mean[0]


def test_ratings_that_beat_rewards_are_explained():
    goal = {"kind": "regret", "horizon": 300}
    skewed = {"kind": "categorical", "values": [-1, 1, 30], "probabilities": [0.9, 0.05, 0.05]}
    bandit = normals((1, 0.1))
    bandit["arms"].append(skewed)
    options = [{}, {"feedback": [{"kind": "levels", "thresholds": [0]}]}]
    experiment = Experiment(
        runs=200,
        goal=goal,
        bandit=bandit,
        policies=[{"kind": "ucb1"}],
        study={"kind": "feedback", "options": options},
    )
    page = study_page(run(experiment, 1))
    assert page.tables[0].rows[1][-1].value < 1
    assert "never hold more information" in page.findings[-1].sentence


@pytest.mark.parametrize(
    ("values", "relation"),
    [
        ([0.1, 0.2], "clearly beats"),
        ([0.5, 1], "cannot be told apart"),
        ([0.9, 1], "clearly behind"),
    ],
)
def test_the_winner_is_judged_against_the_best_rival(values, relation):
    """The rival is the same policy at ε = 0.5, where regret rises with ε."""
    experiment = sweep(
        ("policies[1].epsilon", values), policies=["epsilon-greedy", "uniform"], runs=300
    )
    rival = {"kind": "epsilon-greedy", "epsilon": 0.5, "label": "Half"}
    results = run(experiment.replace(policies=[*experiment.policies, rival]), 1)
    sentence = study_page(results, fresh=confirm(results, 1)).findings[0].sentence
    assert relation in sentence
    assert "Half" in sentence


def test_best_settings_follow_the_sweeps_measure_and_can_be_run():
    (best,) = best_settings(run(sweep(("policies[1].epsilon", [0.2, 1]), measure="reward"), 1), 1)
    assert (best.label, best.settings) == ("ε-greedy", {"policies[1].epsilon": 0.2})
    assert best.in_sweep.mean == run(best.experiment, 1).final("reward").mean[0]
    assert best.in_sweep.mean != best.fresh.mean == pytest.approx(best.in_sweep.mean, abs=0.1)


def test_a_policy_is_tuned_on_the_problem_at_hand_and_not_on_the_easiest():
    experiment = sweep(("goal.horizon", [10, 90, 300]), ("policies[1].epsilon", [0.2, 1]))
    tuned, _ = best_settings(run(experiment, 1), 1)
    assert tuned.settings == {"goal.horizon": 90, "policies[1].epsilon": 0.2}
    (tuned,) = best_settings(run(experiment.replace_at({("study", "separately"): True}), 1), 1)
    assert tuned.settings == {"policies[1].epsilon": 0.2}
