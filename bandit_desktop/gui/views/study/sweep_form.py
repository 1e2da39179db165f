"""The form of a sweep."""

from typing import Any

from ....model.problems import InvalidExperiment, Refusal
from ....model.rounding import significant
from ....model.studies import Axis
from ...document import Document
from ...draft import Problems, below, part_at
from ...forms import Choice, Editor
from ...forms.editors import Tick
from ...forms.form import editor_for
from ...forms.grid import FieldGrid
from ...forms.nested import Item, ListEditor
from ...forms.parts import GAP, Note, caption, column, row, sentence, tool
from .picker import Catalogue, SettingPicker
from .starting import first_axis, suggested_axis

_MOST_AXES = 8


class AxisEditor(Editor):
    def __init__(self, document: Document, catalogue: Catalogue) -> None:
        super().__init__()
        self._document = document
        self._axis: Any = None
        self.picker = SettingPicker(catalogue)
        self.way = Choice(
            [("A linear range", "linear"), ("A log range", "log"), ("A list of values", "list")]
        )
        self.way.menu.setAccessibleName("Values to try")
        self.range, self.list = (
            FieldGrid({(name,): Axis.model_fields[name] for name in names}, editor_for)
            for names in (("low", "high", "steps"), ("values",))
        )
        self.note = Note("error")
        self.setLayout(column(self.picker, self.way, self.range, self.list, self.note))
        self.picker.edited.connect(self._vary)
        self.way.edited.connect(self._change_way)
        self.relay(self.range, ())
        self.relay(self.list, ())

    def display(self, value: Any, problems: Problems = ()) -> None:
        self._axis = value
        is_list = all(part_at(value, (name,)) is None for name in ("low", "high", "steps"))
        self.picker.display(part_at(value, ("vary",)), below(problems, ("vary",)))
        self.way.display("list" if is_list else part_at(value, ("spacing",), "linear"))
        shown, hidden = (self.list, self.range) if is_list else (self.range, self.list)
        hidden.hide()
        shown.show()
        shown.display(value, problems)
        placed = [("values",)] if is_list else [("low",), ("high",), ("steps",)]
        self.note.say(sentence(p.cause) for p in problems if p.path[:1] not in placed)

    def _vary(self, _: object, vary: str) -> None:
        self.edited.emit((), suggested_axis(self._document.experiment, vary))

    def _change_way(self, _: object, way: str) -> None:
        """A range becomes the list of its values, and a list the range between its ends."""
        vary, spacing = part_at(self._axis, ("vary",)), part_at(self._axis, ("spacing",), "linear")
        if way != "list" and part_at(self._axis, ("low",)) is not None:
            self.edited.emit(("spacing",), way)
            return
        try:
            values = Axis.from_data(self._axis).points(self._document.experiment)
        except (InvalidExperiment, Refusal):
            values = [1.0]
        rounded = tuple(significant(value, 4) if value % 1 else value for value in values)
        changed = {"values": rounded, "spacing": spacing if min(values) > 0 else "linear"}
        if way != "list":
            changed = {"low": values[0], "high": values[-1], "spacing": way}
        self.edited.emit((), {"vary": vary} | changed)


class AxesEditor(ListEditor):
    def __init__(self, document: Document) -> None:
        super().__init__("Settings to vary")
        self._document, self.catalogue = document, Catalogue(self)

    def display(self, value: Any, problems: Problems = ()) -> None:
        self.catalogue.list_for(self._document.experiment)
        super().display(value, problems)

    def make_item(self, index: int) -> Editor:
        name = f"Setting {index + 1}"
        item = Item(caption(name, "heading"), AxisEditor(self._document, self.catalogue))
        item.header.addWidget(tool("close", f"Remove {name.lower()}", lambda: self.remove(index)))
        return item


class SweepForm(Editor):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.axes = AxesEditor(document)
        self.add_button = tool("plus", "Vary another setting", self._add, "Another setting")
        self.separately = Tick("Each by itself, not as a grid")
        self.note = Note("error")
        parts = self.axes, row(self.add_button, None), self.separately, self.note
        self.setLayout(column(*parts, spacing=2 * GAP))
        self.axes.edited.connect(self._edit_axes)
        self.relay(self.separately, ("separately",))

    def display(self, value: Any, problems: Problems = ()) -> None:
        axes = part_at(value, ("axes",), ())
        self.axes.display(axes, below(problems, ("axes",)))
        self.add_button.setEnabled(len(axes) < _MOST_AXES)
        self.separately.display(part_at(value, ("separately",), False))
        self.separately.setVisible(len(axes) > 1)
        self.note.say(sentence(problem.cause) for problem in problems if not problem.path)

    def _edit_axes(self, path: tuple[int | str, ...], value: object) -> None:
        if not path and not value:  # A sweep of nothing is no study.
            self.edited.emit((), None)
        else:
            self.edited.emit(("axes", *path), value)

    def _add(self) -> None:
        taken = [part_at(axis, ("vary",)) for axis in self.axes.entries]
        if axis := first_axis(self._document.experiment, taken):
            axes = (*self.axes.entries, axis)
            # A grid over two policies' own parameters would only repeat each one's curve.
            owners = {vary.partition(".")[0] for vary in (*taken, axis.vary)}
            are_rivals = len(owners) > 1 and all(name.startswith("policies") for name in owners)
            separately = self.separately.box.isChecked() or len(axes) > 2 or are_rivals
            self._document.edit_all(
                {("study", "axes"): axes, ("study", "separately"): separately},
                "Vary another setting",
            )
