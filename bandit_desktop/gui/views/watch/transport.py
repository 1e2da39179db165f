"""Play, step and slide through a run."""

import math
import time
from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSlider, QStyle, QToolButton, QWidget

from ... import theme
from ...forms import NumberField
from ...session import FRAME_SECONDS

SPEEDS = (1, 3, 10, 30, 100, 1000, 10**4, 10**5, 10**6)  # Pulls a second.
_MOST_NOTCHES = 10**9  # A slider holds 32 bits.


class Transport(QWidget):
    """Holds the position: how many pulls are done."""

    moved = Signal()

    def __init__(self, position: int) -> None:
        super().__init__()
        self.position = position
        self._reach, self._is_complete = 0, False
        self._owed = self._ticked_at = 0.0
        self._ticks = QTimer(self, interval=round(1000 * FRAME_SECONDS))
        self._ticks.timeout.connect(self._tick)
        self.start = _button("skip-backward", "To the start (Home)", lambda: self.step_to(0))
        self.back = _button("step-backward", "One pull back (Left)", lambda: self.step(-1))
        self.play = theme.styled(_button("play", "Play or pause (Space)", self.toggle), "primary")
        self.play.setIcon(theme.icon("play", "paper"))
        self.forward = _button("step-forward", "One pull on (Right)", lambda: self.step(1))
        self.end = _button("skip-forward", "To the end (End)", lambda: self.step_to(self._reach))
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Pulls done")
        self.slider.actionTriggered.connect(self._slide)
        self.pull = NumberField(position + 1, whole=True, least=1)
        self.pull.setAccessibleName("Pull")
        self.pull.setToolTip("Type a pull to go to")
        self.pull.setFixedWidth(92)
        self.pull.changed.connect(lambda pull: self.step_to(pull - 1))
        self.pull.returnPressed.connect(self.slider.setFocus)  # So that the arrows step.
        self.speed = QComboBox()
        self.speed.setAccessibleName("Speed")
        self.speed.setToolTip("Speed (+ and −)")
        self.speed.addItems([f"{speed:,} pull{'s' * (speed > 1)} a second" for speed in SPEEDS])
        self.speed.setCurrentIndex(1)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for button in (self.start, self.back, self.play, self.forward, self.end):
            row.addWidget(button)
        row.addSpacing(10)
        row.addWidget(self.slider, 1)
        row.addSpacing(10)
        row.addWidget(self.pull)
        row.addSpacing(4)
        row.addWidget(self.speed)

    @property
    def is_playing(self) -> bool:
        return self._ticks.isActive()

    def answer(self, event: QKeyEvent) -> None:
        """Act on a key that the control with the focus had no use for."""
        stride = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        actions: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Space: self.toggle,
            Qt.Key.Key_Left: lambda: self.step(-stride),
            Qt.Key.Key_Right: lambda: self.step(stride),
            Qt.Key.Key_Home: lambda: self.step_to(0),
            Qt.Key.Key_End: lambda: self.step_to(self._reach),
            Qt.Key.Key_Plus: lambda: self._shift_speed(1),
            Qt.Key.Key_Minus: lambda: self._shift_speed(-1),
        }
        event.setAccepted(self.isVisible() and event.key() in actions)
        if event.isAccepted():
            actions[event.key()]()

    def set_reach(self, reach: int, is_complete: bool) -> None:
        """The position may lie beyond a reach that still grows, as after a change of policy."""
        self._reach, self._is_complete = reach, is_complete
        if is_complete and self.position > reach:
            self.go_to(reach)
        self._show_position()

    def go_to(self, position: int) -> None:
        self.position = max(0, min(position, self._reach))
        self._show_position()
        self.moved.emit()

    def step(self, pulls: int) -> None:
        self.step_to(min(self.position, self._reach) + pulls)

    def step_to(self, position: int) -> None:
        self.pause()
        self.go_to(position)

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
            return
        if self._is_at_end:
            self.go_to(0)
        self._owed, self._ticked_at = 1.0, time.monotonic()  # The first step comes at once.
        self._ticks.start()
        self.play.setIcon(theme.icon("pause", "paper"))

    def pause(self) -> None:
        if self.is_playing:
            self._ticks.stop()
            self.play.setIcon(theme.icon("play", "paper"))

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.pause()

    @property
    def _is_at_end(self) -> bool:
        return self._is_complete and self.position >= self._reach

    @property
    def _notch(self) -> int:
        return max(1, math.ceil(self._reach / _MOST_NOTCHES))

    def _tick(self) -> None:
        now = time.monotonic()
        self._owed += (now - self._ticked_at) * SPEEDS[self.speed.currentIndex()]
        pulls, self._owed, self._ticked_at = int(self._owed), self._owed % 1, now
        if pulls:
            self.go_to(self.position + pulls)
        if self._is_at_end:
            self.pause()

    def _shift_speed(self, step: int) -> None:
        self.speed.setCurrentIndex(max(0, min(self.speed.currentIndex() + step, len(SPEEDS) - 1)))

    def _slide(self) -> None:
        self.go_to(self.slider.sliderPosition() * self._notch)

    def _show_position(self) -> None:
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, math.ceil(self._reach / self._notch))
            self.slider.setPageStep(max(1, self.slider.maximum() // 20))
            self.slider.setValue(math.ceil(min(self.position, self._reach) / self._notch))
        if (pull := max(min(self.position + 1, self._reach), 1)) != self.pull.value:
            self.pull.set_value(pull)


class _Slider(QSlider):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Steps are left to the transport, as a notch may be many pulls."""
        if event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            super().keyPressEvent(event)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Bring the handle to the pointer, where Qt would move it by a page."""
        handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
        x, span = round(event.position().x() - handle / 2), self.width() - handle
        at = QStyle.sliderPositionFromValue(0, self.maximum(), self.value(), span)
        if event.button() == Qt.MouseButton.LeftButton and abs(x - at) > handle / 2:
            self.setSliderPosition(QStyle.sliderValueFromPosition(0, self.maximum(), x, span))
        super().mousePressEvent(event)


def _button(icon: str, name: str, action: Callable[[], None]) -> QToolButton:
    button = QToolButton()
    button.setIcon(theme.icon(icon))
    button.setAutoRaise(True)
    button.setToolTip(name)
    button.setAccessibleName(name)
    button.clicked.connect(lambda: action())
    return button
