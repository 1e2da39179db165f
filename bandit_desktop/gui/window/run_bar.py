"""The toolbar: Run, Pause, Stop and progress."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QMenu,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QWidget,
)

from ...engine.runner import Phase
from .. import theme
from ..session import Session
from .status import share_done, status_text

_STEPS = 1000
_MOST_RUNS = 10**9


class RunBar(QToolBar):
    def __init__(self, session: Session) -> None:
        super().__init__("Run")
        self._session = session
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self.setIconSize(QSize(18, 18))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

        self.run = self._add("&Run", ["Ctrl+R", "F5"], session.run, "Run, or continue")
        self.removeAction(self.run)
        self._primary = _PrimaryButton(self.run)
        self.addWidget(self._primary)
        self.pause = self._add("&Pause", ["Ctrl+P"], self._pause, "Pause, or resume")
        self.stop = self._add("&Stop", ["Ctrl+."], session.stop, "Stop, and keep the runs so far")
        self.progress = QProgressBar(maximum=_STEPS, textVisible=False)
        self.progress.setAccessibleName("Progress")
        self.progress.setFixedWidth(150)
        self.status = theme.label(role="muted")
        self.status.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.status.setMinimumWidth(1)
        for widget in (_gap(10), self.progress, _gap(6), self.status):
            self.addWidget(widget)
        self.more = self._add(
            "&More runs", ["Ctrl+Shift+M"], self._add_runs, "Double the runs, keeping those done"
        )
        self.pin = self._add("P&in", ["Ctrl+K"], self._pin, "Keep these results beside the next")
        self.removeAction(self.pin)  # Its button is in Compare, beside what it pins.
        self.pause.setCheckable(True)

        # Numbers that change every frame cannot be read.
        self._caption = QTimer(self, singleShot=True, interval=120)
        self._caption.timeout.connect(self._show_progress)
        self._phase: Phase | None = None
        session.ticked.connect(self._show_progress_soon)
        session.changed.connect(self._refresh)
        self._refresh()

    def button(self, action: QAction) -> QWidget:
        return self._primary if action is self.run else self.widgetForAction(action)

    def add_menu(self, menu: QMenu, icon: str) -> None:
        button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setText(menu.title().replace("&", ""))
        button.setIcon(theme.icon(icon))
        button.setToolButtonStyle(self.toolButtonStyle())
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setMenu(menu)
        self.addWidget(button)

    def load_icons(self) -> None:
        """Apart from the rest, as the font takes a while and the window should show first."""
        for action, name in (
            (self.run, "play"),
            (self.pause, "pause"),
            (self.stop, "stop"),
            (self.more, "plus"),
        ):
            action.setIcon(theme.icon(name, "paper" if action is self.run else "ink"))

    def _add(self, text: str, keys: list[str], act: Callable[[], None], tip: str) -> QAction:
        action = self.addAction(text)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setIconVisibleInMenu(False)
        shortcut = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setToolTip(f"{tip} ({shortcut})")
        action.triggered.connect(act)
        self.widgetForAction(action).setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return action

    def _pause(self) -> None:
        session = self._session
        session.resume() if session.phase == Phase.PAUSED else session.pause()

    def _pin(self) -> None:
        self._session.unpin() if self._session.pinned else self._session.pin()

    def _add_runs(self) -> None:
        self._session.finish_typing()
        runs = min(2 * self._session.experiment.runs, _MOST_RUNS)
        self._session.document.edit(("runs",), runs, "Add runs")
        self._session.run()

    def _refresh(self) -> None:
        session = self._session
        is_paused = session.phase == Phase.PAUSED
        is_busy = session.is_running_current and not is_paused
        continues = session.is_running_current or session.is_unfinished
        self.run.setText("&Continue" if continues and not is_busy else "&Run")
        self.run.setEnabled(not is_busy)
        self.pause.setEnabled(session.is_running)
        self.pause.setChecked(is_paused)
        self.stop.setEnabled(session.is_running)
        self.more.setEnabled(bool(session.results) and not session.is_stale)
        self.pin.setEnabled(bool(session.results or session.pinned))
        self.pin.setText("Unp&in results" if session.pinned else "P&in results")
        if session.phase == self._phase == Phase.RUNNING:
            self._show_progress_soon()
        else:
            self._phase = session.phase
            self._show_progress()

    def _show_progress_soon(self) -> None:
        if not self._caption.isActive():
            self._caption.start()

    def _show_progress(self) -> None:
        session = self._session
        is_compiling = session.is_running and session.phase == Phase.COMPILING
        self.progress.setMaximum(0 if is_compiling else _STEPS)
        self.progress.setValue(round(_STEPS * share_done(session)))
        self.status.setText(status_text(session))
        needs_run = (session.is_stale or session.is_unfinished) and not session.is_running_current
        theme.styled(self.status, "warning" if needs_run else "muted")


class _PrimaryButton(QPushButton):
    """Unlike a tool button it centres its text, so it can keep one width for Run and Continue."""

    def __init__(self, action: QAction) -> None:
        super().__init__()
        self._action = action
        theme.styled(self, "primary")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("Continue") + 56)
        self.clicked.connect(action.trigger)
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self.setText(self._action.iconText())
        self.setIcon(self._action.icon())
        self.setToolTip(self._action.toolTip())
        self.setEnabled(self._action.isEnabled())


def _gap(width: int) -> QWidget:
    gap = QWidget()
    gap.setFixedWidth(width)
    return gap
