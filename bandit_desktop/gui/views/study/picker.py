"""Choosing the setting that a sweep varies."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QListView

from ....figures.study.settings import named_settings
from ....model.experiment import Experiment
from ...background import Background
from ...draft import Problems
from ...forms import Editor
from ...forms.editors import Leaf, Menu
from ...forms.parts import mark_invalid


class Catalogue(QStringListModel):
    """The names of the settings that can be swept. With many arms there are tens of thousands."""

    def __init__(self, parent: Editor) -> None:
        super().__init__(parent)
        self.paths: list[str] = []
        self._listed: Experiment | None = None
        self._background = Background(self)

    def list_for(self, experiment: Experiment) -> None:
        parts, before = ("goal", "bandit", "feedback", "policies"), self._listed
        if before is None or any(getattr(before, p) != getattr(experiment, p) for p in parts):
            self._listed = experiment
            self._background.newest(lambda: named_settings(experiment), self._fill)

    def _fill(self, names: Mapping[str, str]) -> None:
        if list(names) != self.paths or list(names.values()) != self.stringList():
            self.paths = list(names)
            self.setStringList(list(names.values()))


class _SearchLine(QLineEdit):
    """A click selects the whole name, so that typing searches and does not add to it."""

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if not (self.isModified() or self.hasSelectedText()):
            self.selectAll()


class _LongMenu(Menu):
    """Never measures its entries, which would take most of a second with thousands of arms."""

    def __init__(self) -> None:
        super().__init__()
        self.setView(QListView(uniformItemSizes=True))
        self.view().setMinimumWidth(320)

    def showPopup(self) -> None:
        QComboBox.showPopup(self)


class SettingPicker(Leaf):
    """A list of settings that typing searches."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.menu = _LongMenu()
        super().__init__(self.menu)
        self._catalogue, self._vary = catalogue, ""
        self.menu.setAccessibleName("Setting to vary")
        self.menu.setToolTip("Choose a setting, or type to search")
        self.menu.setLineEdit(line := _SearchLine(self.menu))
        self.menu.setInsertPolicy(Menu.InsertPolicy.NoInsert)
        self.menu.setModel(catalogue)
        completer = self.menu.completer()
        assert completer
        completer.setPopup(QListView(uniformItemSizes=True))
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        line.editingFinished.connect(self._select, Qt.ConnectionType.QueuedConnection)
        catalogue.modelReset.connect(self._select)
        self.menu.activated.connect(self._choose)

    def display(self, value: Any, problems: Problems = ()) -> None:
        self._vary = value
        self._select()
        mark_invalid(self.menu, bool(problems))

    def _select(self) -> None:
        paths = self._catalogue.paths
        index = paths.index(self._vary) if self._vary in paths else -1
        self.menu.setCurrentIndex(index)
        self.menu.setEditText(self.menu.itemText(index) or self._vary)
        if line := self.menu.lineEdit():
            line.setCursorPosition(0)

    def _choose(self, index: int) -> None:
        if (vary := self._catalogue.paths[index]) != self._vary:
            self.ask(vary)
