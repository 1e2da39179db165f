"""Experiments whose answers come from independent simulations, closed forms and papers."""

import csv
from pathlib import Path

import pytest

import bandit_desktop as bd
from tests.builders import compiled

CASES = Path(__file__).parent / "cases"
EXPECTED = list(csv.DictReader((CASES / "expected.csv").read_text().splitlines()))


@pytest.mark.parametrize("case", sorted({row["case"] for row in EXPECTED}))
def test_case(case):
    results = bd.run(compiled(bd.load(CASES / f"{case}.toml")))
    for row in EXPECTED:
        if row["case"] == case:
            mean = results.final(row["metric"]).mean[results.labels.index(row["label"])]
            assert mean == pytest.approx(float(row["value"]), abs=float(row["tolerance"])), row
