import contextlib
import errno
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

import bandit_desktop as bd
from bandit_desktop.files.examples import examples
from bandit_desktop.files.experiments import decode, from_toml, to_toml
from tests.builders import coins, experiment, regret
from tests.model.test_generated import seeded

MADE = experiment(coins(0.2, 0.8), regret(100), "ucb1", title="Café “crème” <b>")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_opens_however_notepad_saved_it(tmp_path, encoding):
    (tmp_path / "e.toml").write_bytes(to_toml(MADE).replace("\n", "\r\n").encode(encoding))
    assert bd.load(tmp_path / "e.toml") == MADE


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "goal: is missing"),
        (b"runs = \n", "is not valid TOML"),
        (b"a = " + b"[" * 100_000, "nested"),
        (b"runs = " + b"9" * 100_000, "is not valid TOML"),
        (b"runs = 10,000\n", r"line 1.*\n.* runs = 10,000\n.*Numbers are written as"),
        (b"[policies]\nkind = 'ucb1'", r"\n.*\n.*policies: must be a list; .* with \[\["),
        (b"[goal]\nkind = 'regret'\nruns = 9", "goal.runs: no such setting; it belongs at the top"),
        (
            b"policies = [" + b"{kind = 'per-state', policy = " * 20 + b"1" + b"}" * 20 + b"]",
            "nested deeper than the limit of 20 levels",
        ),
        (b" " * 20_000_001, "larger than the limit of 20 MB"),
    ],
    ids=["empty", "unfinished", "nested", "digits", "comma", "brackets", "late", "deep", "large"],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, data, cause):
    (tmp_path / "bad.toml").write_bytes(data)
    with pytest.raises(bd.FileError, match=rf"bad\.toml: .*{cause}"):
        bd.load(tmp_path / "bad.toml")


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    bd.save(MADE, tmp_path / "e.toml")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(bd.FileError, match="No space left"):
        bd.save(MADE.replace(runs=7), tmp_path / "e.toml")
    assert bd.load(tmp_path / "e.toml") == MADE
    assert [path.name for path in tmp_path.iterdir()] == ["e.toml"]


@seeded
@given(st.sampled_from(examples()), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3))
def test_a_damaged_file_opens_or_gets_a_message(example, place, cut, junk):
    data = example.path.read_bytes()
    start = int(place * len(data))
    with contextlib.suppress(bd.FileError):
        opened = from_toml(decode(data[:start] + junk + data[start + cut :], "file"), "file")
        assert from_toml(to_toml(opened), "file") == opened
