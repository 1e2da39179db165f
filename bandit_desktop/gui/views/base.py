"""What the window asks of each of its tabs."""

import time
from typing import TYPE_CHECKING, ClassVar

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ..session import FRAME_SECONDS, Session

if TYPE_CHECKING:
    from ...figures.description import Page


class View(QWidget):
    """Shows the session. A subclass draws in `refresh`, and needs to connect no signal for that."""

    title: ClassVar[str]
    self_test_example: ClassVar[str] = "five-headlines"  # The example that shows it at work.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setAccessibleName(self.title)
        self._is_behind = True
        self._rests_until = 0.0
        self._frame = QTimer(self, singleShot=True)
        self._frame.timeout.connect(self._draw_frame)
        session.changed.connect(self.request_refresh)

    def refresh(self) -> None:
        """Catch up with the session. Called at most once a frame, and only while visible."""
        raise NotImplementedError

    def page(self) -> "Page":
        """What is shown, for export."""
        raise NotImplementedError

    @property
    def is_settled(self) -> bool:
        """Whether nothing is left to draw. A view with work of its own extends this."""
        return not self._is_behind

    def shutdown(self) -> None:
        """The window is closing. A view with threads of its own stops them here."""

    def request_refresh(self) -> None:
        self._is_behind = True
        if self.isVisible() and not self._frame.isActive():
            self._frame.start(round(1000 * max(0, self._rests_until - time.monotonic())))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_behind:
            self.request_refresh()

    def _draw_frame(self) -> None:
        if self.isVisible():
            self._is_behind = False
            started = time.monotonic()
            self.refresh()
            # A slow view rests as long as it worked, which leaves time for input and simulation.
            self._rests_until = started + max(0.9 * FRAME_SECONDS, 2 * (time.monotonic() - started))
