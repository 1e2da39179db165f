"""The main window: the experiment on the left, its pictures on the right."""

from pathlib import Path
from typing import NamedTuple

import platformdirs
from PySide6.QtCore import QMimeData, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QPaintEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QSplitter, QVBoxLayout, QWidget

from .. import theme
from ..background import Background
from ..session import Session
from .menus import add_menus
from .message_bar import MessageBar
from .opening import Opener
from .policy_files import PolicyFiles
from .preferences import Preferences
from .recovery import Recovery
from .run_bar import RunBar
from .saving import Saver, name_of
from .tabs import ViewTabs

_SIZE = QSize(1440, 900)
_EDITOR_WIDTH = 380


class Folders(NamedTuple):
    """Where a window keeps its own files."""

    settings: Path
    state: Path

    @classmethod
    def of_user(cls) -> "Folders":
        folders = platformdirs.PlatformDirs("bandit-desktop", False)
        return cls(folders.user_config_path, folders.user_state_path)


class MainWindow(QMainWindow):
    """Shows its frame at once, and builds the forms and the first view just after."""

    def __init__(self, session: Session, folders: Folders) -> None:
        super().__init__()
        self.session = session
        self.preferences = Preferences(folders.settings / "window.ini")
        theme.apply(self.preferences.theme_mode)
        self.saver = Saver(self, session, self.preferences)
        self.policy_files = PolicyFiles(self, session)
        self.opener = Opener(self, session, self.preferences, self.saver, self.policy_files)
        self.recovery = Recovery(self, session, self.saver, folders.state / "recovery")
        self.run_bar = RunBar(session)
        self.tabs = ViewTabs(session)
        self.messages = MessageBar()
        self.editor_panel = QWidget()
        self.is_built = False
        self._may_close = False
        self._builder = QTimer(self, singleShot=True)
        self._builder.timeout.connect(self._build)
        self._lay_out()
        self.setAcceptDrops(True)
        session.notified.connect(self.messages.post)
        session.changed.connect(self._show_title)
        self._show_title()

    def _build(self) -> None:
        """The parts whose libraries are slow to load."""
        self.is_built = True
        from ..exporting import ExportMenu
        from ..forms import ExperimentEditor, commit_typing

        export = ExportMenu(self, self.tabs.current_page, self.session)
        add_menus(self, export)
        self.run_bar.load_icons()
        self.run_bar.add_menu(export, "export-variant")
        self.editor = editor = ExperimentEditor(self.session.document)
        editor.noticed.connect(self.session.notify)
        editor.study_requested.connect(lambda: self.tabs.show_view("Study"))
        self.session.typing_ended.connect(lambda: commit_typing(self))
        self.session.problems_pointed_at.connect(self.editor_panel.show)
        self.session.problems_pointed_at.connect(editor.show_problems)
        self.policy_files.loaded.connect(editor.refresh)
        _stack(self.editor_panel, editor)
        self.tabs.current_view()
        self.tabs.setFocus()
        self.recovery.offer_orphans()

    @property
    def is_settled(self) -> bool:
        """Whether nothing is running, on its way to the disk, or waiting to be drawn."""
        return (
            self.is_built
            and not self.session.is_running
            and self.editor.is_settled
            and self.tabs.current_view().is_settled
            and not any(background.is_busy for background in self.findChildren(Background))
        )

    def set_theme(self, mode: theme.Mode) -> None:
        self.preferences.theme_mode = mode
        theme.apply(mode)

    def toggle_editor(self) -> None:
        self.editor_panel.setVisible(self.editor_panel.isHidden())

    def focus_next_part(self) -> None:
        parts = [self.run_bar, self.editor_panel, self.tabs, self.messages]
        focus = QApplication.focusWidget()
        here = next((i for i, part in enumerate(parts) if focus and part.isAncestorOf(focus)), -1)
        for part in parts[here + 1 :] + parts[: here + 1]:
            if stop := _first_tab_stop(part):
                stop.setFocus(Qt.FocusReason.TabFocusReason)
                return

    def report_bug(self, error: str) -> None:
        text = f"Something went wrong in Bandit Desktop. Your work is still open.\n{error}"
        self.session.notify(text, "error", topic="bug")

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.is_built:
            self._builder.start()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _files_in(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        first, *others = _files_in(event.mimeData())
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if others:
            self.session.notify(f"One file can be open at a time, so only {first.name} was taken.")
        # Later, as the program that it came from waits until this returns.
        QTimer.singleShot(0, self, lambda: self.opener.open(first))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._may_close or self.saver.is_safe):
            event.ignore()
            self.saver.when_safe(self.close_without_asking)
            return
        self._builder.stop()
        self.preferences.keep_layout("window", self.saveGeometry())
        self.preferences.keep_layout("splitter", self._splitter.saveState())
        for background in self.findChildren(Background):
            background.cancel()
        self.tabs.shutdown()
        self.session.shutdown()
        self.recovery.close()

    def _lay_out(self) -> None:
        self.addToolBar(self.run_bar)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.editor_panel.setAccessibleName("Experiment")
        pictures = QWidget()
        theme.styled(self.messages, "paper")
        _stack(pictures, self.tabs, self.messages)
        self._splitter = splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        splitter.addWidget(self.editor_panel)
        splitter.addWidget(pictures)
        splitter.setStretchFactor(1, 1)
        self.setCentralWidget(splitter)
        if not self.restoreGeometry(self.preferences.layout("window")):
            room = self.screen().availableSize() * 0.9
            self.resize(_SIZE.boundedTo(room))
            if room.height() < _SIZE.height():
                self.setWindowState(Qt.WindowState.WindowMaximized)
        if not splitter.restoreState(self.preferences.layout("splitter")):
            splitter.setSizes([_EDITOR_WIDTH, self.width() - _EDITOR_WIDTH])

    def _show_title(self) -> None:
        name = name_of(self.session).replace("[*]", "[*][*]")  # Qt's mark for unsaved changes.
        self.setWindowTitle(f"{name}[*] — Bandit Desktop")
        self.setWindowFilePath(str(self.session.path or ""))
        self.setWindowModified(self.session.is_modified)


def _stack(holder: QWidget, first: QWidget, *others: QWidget) -> None:
    layout = QVBoxLayout(holder)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    layout.addWidget(first, 1)
    for widget in others:
        layout.addWidget(widget)


def _first_tab_stop(part: QWidget) -> QWidget | None:
    widget = part.nextInFocusChain()
    while widget and widget is not part:
        takes_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        if takes_tab and widget.isVisible() and widget.isEnabled() and part.isAncestorOf(widget):
            return widget
        widget = widget.nextInFocusChain()
    return None


def _files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
