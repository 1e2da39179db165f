import json

import pytest

from bandit_desktop.cli.app import dispatch
from bandit_desktop.files.examples import RESOURCES

ARMS = """
goal = { kind = "regret", horizon = 10 }
policies = [{ kind = "uniform" }]
feedback = [{ kind = "levels", thresholds = [0.0] }]
[bandit]
kind = "arms"
arms = [
  { kind = "normal", name = "Dull", mean = -1 },
  { kind = "normal", name = "[b]Bold", mean = 0.5, sd = 3 },
  { kind = "normal", name = "Safe", mean = 0.3, sd = 0.5 },
]
"""


@pytest.fixture
def ask(capsys):
    def ask(line, *more, code=0):
        with pytest.raises(SystemExit) as ending:
            dispatch([*line.split(), *map(str, more)])
        said = capsys.readouterr()
        assert ending.value.code == code, said.err
        return said.err if code else said.out

    return ask


def test_feedback_cost_below_the_smallest_float(ask):
    answer = json.loads(ask("feedback-cost --delta 0.5 --n 5e3 --json"))
    assert answer["log10_discrete"] == pytest.approx(-346.29941783482)
    assert (answer["n"], answer["n_eff"]) == (5000, 7884)
    text = ask("feedback-cost --delta 0.5 --n 5000")
    assert "5.02 × 10⁻³⁴⁷" in text
    assert "7,884 ratings per arm" in text


def test_json_holds_no_infinity(ask):
    answer = json.loads(ask("feedback-cost --delta 100 --n 1e12 --json"))
    assert answer["log10_discrete_approx"] is None
    assert answer["cost"] == pytest.approx(2, abs=0.01)


def test_plan_answers_in_a_sentence_and_a_table(ask):
    text = ask("plan --gap 0.2 --ratings 100")
    assert "136 ratings per arm with continuous feedback" in text
    assert "213 with likes (57% more)" in text
    assert "equally many ratings" in text
    likes = next(line for line in text.splitlines() if line.startswith("Likes"))
    assert likes.split() == ["Likes", "0", "213", "1.57×", "13%"]


def test_plan_does_not_depend_on_units_or_order(ask):
    answers = [
        [row["total_ratings"] for row in json.loads(ask(f"plan {arms} --json"))["feedback"]]
        for arms in ("--gap 0.2", "--means -103 -101 --sd 10")
    ]
    assert answers == [[272, 296, 426]] * 2


def test_plan_takes_the_two_best_arms_and_the_thresholds_of_a_file(ask, tmp_path):
    (path := tmp_path / "arms.toml").write_text(ARMS)
    assert "[b]Bold has the higher mean, but Safe is rated higher" in ask("plan", path)
    own = json.loads(ask("plan --json", path))["feedback"][-1]
    assert (own["reversed"], own["ratings_per_arm"]) == (True, None)
    assert not json.loads(ask("plan --json --threshold 1", path))["feedback"][-1]["reversed"]


def test_plan_takes_arms_like_the_leaders_of_imported_ratings_or_the_pair_itself(ask):
    path = RESOURCES / "examples" / "70-your-data" / "30-slider-scores.toml"
    _, stars, likes = json.loads(ask("plan --json", path))["feedback"]
    assert 1 < stars["cost"] < 1.15 < 1.4 < likes["cost"] < 1.7
    assert "an arm like your leaders" in ask("plan", path)
    assert "The data are taken as the truth" in ask("plan --pair", path)


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("feedback-cost --delta 0 --n 5", "--delta"),
        ("feedback-cost --delta nan --n 5", "--delta"),
        ("feedback-cost --delta 0.1 --n 0", "--n"),
        ("feedback-cost --delta 0.1 --n 2.5", "--n"),
        ("feedback-cost --delta 0.1 --n 1e13", "--n"),
        ("feedback-cost --delta 0.1", "--n"),
        ("plan", "--gap"),
        ("plan --gap 1 --means 1 2", "--means"),
        ("plan --gap inf", "--gap"),
        ("plan --gap 1 --sd -1", "--sd"),
        ("plan --gap 1 --error 5", "--error"),
        ("plan --gap 1 --stars 1", "--stars"),
        ("plan --gap 1 --ratings 0", "--ratings"),
        ("plan --gap 1 --threshold 1 --threshold 0", "--threshold"),
        ("plan --gap 1 --threshold 1 --score 3", "--score"),
        ("plan no-such-file.toml", "no-such-file.toml"),
    ],
)
def test_bad_input_exits_2_and_names_the_option(ask, line, option):
    assert option in ask(line, code=2)
