"""Asking for a file, without blocking."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

Chosen = Callable[[Path], object]


def ask_to_open(
    window: QWidget, caption: str, folder: Path | None, filters: str, chosen: Chosen
) -> None:
    dialog = _dialog(window, caption, folder, filters, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_to_save(
    window: QWidget, caption: str, proposed: Path, filters: str, chosen: Chosen
) -> None:
    dialog = _dialog(window, caption, proposed.parent, filters, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(proposed.suffix)
    dialog.selectFile(proposed.name)
    dialog.open()


def _dialog(
    window: QWidget, caption: str, folder: Path | None, filters: str, chosen: Chosen
) -> QFileDialog:
    dialog = QFileDialog(window, caption, str(folder or ""), filters)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog
