"""Lays out fields under their titles, with their problems beneath and rare ones folded away."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic.fields import FieldInfo
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from ...model.problems import Path, Problem
from ...model.spec import hints
from ..draft import Problems, below, part_at
from ..theme import styled, tip
from .editors import Choice, Editor, Leaf, Tick, Typed
from .fields import TypedField
from .parts import GAP, Fold, Note, caption, column, row

COLUMNS = 6
_LETTERS_IN_A_THIRD = 17


@dataclass(frozen=True)
class _Entry:
    field: FieldInfo
    title: str
    editor: Editor
    note: Note  # Shared by the fields of a row.


class FieldGrid(Editor):
    """Some fields of a value, each named by its path."""

    def __init__(
        self, fields: Mapping[Path, FieldInfo], make_editor: Callable[[Path, FieldInfo], Editor]
    ) -> None:
        super().__init__()
        self._make_editor = make_editor
        self._entries: dict[Path, _Entry] = {}
        self._shown: tuple[Any, Problems] = None, ()
        shown = {path: field for path, field in fields.items() if not hints(field).hidden}
        rare = {path: field for path, field in shown.items() if hints(field).advanced}
        by_length = sorted(rare.items(), key=lambda item: len(_title(*item)))
        self._rare = dict(by_length) if len(rare) < len(shown) else {}
        self._rare_part: QWidget | None = None
        usual = self._grid({path: field for path, field in shown.items() if path not in self._rare})
        self._column = column(usual, spacing=2)
        self.setLayout(self._column)
        if self._rare:
            self.more = styled(
                Fold(", ".join(_title(*item) for item in self._rare.items())), "muted"
            )
            self.more.toggled.connect(self._unfold)
            self._column.addLayout(row(self.more, None))

    def editor(self, *path: str | int) -> Editor:
        return self._entries[path].editor

    def display(self, value: Any, problems: Problems = ()) -> None:
        before, self._shown = self._shown[0], (value, problems)
        for path, field in self._rare.items():
            # What has been changed, or is wrong, must not stay out of sight.
            now = part_at(value, path, field.default)
            if below(problems, path) or now not in (field.default, part_at(before, path)):
                self.more.setChecked(True)
        sentences: dict[Note, list[str]] = {}
        for path, entry in self._entries.items():
            own = below(problems, path)
            default = None if entry.field.is_required() else entry.field.default
            entry.editor.display(part_at(value, path, default), own)
            said = [_worded(entry.title, p) for p in own] if isinstance(entry.editor, Leaf) else []
            sentences.setdefault(entry.note, []).extend(said[:3])
        for note, lines in sentences.items():
            note.say(lines)

    def _unfold(self, is_open: bool) -> None:
        if self._rare_part is None:
            self._rare_part = self._grid(self._rare)
            self._column.addWidget(self._rare_part)
            FieldGrid.display(self, *self._shown)
        self._rare_part.setVisible(is_open)

    def _grid(self, fields: Mapping[Path, FieldInfo]) -> QWidget:
        holder = QWidget()
        grid = QGridLayout(holder)
        grid.setHorizontalSpacing(GAP + 2)
        grid.setVerticalSpacing(GAP)
        grid.setContentsMargins(0, 0, 0, 0)
        for index in range(COLUMNS):
            grid.setColumnStretch(index, 1)
        editors = {path: self._make_editor(path, field) for path, field in fields.items()}
        for line, spans in enumerate(_lines(editors, fields)):
            note, used = Note("error"), 0
            for path, span in spans.items():
                editor, field = editors[path], fields[path]
                cell = _titled(editor, _title(path, field), field.description or "")
                grid.addWidget(cell, 2 * line, used, 1, span, Qt.AlignmentFlag.AlignBottom)
                used += span
                self.relay(editor, path)
                self._entries[path] = _Entry(field, _title(path, field), editor, note)
            grid.addWidget(note, 2 * line + 1, 0, 1, COLUMNS)
        return holder


def _lines(
    editors: Mapping[Path, Editor], fields: Mapping[Path, FieldInfo]
) -> list[dict[Path, int]]:
    """The fields of each line, with the columns that each spans."""
    lines: list[dict[Path, int]] = []
    for path, editor in editors.items():
        span = _span(editor, fields[path])
        if not lines or sum(lines[-1].values()) + span > COLUMNS:
            lines.append({})
        lines[-1][path] = span
    for spans in lines:
        widest = max(spans, key=spans.__getitem__)
        if spans[widest] > COLUMNS // 3:  # Plain numbers keep their width, and so line up.
            spans[widest] += COLUMNS - sum(spans.values())
    return lines


def _title(path: Path, field: FieldInfo) -> str:
    return field.title or str(path[-1]).replace("_", " ").capitalize()


def _span(editor: Editor, field: FieldInfo) -> int:
    """A third of a row for a number, or half if its words are long. The rest take a whole row."""
    if isinstance(editor, Typed) and isinstance(editor.field, TypedField):
        if editor.field.notation.is_text or editor.field.notation.keywords:
            return COLUMNS // 2
        if editor.field.notation.is_list:
            return COLUMNS
        words = [field.title or "", hints(field).unset]
    elif isinstance(editor, Choice) and editor.menu.count():
        words = [editor.menu.itemText(index) for index in range(editor.menu.count())]
    else:
        return COLUMNS
    longest = max(map(len, words))
    return COLUMNS // (3 if longest <= _LETTERS_IN_A_THIRD else 2 if longest <= 24 else 1)


def _titled(editor: Editor, title: str, help: str) -> QWidget:
    if not isinstance(editor, Leaf):
        return editor
    editor.control.setAccessibleName(title)
    editor.control.setAccessibleDescription(help)
    editor.control.setWhatsThis(tip(help))
    cell = QWidget(toolTip=tip(help))
    label = caption(title)
    cell.setLayout(column(editor) if isinstance(editor, Tick) else column(label, editor, spacing=2))
    return cell


def _worded(title: str, problem: Problem) -> str:
    place = "".join(f", number {step + 1}" for step in problem.path if isinstance(step, int))
    return f"{title}{place}: {problem.cause}"
