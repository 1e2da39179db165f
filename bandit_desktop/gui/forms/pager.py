"""A list of large entries, such as states or phases, shown one at a time."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal

from ...model.problems import Problem
from ..draft import Problems, below, part_at
from .editors import Choice, Editor
from .parts import Note, column, row, tool


class Pager(Editor):
    """Turns by itself to an entry that has changed or has a problem."""

    turned = Signal()

    def __init__(self, title: str, noun: str, body: Editor) -> None:
        super().__init__()
        self._title, self._noun = title, noun
        self._entries: Sequence[Any] = ()
        self._problems: Problems = ()
        self.page, self.body = 0, body
        self.choice, self.note = Choice(), Note("error")
        self.choice.menu.setAccessibleName(f"{noun} shown")
        self.add_button = tool("plus", f"Add a {noun.lower()}", self._add, f"Add {noun.lower()}")
        self.remove_button = tool("close", f"Remove this {noun.lower()}", self._remove)
        header = row(self.choice, self.add_button, self.remove_button)
        self.setLayout(column(header, self.note, body))
        self.choice.edited.connect(lambda _, page: self.turn_to(page))
        body.edited.connect(lambda path, value: self.edited.emit((self.page, *path), value))

    def display(self, value: Any, problems: Problems = ()) -> None:
        before, self._entries, self._problems = self._entries, value or (), problems
        pairs = enumerate(zip(before, self._entries, strict=False))
        changed = [page for page, (old, new) in pairs if old is not new]
        faulty = [int(problem.path[0]) for problem in problems if problem.path]
        wanted = changed if len(changed) == 1 else faulty or [self.page]
        self.turn_to(self.page if self.page in wanted else wanted[0])

    def turn_to(self, page: int) -> None:
        count = len(self._entries)
        self.page = max(min(page, count - 1), 0)
        self.choice.offer([(self._name(page), page) for page in range(count)])
        self.choice.display(self.page)
        self.remove_button.setEnabled(count > 1)
        self.body.display(part_at(self._entries, (self.page,)), below(self._problems, (self.page,)))
        elsewhere = [p for p in self._problems if p.path[:1] != (self.page,)]
        self.note.say(map(self._worded, elsewhere[:3]))
        self.turned.emit()

    def _name(self, page: int) -> str:
        place = f"{self._noun} {page + 1} of {len(self._entries)}"
        return f"{place}, {name}" if (name := part_at(self._entries, (page, "name"))) else place

    def _worded(self, problem: Problem) -> str:
        place = self._name(int(problem.path[0])) if problem.path else self._title
        return f"{place}: {Problem(problem.path[1:], problem.cause)}"

    def _add(self) -> None:
        self.edited.emit((), (*self._entries, self._entries[self.page]))
        self.turn_to(len(self._entries) - 1)

    def _remove(self) -> None:
        self.edited.emit((), (*self._entries[: self.page], *self._entries[self.page + 1 :]))
