import base64
import csv
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

from bandit_desktop.cli.app import dispatch
from bandit_desktop.engine.runner import run
from bandit_desktop.files.experiments import from_toml, save_experiment
from bandit_desktop.files.results import save_results
from bandit_desktop.model.experiment import Experiment

EXPERIMENT = Experiment(
    title="<b>Coins</b> & $x$",
    notes="<script>alert(1)</script>",
    runs=30,
    goal={"kind": "regret", "horizon": 100},
    bandit={
        "kind": "arms",
        "arms": [{"kind": "bernoulli", "p": 0.2, "name": "<i>"}, {"kind": "bernoulli", "p": 0.8}],
    },
    policies=[{"kind": "thompson", "label": "<b>"}, {"kind": "uniform", "label": "50%_a"}],
)


class Webpage(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)


@pytest.fixture(scope="module")
def results():
    return run(EXPERIMENT, threads=1)


@pytest.fixture
def export(results, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    save_results(results, "saved.bandit")

    def export(*arguments, status=0):
        with pytest.raises(SystemExit) as ending:
            dispatch(["export", *arguments])
        printed = capsys.readouterr()
        assert ending.value.code == status, printed.err
        return printed.err if status else printed.out

    return export


def test_a_file_holds_what_its_name_says(export, results, tmp_path):
    export("saved.bandit", "regret.csv", "regret.PDF", "ranking.tex")
    with (tmp_path / "regret.csv").open(encoding="utf-8-sig") as file:
        last = {row["series"]: row["y"] for row in csv.DictReader(file) if row["x"] == "100"}
    assert [float(last[label]) for label in results.labels] == pytest.approx(
        results.final("regret").mean
    )
    assert (tmp_path / "regret.PDF").read_bytes().startswith(b"%PDF")
    assert r"50\%\_a" in (tmp_path / "ranking.tex").read_text("utf-8")


def test_an_experiment_is_run_and_gives_the_same_numbers(export, tmp_path):
    save_experiment(EXPERIMENT, "coins.toml")
    export("coins.toml", "fresh.csv", "--table", "ranking")
    export("saved.bandit", "ranking.csv")
    assert (tmp_path / "fresh.csv").read_bytes() == (tmp_path / "ranking.csv").read_bytes()


def test_all_writes_everything_that_is_listed(export, tmp_path):
    keys = {line.split()[0] for line in export("saved.bandit", "--list").splitlines()}
    export("saved.bandit", "--all", "new/folder", "--format", "csv")
    assert keys >= {"regret", "ranking"}
    assert {path.name for path in tmp_path.glob("new/folder/*")} == {f"{key}.csv" for key in keys}


def test_a_report_stands_alone_and_keeps_names_as_text(export, tmp_path):
    export("saved.bandit", "coins.html")
    page = Webpage(tmp_path / "coins.html")
    assert not page.tags & {"b", "i", "script", "link"}
    assert {EXPERIMENT.title, EXPERIMENT.notes, "<b>", "Arms · <i>"} <= set(page.texts)
    assert any("<b>" in text and text.endswith(".") for text in page.texts)  # A finding.
    assert len(page.links) >= 3
    for link in page.links:
        drawing = base64.b64decode(link.removeprefix("data:image/svg+xml;base64,"), validate=True)
        assert ElementTree.fromstring(drawing).tag.endswith("svg")
    file = next(text for text in page.texts if "[goal]" in text)
    assert from_toml(file, "report") == EXPERIMENT


def test_a_report_holds_a_sweep_with_its_winner_confirmed(export, tmp_path):
    sweep = {"kind": "sweep", "axes": [{"vary": "policies[1].epsilon", "values": [0.1, 0.5, 1]}]}
    save_experiment(
        EXPERIMENT.replace(policies=[{"kind": "epsilon-greedy"}], study=sweep), "e.toml"
    )
    export("e.toml", "report.html")
    texts = Webpage(tmp_path / "report.html").texts
    assert texts.index("Study") < texts.index("Comparison")
    (verdict,) = (text for text in texts if "does best with" in text)
    assert "on fresh runs." in verdict
    assert "may flatter" not in verdict


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "name a file to write"),
        (["regret.jpeg"], "names no format"),
        (["regret.csv", "plot.png"], "no figure or table 'plot'"),
        (["regret.csv", "ranking.png"], "must end in .csv, .md, .tex"),
        (["nowhere/regret.png"], "no such folder"),
        (["--all", "out", "--format", "sgv"], "did you mean svg?"),
        (["--all", "saved.bandit"], "cannot be made"),
    ],
)
def test_a_bad_request_names_its_cause_and_writes_nothing(export, tmp_path, arguments, cause):
    assert cause in export("saved.bandit", *arguments, status=2)
    assert [path.name for path in tmp_path.iterdir()] == ["saved.bandit"]
