"""The fields that people type in."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QShowEvent, Qt
from PySide6.QtWidgets import QLineEdit, QMenu, QTextEdit, QToolTip, QWidget

from ..draft import Mistyped
from ..theme import icon, tip
from .notation import Notation
from .parts import mark_invalid

MOST_LINES = 8


class TypedField(QLineEdit):
    """A line of text that is read on Enter, or on leaving it. Escape takes the typing back."""

    #: What was typed, as a value or as Mistyped.
    committed = Signal(object)

    def __init__(self, notation: Notation, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.notation = notation
        self._shown = ""
        self.setMaxLength(2**31 - 1)  # Qt would cut a long pasted list short.
        self.editingFinished.connect(self.commit)
        if notation.keywords:
            self._offer_keywords()

    def _offer_keywords(self) -> None:
        menu = QMenu(self)
        for word in (*[""] * self.notation.is_optional, *self.notation.keywords):
            menu.addAction(word or "automatic", partial(self._type, word))
        arrow = self.addAction(icon("chevron-down", "muted"), self.ActionPosition.TrailingPosition)
        arrow.setText("Choices")
        arrow.triggered.connect(lambda: menu.popup(self.mapToGlobal(self.rect().bottomLeft())))

    def _type(self, text: str) -> None:
        self.setText(text)
        self.commit()

    def display(self, value: object) -> None:
        """Show a value. Typing goes on undisturbed if it is the value that was there before."""
        if (text := self.notation.write(value)) != self._shown:
            self._show(text)

    def commit(self) -> None:
        if self.text() != self._shown:
            value = self.notation.read(self.text())
            self._show(self.notation.write(value))
            self.committed.emit(value)

    def _show(self, text: str) -> None:
        self._shown = text
        self.setText(text)
        if not self.hasFocus():
            self.setCursorPosition(0)

    def event(self, event: QEvent) -> bool:
        is_typing = self.text() != self._shown
        if _is_undo_offer(event) and not is_typing:
            return False
        if is_typing and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            if event.type() == QEvent.Type.KeyPress:
                self._show(self._shown)
            event.accept()
            return True
        return super().event(event)


class NumberField(TypedField):
    """A number for a view's own use. `value` is always the last good one, and bad text says why."""

    changed = Signal(object)

    def __init__(
        self,
        value: float,
        *,
        whole: bool = False,
        least: float = -math.inf,
        most: float = math.inf,
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(Notation(whole=whole), parent)
        self.least, self.most = least, most
        self.value: Any = value
        self.problem = ""
        self.display(value)
        self.committed.connect(self._accept)

    def set_value(self, value: float) -> None:
        """Show another number, without signalling it."""
        self.value = value
        self.display(value)
        self._complain("")

    def _accept(self, value: Any) -> None:
        if isinstance(value, Mistyped):
            self._complain(value.cause)
        elif value < self.least:
            self._complain(f"must be at least {self.notation.write(self.least)}")
        elif value > self.most:
            self._complain(f"must be at most {self.notation.write(self.most)}")
        else:
            self.set_value(value)
            self.changed.emit(value)

    def _complain(self, cause: str) -> None:
        if cause == self.problem == "":
            return
        self.problem = cause and f"{self.accessibleName() or 'This'} {cause}."
        mark_invalid(self, bool(cause))
        QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), tip(self.problem), self)


class ParagraphField(QTextEdit):
    """Several lines of text, read on leaving them."""

    committed = Signal(object)

    def __init__(self) -> None:
        super().__init__(tabChangesFocus=True, acceptRichText=False)
        self._shown = ""
        self.document().setDocumentMargin(1)
        self.document().documentLayout().documentSizeChanged.connect(self._fit)
        self._fit()

    def _fit(self) -> None:
        """Grow with the text, and scroll only when it is long."""
        height, most = self.document().size().height(), MOST_LINES * self.fontMetrics().height()
        policy, margins = Qt.ScrollBarPolicy, self.contentsMargins()
        self.setVerticalScrollBarPolicy(
            policy.ScrollBarAsNeeded if height > most else policy.ScrollBarAlwaysOff
        )
        self.setFixedHeight(math.ceil(min(height, most)) + margins.top() + margins.bottom())

    def display(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            self.setPlainText(text)

    def commit(self) -> None:
        if self.document().isModified():
            self.document().setModified(False)
            self._shown = self.toPlainText()
            self.committed.emit(self._shown)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.commit()

    def event(self, event: QEvent) -> bool:
        if _is_undo_offer(event) and not self.document().isModified():
            return False
        return super().event(event)


def commit_typing(window: QWidget) -> None:
    """Read the text that is still being typed in a window. Call it before running or saving."""
    if isinstance(field := window.focusWidget(), TypedField | ParagraphField):
        field.commit()


def _is_undo_offer(event: QEvent) -> bool:
    """Qt offers shortcuts to the field first. With nothing typed, Undo is the document's."""
    keys = QKeySequence.StandardKey
    return (
        event.type() == QEvent.Type.ShortcutOverride
        and isinstance(event, QKeyEvent)
        and (event.matches(keys.Undo) or event.matches(keys.Redo))
    )
