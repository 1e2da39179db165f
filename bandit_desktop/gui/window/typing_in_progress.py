"""A shortcut or a toolbar button takes no focus, so a field would not know that typing is over."""

from PySide6.QtWidgets import QApplication


def finish_typing() -> None:
    if field := QApplication.focusWidget():
        field.clearFocus()
        field.setFocus()
