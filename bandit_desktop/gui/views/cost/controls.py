"""The settings of a bench, and the column that holds them beside its page."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QPushButton, QScrollArea, QWidget

from ....model.problems import Path
from ....model.spec import Spec
from ... import theme
from ...draft import Draft, Problems
from ...forms.form import SpecForm
from ...forms.parts import Note, column

_SIDE_WIDTH = 256


class Controls(QWidget):
    changed = Signal()
    is_beside: ClassVar[bool] = True

    def __init__(self, spec: Spec) -> None:
        super().__init__()
        self._draft = Draft.of(spec)

    @property
    def spec(self) -> Any:
        """The last settings that were valid."""
        return self._draft.valid

    def edit(self, path: Path, value: object) -> None:
        self._hold(self._draft.edited({path: value}))

    def take(self, spec: Spec) -> None:
        self._hold(Draft.of(spec))

    def display(self, data: Any, problems: Problems) -> None:
        raise NotImplementedError

    def _hold(self, draft: Draft[Spec]) -> None:
        self._draft = draft
        self.display(draft.data, draft.problems)
        if not draft.problems:
            self.changed.emit()


class SideControls(Controls):
    """The whole form, under a menu of ways to fill it in."""

    def __init__(self, spec: Spec, title: str, offers: Mapping[str, Callable[[], object]]) -> None:
        super().__init__(spec)
        self.form = SpecForm(type(spec))
        self.form.edited.connect(self.edit)
        self.offers, self.note, button = QMenu(self), Note("muted"), QPushButton(title)
        for text, fill_in in offers.items():
            self.offers.addAction(text, fill_in)
        button.setMenu(self.offers)
        inside = QWidget()
        inside.setLayout(box := column(button, self.note, self.form, spacing=10))
        box.addStretch(1)
        scroll = theme.styled(QScrollArea(widgetResizable=True), "plain")
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setWidget(theme.styled(inside, "paper"))
        self.setLayout(column(scroll))
        self.setFixedWidth(_SIDE_WIDTH)
        self.take(spec)

    def display(self, data: Any, problems: Problems) -> None:
        self.form.display(data, problems)
