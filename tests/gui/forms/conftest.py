import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from bandit_desktop.gui.document import Document
from bandit_desktop.gui.forms import ExperimentEditor
from bandit_desktop.gui.forms.parts import Note


class User:
    """Finds controls as a screen reader would, and works them by mouse and keyboard."""

    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        qtbot.addWidget(window)
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)

    def all(self, name):
        self.qtbot.wait(1)
        widgets = self.window.findChildren(QWidget)
        return [
            widget for widget in widgets if widget.isVisible() and widget.accessibleName() == name
        ]

    def find(self, name):
        (widget,) = self.all(name)
        return widget

    def type(self, name, text, enter=True):
        field = self.find(name)
        field.setFocus()
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(field, text)
        if enter:
            self.qtbot.keyClick(field, Qt.Key.Key_Return)
        return field

    def click(self, name):
        widget = self.find(name) if isinstance(name, str) else name
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)

    def choose(self, name, text):
        menu = self.find(name)
        menu.showPopup()
        menu.view().setCurrentIndex(menu.model().index(menu.findText(text), 0))
        self.qtbot.keyClick(menu.view(), Qt.Key.Key_Return)
        self.window.activateWindow()

    def reads(self, role):
        """All the visible text of one kind: "error", "warning", "alert" or "muted"."""
        self.qtbot.wait(1)
        notes = [note for note in self.window.findChildren(Note) if note.isVisible()]
        return "\n".join(note.text() for note in notes if note.property("role") == role)


@pytest.fixture
def use(qtbot):
    return lambda window: User(qtbot, window)


@pytest.fixture
def document(small_experiment):
    return Document(small_experiment)


@pytest.fixture
def editor(document):
    editor = ExperimentEditor(document)
    editor.resize(380, 1000)
    return editor


@pytest.fixture
def user(use, editor):
    return use(editor)
