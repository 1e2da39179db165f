import json

import pytest

from bandit_desktop.cli.app import dispatch
from bandit_desktop.files.examples import RESOURCES
from bandit_desktop.files.experiments import from_toml, load_experiment

TABLE = "Joke,Good,Bad\n=1+1,3,1\nCafé,1,1\n\n"


@pytest.fixture
def ask(capsys, tmp_path):
    (tmp_path / "jokes.csv").write_text(TABLE, "utf-8")

    def ask(line, *more, table=tmp_path / "jokes.csv", code=0):
        with pytest.raises(SystemExit) as ending:
            dispatch(["import", str(table), *line.split(), *map(str, more)])
        said = capsys.readouterr()
        assert ending.value.code == code, said.err
        return said

    return ask


@pytest.mark.parametrize(
    ("line", "first"),
    [
        ("--arm joke --level good=5 --level BAD=1", {"name": "=1+1", "mean": 4, "count": 4}),
        ("--successes bad --trials good", {"name": "=1+1", "mean": 1 / 3, "count": 3}),
        ("--reward bad --count good", {"name": "=1+1", "mean": 1, "count": 3}),
        ("--wide", {"name": "Good", "mean": 2, "count": 2}),
        ("--column bad --column good", {"name": "Bad", "mean": 1, "count": 2}),
    ],
)
def test_json_gives_each_arm_and_the_skipped_rows_go_to_stderr(ask, line, first):
    said = ask(f"{line} --json")
    assert json.loads(said.out)["arms"][0] == first
    assert "Skipped 1 row" in said.err


def test_what_is_printed_is_an_experiment(ask):
    experiment = from_toml(ask("--level good=1 --level bad=0").out, "stdout")
    assert list(experiment.bandit.names) == ["=1+1", "Café"]


def test_a_replay_is_saved_with_its_log(ask, tmp_path):
    ask("--context device -o", tmp_path / "b.toml", table=RESOURCES / "tables" / "banners.csv")
    assert len(load_experiment(tmp_path / "b.toml").bandit.log.events) == 4500


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", "Give --arm with --reward, --level"),
        ("--reward fun", "has no column 'fun'; its columns are Joke, Good and Bad"),
        ("--level good=1,000", "--level needs COLUMN=NUMBER"),
        ("--wide --reward good", "the options mix shapes"),
        ("--replay", "--replay needs --output"),
        ("--wide --header-row 99", "the header must be within rows"),
    ],
)
def test_bad_input_exits_2_and_names_the_file(ask, line, words):
    said = ask(line, code=2)
    assert "jokes.csv: " in said.err
    assert words in said.err


def test_the_table_is_never_overwritten(ask, tmp_path):
    ask("--wide -o", tmp_path / "jokes.csv", code=2)
    assert (tmp_path / "jokes.csv").read_text("utf-8") == TABLE
