import pytest

from bandit_desktop.gui.document import Document
from bandit_desktop.gui.draft import Mistyped, part_at
from bandit_desktop.model.bandits import Arms

FIRST_P = ("bandit", "arms", 0, "p")


@pytest.fixture
def document(small_experiment):
    return Document(small_experiment)


def test_an_edit_is_undone_and_redone(document, small_experiment):
    document.edit(FIRST_P, 0.25)
    assert document.experiment.bandit.arms[0].p == 0.25
    document.undo_stack.undo()
    assert document.experiment is small_experiment
    document.undo_stack.redo()
    assert document.experiment.bandit.arms[0].p == 0.25


def test_an_invalid_draft_is_kept_beside_the_last_valid_experiment(document, small_experiment):
    document.edit(FIRST_P, 1.2)
    document.edit(("runs",), 7)
    assert document.experiment is small_experiment
    assert [problem.path for problem in document.problems] == [FIRST_P]
    assert part_at(document.draft, FIRST_P) == 1.2
    document.edit(FIRST_P, 1.0)
    assert not document.problems
    assert document.experiment == small_experiment.replace_at({FIRST_P: 1.0, ("runs",): 7})


def test_undo_brings_back_an_invalid_draft(document):
    document.edit(("runs",), 0)
    document.edit(("runs",), 5)
    document.undo_stack.undo()
    assert [problem.path for problem in document.problems] == [("runs",)]
    assert document.experiment.runs == 40


def test_valid_parts_of_an_invalid_draft_are_settings(document):
    document.edit(("runs",), 0)
    document.edit(FIRST_P, 0.1)
    assert isinstance(part_at(document.draft, ("bandit",)), Arms)


@pytest.mark.parametrize("path", [FIRST_P, ("runs",), ("policies", 1, "scale")])
def test_mistyped_text_gives_its_own_cause(document, path):
    document.edit(path, Mistyped("1,000", "is unclear"))
    assert [(problem.path, problem.cause) for problem in document.problems] == [
        (path, "is unclear")
    ]


def test_an_edit_that_changes_nothing_is_no_step(document):
    document.edit(("runs",), 40)
    assert document.undo_stack.count() == 0


def test_replacing_can_be_undone_and_resetting_cannot(document, small_experiment):
    other = small_experiment.replace(title="Other")
    document.replace(other, "Import")
    assert (document.experiment, document.undo_stack.undoText()) == (other, "Import")
    document.edit(("runs",), 0)
    document.reset(small_experiment)
    assert not document.problems
    assert not document.undo_stack.canUndo()
