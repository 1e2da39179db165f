from dataclasses import replace

import pytest

from bandit_desktop.files.tables import Layout, open_table, propose, read


@pytest.fixture
def load(tmp_path):
    """`load(text, decimal=",")` imports a file with this text, with part of the layout given."""

    def load(text, *, encoding="utf-8", header=None, **given):
        path = tmp_path / "ratings.csv"
        path.write_bytes(text.encode(encoding))
        table = replace(open_table(path), chosen_header=header)
        return read(table, propose(table, Layout(**given)))

    return load


@pytest.fixture
def arms_in(load):
    """Each arm's count and mean, by its name."""

    def arms_in(text, **options):
        arms = load(text, **options).arms
        return {arm.name: (sum(arm.counts), round(arm.expectation, 10)) for arm in arms}

    return arms_in
