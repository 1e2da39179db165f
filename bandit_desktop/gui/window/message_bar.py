"""Notices, shown under the view until they are answered, dismissed or no longer true."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QToolButton, QVBoxLayout, QWidget

from .. import theme
from ..notice import Notice, Offer

_MOST_SHOWN = 3
_MOST_LINES, _MOST_CHARACTERS = 7, 700
_PASSING_MS = 6000
_LOOKS: dict[str, tuple[theme.Role, str, str]] = {
    "info": ("notice", "information-outline", "accent"),
    "warning": ("alert", "alert-outline", "warning"),
    "error": ("alert", "alert-circle", "error"),
}


class MessageBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Messages")
        self._rows: dict[Notice, QFrame] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(12, 4, 12, 10)
        self._layout.setSpacing(4)
        self.hide()

    @property
    def notices(self) -> list[Notice]:
        return list(self._rows)

    def post(self, notice: Notice) -> None:
        for old in self.notices:
            if old.topic == notice.topic and (notice.topic or old.text == notice.text):
                self.dismiss(old)
        if not notice.text:
            return
        if len(self._rows) >= _MOST_SHOWN:  # An offer may be the only way back to some work.
            self.dismiss(min(self._rows, key=lambda old: bool(old.offers)))
        row = self._rows[notice] = self._row(notice)
        self._layout.addWidget(row)
        self.show()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, notice.text))
        if notice.level == "info" and not notice.offers:
            QTimer.singleShot(_PASSING_MS, row, partial(self.dismiss, notice))

    def dismiss(self, notice: Notice) -> None:
        if row := self._rows.pop(notice, None):
            row.hide()
            row.deleteLater()
        self.setVisible(bool(self._rows))

    def _row(self, notice: Notice) -> QFrame:
        role, icon, ink = _LOOKS[notice.level]
        row, sign = theme.styled(QFrame(), role), theme.label()
        sign.setPixmap(theme.icon(icon, ink).pixmap(18))
        words = theme.label(_shortened(notice.text), wrap=True)
        words.setMinimumWidth(1)  # A long path must not widen the window.
        words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        if words.text() != notice.text:
            words.setToolTip(theme.tip(notice.text[:3000]))
        layout = QHBoxLayout(row)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(8)
        layout.addWidget(sign)
        layout.addWidget(words, 1)
        for offer in notice.offers:
            layout.addWidget(button := QPushButton(offer.label.replace("&", "&&")))
            button.clicked.connect(partial(self._accept, notice, offer))
        close = QToolButton()
        close.setIcon(theme.icon("close", "muted"))
        close.setAccessibleName("Dismiss")
        close.setToolTip("Dismiss")
        close.clicked.connect(partial(self.dismiss, notice))
        layout.addWidget(close)
        return row

    def _accept(self, notice: Notice, offer: Offer) -> None:
        self.dismiss(notice)
        offer.action()


def _shortened(text: str) -> str:
    short = "\n".join(text.split("\n")[:_MOST_LINES])[:_MOST_CHARACTERS]
    return text if short == text else f"{short}…"
