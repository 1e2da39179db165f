"""The process around the window: Qt's application, and how Python shares it with other threads."""

import gc
import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QObject, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from ...version import VERSION
from ..about import ICON

# The window asks for the GIL hundreds of times a frame, and by default may wait 5 ms each time.
_SWITCH_SECONDS = 0.0002


class Application(QApplication):
    file_opened = Signal(object)  # The Path of a file that macOS hands over.
    went_wrong = Signal(str)  # An error that nothing caught.

    def __init__(self) -> None:
        super().__init__(sys.argv[:1])
        self.setOrganizationName("bandit-desktop")
        self.setApplicationName("bandit-desktop")
        self.setApplicationVersion(VERSION)
        self.setDesktopFileName("bandit-desktop")
        self.setWindowIcon(QIcon(str(ICON)))
        sys.setswitchinterval(_SWITCH_SECONDS)
        sys.excepthook = self._report
        # Ctrl-C in a terminal ends it as a crash would, so unsaved work is offered next time.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        Collector(self)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
        return super().event(event)

    def _report(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        sys.__excepthook__(kind, error, trace)
        self.went_wrong.emit(f"{kind.__name__}: {error}")


class Collector(QObject):
    """Collects garbage on the GUI thread alone, as Qt objects must not be destroyed elsewhere."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._modules = 0
        timer = QTimer(self, interval=200)
        timer.timeout.connect(self._collect)
        timer.start()

    def _collect(self) -> None:
        young, middling, old = gc.get_count()
        if len(sys.modules) > self._modules + 20:
            # What libraries make as they load lives for ever. Scanning it would stall the window.
            self._modules = len(sys.modules)
            gc.freeze()
        elif young > 2000:
            gc.collect(2 if old >= 10 else 1 if middling >= 10 else 0)
