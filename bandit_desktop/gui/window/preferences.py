"""What the window remembers from one launch to the next."""

from pathlib import Path
from typing import cast, get_args

from PySide6.QtCore import QByteArray, QSettings

from .. import theme

_MOST_RECENT = 10


class Preferences:
    """Read afresh each time, so that two windows share them."""

    def __init__(self, path: Path) -> None:
        self._settings = QSettings(str(path), QSettings.Format.IniFormat)

    @property
    def theme_mode(self) -> theme.Mode:
        mode = self._settings.value("theme")
        return cast(theme.Mode, mode) if mode in get_args(theme.Mode) else "system"

    @theme_mode.setter
    def theme_mode(self, mode: theme.Mode) -> None:
        self._settings.setValue("theme", mode)

    @property
    def recent_files(self) -> list[Path]:
        self._settings.sync()
        names = cast(list[object], self._settings.value("recent", [], list))
        return [Path(name) for name in names if isinstance(name, str)]

    @recent_files.setter
    def recent_files(self, paths: list[Path]) -> None:
        self._settings.setValue("recent", [*dict.fromkeys(map(str, paths))][:_MOST_RECENT])

    def note_recent(self, path: Path) -> None:
        self.recent_files = [path, *self.recent_files]

    def clear_recent(self) -> None:
        self.recent_files = []

    def layout(self, name: str) -> QByteArray:
        state = self._settings.value(f"layout/{name}")
        return state if isinstance(state, QByteArray) else QByteArray()

    def keep_layout(self, name: str, state: QByteArray) -> None:
        self._settings.setValue(f"layout/{name}", state)
        self._settings.sync()
