"""Small widgets and layouts that all forms share."""

from collections.abc import Callable, Iterable
from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QStyle,
    QStyleOptionToolButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from .. import theme

GAP = 6
_icon = cache(theme.icon)  # Each row of a list wants the same few.


class Note(QLabel):
    """Plain, wrapped text that takes no room while it is empty."""

    def __init__(self, role: theme.Role, text: str = "") -> None:
        super().__init__(wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        theme.styled(self, role)
        self.setMinimumWidth(1)  # A long word must not widen the form.
        self.setText(text)
        if not text:
            self.hide()

    def say(self, sentences: Iterable[str]) -> None:
        self.setText("\n".join(filter(None, sentences)))
        self.setVisible(bool(self.text()))


class Fold(QToolButton):
    """A button with an arrow, which is checked while something is unfolded."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.setText(text)
        self.setAccessibleName(text and f"Unfold {text}")
        self.setCheckable(True)
        self.setMinimumWidth(1)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggled.connect(self._turn_arrow)
        self._turn_arrow()

    def initStyleOption(self, option: QStyleOptionToolButton) -> None:
        super().initStyleOption(option)
        option.state &= ~QStyle.StateFlag.State_On  # The arrow says it, with no need of a tint.

    def _turn_arrow(self) -> None:
        self.setIcon(_icon("chevron-down" if self.isChecked() else "chevron-right", "muted"))


def tool(icon: str, name: str, action: Callable[[], object], text: str = "") -> QToolButton:
    button = _button(icon, name, text)
    button.clicked.connect(lambda: action())
    return button


def menu_tool(icon: str, name: str, menu: QMenu, text: str = "") -> QToolButton:
    button = _button(icon, name, text)
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def _button(icon: str, name: str, text: str) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # So that a click first ends any typing.
    button.setIcon(_icon(icon, "accent" if text else "muted"))
    button.setText(text)
    if text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setAccessibleName(name)
    button.setToolTip(theme.tip(name))
    return button


def column(*parts: QWidget | QLayout, spacing: int = GAP) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing)


def row(*parts: QWidget | QLayout | None, spacing: int = GAP) -> QBoxLayout:
    """None stands for the spare room."""
    return _filled(QHBoxLayout(), parts, spacing)


def _filled(box: QBoxLayout, parts: Iterable[QWidget | QLayout | None], spacing: int) -> QBoxLayout:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(spacing)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def discard(widget: QWidget) -> None:
    """Take a widget away. It may be the one whose signal is being handled."""
    widget.blockSignals(True)
    widget.hide()
    widget.deleteLater()


def mark_invalid(widget: QWidget, is_invalid: bool, usual: theme.Role = "") -> None:
    theme.styled(widget, "invalid" if is_invalid else usual)


def caption(text: str, role: theme.Role = "muted") -> QLabel:
    """A few words, which are cut off sooner than widen the form."""
    label = theme.label(text, role)
    label.setMinimumWidth(1)
    return label


def sentence(text: str) -> str:
    first = text[:1].upper() if text[:1].isascii() else text[:1]  # ε-greedy keeps its letter.
    return first + text[1:] + ("" if text.endswith((".", "?")) else ".")
