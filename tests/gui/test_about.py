from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLabel, QPlainTextEdit, QPushButton, QWidget

from bandit_desktop.gui import about
from bandit_desktop.version import VERSION


def test_about_shows_the_version_and_leads_to_every_licence(qtbot, tmp_path, monkeypatch):
    (tmp_path / "Library 1.2.txt").write_text("Terms <b>and</b> conditions")
    monkeypatch.setattr(about, "BUNDLED_LICENCES", tmp_path)
    parent = QWidget()
    qtbot.addWidget(parent)
    dialog = about.show_about(parent)
    picture, words = dialog.findChildren(QLabel)
    assert not picture.pixmap().isNull()
    assert VERSION in words.text()

    button = next(b for b in dialog.findChildren(QPushButton) if "Licences" in b.text())
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
    text = dialog.findChild(QPlainTextEdit)
    assert "Permission is hereby granted" in text.toPlainText()
    qtbot.keyClick(dialog.findChild(QComboBox), Qt.Key.Key_Down)
    assert text.toPlainText() == "Terms <b>and</b> conditions"
