"""The look of the window: light, dark, or whichever the system uses."""

import html
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict
from functools import partial
from pathlib import Path
from string import Template
from typing import Literal, TypeVar

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication, QLabel, QSizePolicy, QTabBar, QWidget

from ..figures.palette import DARK, LIGHT, Colour, Palette, rgb

Mode = Literal["system", "light", "dark"]
#: For text: title, heading, muted, error, warning, and the tinted banners notice and alert.
#: For frames: paper, card, plain (no border). For fields: invalid. For buttons: primary.
Role = Literal[
    "", "title", "heading", "muted", "error", "warning", "notice", "alert",
    "paper", "card", "plain", "invalid", "primary", "switch", "bare", "readout", "guide", "veil",
    "lasso",
]  # fmt: skip
AnyWidget = TypeVar("AnyWidget", bound=QWidget)

_STYLE = Path(__file__).parents[1] / "resources" / "style"
_SCHEMES = {
    "system": Qt.ColorScheme.Unknown,
    "light": Qt.ColorScheme.Light,
    "dark": Qt.ColorScheme.Dark,
}


class _Theme(QObject):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.mode: Mode | None = None
        self.palette = LIGHT
        # Icons keep these very objects, so changing them recolours every icon.
        self.inks: defaultdict[str, QColor] = defaultdict(QColor)
        self._mix_inks()

    def restyle(self) -> None:
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
        is_dark = system_is_dark if self.mode == "system" else self.mode == "dark"
        if app.styleSheet() and is_dark == (self.palette is DARK):
            return
        self.palette = DARK if is_dark else LIGHT
        self._mix_inks()
        for window in app.topLevelWidgets():
            window.setUpdatesEnabled(False)
        app.setStyleSheet("")  # Replacing it would restyle nested widgets many times over.
        self._then(partial(self._dress, app))

    def _then(self, step: Callable[[], None]) -> None:
        """Each step visits every widget, so an open window takes input in between."""
        if any(window.isVisible() for window in QApplication.topLevelWidgets()):
            QTimer.singleShot(1, self, step)
        else:
            step()

    def _dress(self, app: QApplication) -> None:
        app.setPalette(_widget_palette(self.inks))
        app.setStyleSheet(
            Template((_STYLE / "window.qss").read_text(encoding="utf-8")).substitute(
                {name: ink.name() for name, ink in self.inks.items()},
                veil="#99" + self.palette.paper[1:],
                wash="#22" + self.palette.accent[1:],
                images=_STYLE.as_posix(),
                scheme="dark" if self.palette is DARK else "light",
                large=round(app.font().pointSizeF() * 1.2, 1),
            )
        )
        self._then(self._reveal)

    def _reveal(self) -> None:
        for window in QApplication.topLevelWidgets():
            window.setUpdatesEnabled(True)
        self.changed.emit()

    def _mix_inks(self) -> None:
        p = self.palette
        inks = {name: QColor(ink) for name, ink in asdict(p).items() if isinstance(ink, str)} | {
            "hover": blend(p.ink, p.window, 0.05),
            "tint": blend(p.accent, p.paper, 0.2 if p is DARK else 0.12),
            "caution": blend(DARK.warning, p.paper, 0.16 if p is DARK else 0.2),
            "deep": blend(p.ink, p.accent, 0.2),
            "disabled": blend(p.muted, p.window, 0.6),
            "raised": QColor(p.border if p is DARK else p.paper),
        }
        for name, ink in inks.items():
            self.inks[name].setRgb(ink.rgb())


def blend(front: str, back: str, opacity: float) -> QColor:
    """The solid colour that one seen through the other would have."""
    pairs = zip(rgb(front), rgb(back), strict=True)
    red, green, blue = (round(b + (f - b) * opacity) for f, b in pairs)
    return QColor(red, green, blue)


def _widget_palette(inks: dict[str, QColor]) -> QPalette:
    role, result = QPalette.ColorRole, QPalette(inks["window"], inks["window"])
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    for name, roles in {
        "paper": (role.Base, role.Button, role.ToolTipBase, role.HighlightedText),
        "window": (role.AlternateBase,),
        "border": (role.Mid, role.Dark),
        "ink": texts,
        "disabled": (role.PlaceholderText,),
        "accent": (role.Highlight, role.Accent, role.Link, role.LinkVisited),
    }.items():
        for each in roles:
            result.setColor(each, inks[name])
    for each in texts:
        result.setColor(QPalette.ColorGroup.Disabled, each, inks["disabled"])
    return result


_theme = _Theme()
#: Emitted after the colours have changed. Connect methods of QObjects, which disconnect themselves.
changed = _theme.changed


def apply(mode: Mode = "system") -> None:
    """Style the whole application. Call it before making the window, and again to switch."""
    hints = QApplication.styleHints()
    if _theme.mode is None:
        QApplication.setStyle("Fusion")
        if (font := QApplication.font()).family() == "Sans Serif":  # The desktop has named none.
            font.setFamilies(["Inter", "Noto Sans", "Sans Serif"])
            QApplication.setFont(font)
        hints.colorSchemeChanged.connect(_theme.restyle)
    _theme.mode = mode
    hints.setColorScheme(_SCHEMES[mode])  # For title bars and native dialogs.
    _theme.restyle()


def mode() -> Mode:
    return _theme.mode or "system"


def palette() -> Palette:
    return _theme.palette


def colour(which: Colour, opacity: float = 1.0) -> QColor:
    """A series' or a role's colour in the present theme."""
    result = QColor(palette().resolve(which))
    result.setAlphaF(opacity)
    return result


def icon(name: str, ink: str = "ink") -> QIcon:
    """A Material Design icon, such as "play" or "pin-outline", that follows the theme.

    The ink is a colour of the palette: "muted", "accent", "paper" on a primary button.
    """
    import qtawesome  # Reads its fonts, which is slow.

    inks = _theme.inks
    return QIcon(qtawesome.icon(f"mdi6.{name}", color=inks[ink], color_disabled=inks["disabled"]))


def styled(widget: AnyWidget, role: Role) -> AnyWidget:
    """Give a widget a role in the style sheet, or with "" take its role away."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        if widget.testAttribute(Qt.WidgetAttribute.WA_WState_Polished):
            widget.style().unpolish(widget)
            widget.style().polish(widget)
            QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))  # For new padding.
    return widget


def label(text: str = "", role: Role = "", *, wrap: bool = False) -> QLabel:
    """A label that never reads its text as markup."""
    result = styled(QLabel(), role)
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setWordWrap(wrap)
    result.setText(text)
    return result


def tip(text: str) -> str:
    """Plain text made safe for a tooltip, which then wraps."""
    return text and f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def switch(name: str, choices: Iterable[str] = ()) -> QTabBar:
    """A segmented switch between a few choices. The name is for screen readers."""
    bar = styled(QTabBar(), "switch")
    bar.setAccessibleName(name)
    bar.setExpanding(False)
    bar.setUsesScrollButtons(False)
    bar.setElideMode(Qt.TextElideMode.ElideRight)
    bar.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
    for choice in choices:
        bar.addTab(choice.replace("&", "&&"))
    return bar
