import numpy as np
import pytest
from scipy import stats

from bandit_desktop.engine.runner import run
from bandit_desktop.figures.description import Area, Bars, Line, Points, Regions
from bandit_desktop.figures.watch import Reel
from bandit_desktop.figures.watch.truth import Truth
from bandit_desktop.model.bandits import Replay
from bandit_desktop.model.experiment import Experiment

MEANS = (0.3, 0.5, 0.7)
COINS = {"kind": "arms", "arms": [{"kind": "bernoulli", "p": p} for p in MEANS]}
NORMALS = {"kind": "arms", "arms": [{"kind": "normal", "mean": m, "sd": 2} for m in MEANS]}
LIKES = [{"kind": "levels", "thresholds": [0.0]}]


def experiment(policy="ucb1", bandit=COINS, **settings):
    settings.setdefault("goal", {"kind": "regret", "horizon": 200})
    return Experiment(runs=1, bandit=bandit, policies=[{"kind": policy}], **settings)


def frame_of(subject, done, run=0):
    reel = Reel(subject, 0, run)
    while (frame := reel.frame(done)).is_growing:
        pass
    reel.close()
    return frame


def mark(figure, name, kind=object):
    return next(m for m in figure.marks() if m.name == name and isinstance(m, kind))


def pulls_shown(frame):
    panel = next(p for p in frame.arms.panels if p.x.label == "Pulls so far")
    return np.array([m.value[0] for m in panel.marks if isinstance(m, Bars)])


def test_the_run_is_the_one_that_was_counted():
    subject = experiment()
    results, frame = run(subject, 1), frame_of(subject, 200)
    regret = next(m for m in frame.histories["Regret"].marks() if isinstance(m, Line))
    assert regret.y[-1] == results.final("regret").mean[0]
    assert pulls_shown(frame).tolist() == results.summary.by_arm("pulls")[0].tolist()


def test_ucb1_is_drawn_with_the_bounds_that_explain_its_choice():
    frame = frame_of(experiment(), 50)
    estimates, bounds = mark(frame.arms, "Estimate").x, mark(frame.arms, "Bonus, up to the bound")
    expected = estimates + np.sqrt(2 * np.log(50) / pulls_shown(frame))
    assert bounds.value == pytest.approx(expected)
    assert mark(frame.arms, "Pulled now").low[0] + 0.5 == expected.argmax()
    assert frame.why.startswith(f"Arm {expected.argmax() + 1} has the highest bound")
    assert frame.heading == "Pull 51 of 200"
    assert frame.outcome.sentence.startswith("It paid")


def test_thompson_pulls_the_arm_with_the_highest_draw():
    arms = frame_of(experiment("thompson"), 20).arms
    assert mark(arms, "Pulled now").low[0] + 0.5 == mark(arms, "Draw").x.argmax()
    assert sum(m.name == "Posterior" and m.in_legend for m in arms.marks()) == 3


def test_shares_of_pulls_add_up_to_the_pulls():
    frame = frame_of(experiment(goal={"kind": "regret", "horizon": 1237}), 1237)
    layers = [m for m in frame.histories["Pulls"].marks() if isinstance(m, Area)]
    spent = [(layer.high - layer.low)[:-1] @ np.diff(layer.x) for layer in layers]
    assert spent == pytest.approx(pulls_shown(frame))


def test_under_likes_estimates_are_set_against_the_chance_of_a_like():
    arms = frame_of(experiment(bandit=NORMALS, feedback=LIKES), 50).arms
    assert mark(arms, "True mean rating").x == pytest.approx(stats.norm.sf(0, MEANS, 2))


@pytest.mark.parametrize(
    "bandit",
    [
        {"kind": "random-walk", "count": 3, "rewards": "normal", "sd": 1, "noise": 2},
        {"kind": "linear", "sd": 2},
        {"kind": "abrupt", "phases": [{"pulls": 5, "arms": NORMALS["arms"]}]},
    ],
)
def test_the_true_rating_follows_means_that_move(bandit):
    truth = Truth(experiment(bandit=bandit, feedback=LIKES))
    assert truth.of(np.array([MEANS]))[0] == pytest.approx(stats.norm.sf(0, MEANS, 2))


def test_an_answer_is_judged_on_the_true_means():
    subject = experiment("uniform", goal={"kind": "fixed-budget", "budget": 6})
    wrong = [frame_of(subject, 6, number).outcome for number in range(20)]
    errors = run(subject.replace(runs=20), 1).final("error").mean[0]
    assert 0 < errors < 1
    assert np.mean([outcome.is_warning for outcome in wrong]) == pytest.approx(errors)
    assert {outcome.sentence[:6] for outcome in wrong} == {"Right:", "Wrong:"}


def test_ten_thousand_arms_are_cut_down_to_those_that_matter():
    bandit = {"kind": "one-best", "count": 10_000}
    frame = frame_of(experiment(bandit=bandit, goal={"kind": "regret", "horizon": 10_050}), 10_020)
    names = frame.arms.panels[0].y.categories
    assert len(names) == 10
    assert {"Arm 1", frame.why.split(" has")[0]} <= set(names)
    tiers = list(frame.histories["Pulls"].legend())
    assert (tiers[0], tiers[-1]) == ("Best arm", "Ranks 1,001 to 10,000")


def test_a_policy_blind_to_the_context_learns_one_region():
    regions = frame_of(experiment(bandit={"kind": "rings", "count": 3}), 100).context
    learned, true = (m.values for m in regions.marks() if isinstance(m, Regions))
    assert len(np.unique(learned)) == 1
    assert (true[30, 30], true[0, 0]) == (0, 2)


def test_a_replay_shows_no_truth_and_no_regret():
    frame = frame_of(experiment(bandit=Replay.example()), 50)
    assert not [m for m in frame.arms.marks() if isinstance(m, Points) and "True" in m.name]
    assert "Regret" not in frame.histories
    assert "regret" not in frame.outcome.sentence
