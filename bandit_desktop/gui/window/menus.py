"""The menu bar."""

from collections.abc import Callable
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from ...files.examples import examples
from .. import theme
from ..about import show_about
from .tabs import VIEWS

if TYPE_CHECKING:
    from .main import MainWindow

Key = QKeySequence.StandardKey
_THEMES: dict[theme.Mode, str] = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}


def add_menus(window: "MainWindow", export: QMenu) -> None:
    bar = window.menuBar()
    _fill_file(bar.addMenu("&File"), window, export)
    _fill_edit(bar.addMenu("&Edit"), window)
    _fill_run(bar.addMenu("&Run"), window)
    _fill_view(bar.addMenu("&View"), window)
    _fill_on_show(bar.addMenu("E&xamples"), partial(_fill_examples, window))
    about = _add(bar.addMenu("&Help"), "&About Bandit Desktop", partial(show_about, window))
    about.setMenuRole(QAction.MenuRole.AboutRole)


def _add(menu: QMenu, text: str, act: Callable[[], object], *keys: Key | str) -> QAction:
    action = menu.addAction(text)
    action.setMenuRole(QAction.MenuRole.NoRole)  # Or macOS would guess one from the text.
    bound = (QKeySequence.keyBindings(k) if isinstance(k, Key) else [QKeySequence(k)] for k in keys)
    action.setShortcuts([*dict.fromkeys(sequence for group in bound for sequence in group)])
    action.triggered.connect(lambda: act())
    return action


def _literal(text: str) -> str:
    return text.replace("&", "&&")


def _fill_on_show(menu: QMenu, fill: Callable[[QMenu], None]) -> None:
    menu.addAction("…")  # macOS hides an empty menu.
    menu.aboutToShow.connect(lambda: fill(menu))


def _fill_file(menu: QMenu, window: "MainWindow", export: QMenu) -> None:
    opener, saver = window.opener, window.saver
    _add(menu, "&New", opener.new, Key.New)
    _add(menu, "&Open…", opener.choose, Key.Open)
    _fill_on_show(menu.addMenu("Open &recent"), partial(_fill_recent, window))
    menu.addSeparator()
    _add(menu, "&Save", saver.save, Key.Save)
    _add(menu, "Save &as…", saver.save_as, Key.SaveAs, "Ctrl+Shift+S")
    _add(menu, "Save &with results…", saver.save_with_results, "Ctrl+Alt+S")
    menu.addSeparator()
    _add(menu, "&Import a table…", opener.import_table, "Ctrl+I")
    menu.addMenu(export)
    menu.addSeparator()
    _add(menu, "New policy &file…", window.policy_files.create)
    _add(menu, "&Load policy file…", window.policy_files.choose, "Ctrl+L")
    _add(menu, "Reload &policy file", window.policy_files.reload, "Ctrl+Shift+L")
    menu.addSeparator()
    leave = _add(menu, "&Quit", window.close, "Ctrl+Q", Key.Quit, Key.Close)
    leave.setMenuRole(QAction.MenuRole.QuitRole)


def _fill_recent(window: "MainWindow", menu: QMenu) -> None:
    menu.clear()
    paths = window.preferences.recent_files
    for path in paths:
        text = f"{path.name}  —  {path.parent}"
        _add(menu, _literal(text), partial(window.opener.open, path))
    menu.addSeparator()
    clear = _add(menu, "&Clear the list", window.preferences.clear_recent)
    clear.setEnabled(bool(paths))


def _fill_edit(menu: QMenu, window: "MainWindow") -> None:
    stack = window.session.document.undo_stack
    undo, redo = stack.createUndoAction(menu, "&Undo"), stack.createRedoAction(menu, "&Redo")
    undo.setShortcuts(Key.Undo)
    redo.setShortcuts(Key.Redo)
    menu.addActions([undo, redo])
    menu.addSeparator()
    # A field with the focus takes this key for itself.
    _add(menu, "&Paste a table…", window.opener.paste_table, Key.Paste)


def _fill_run(menu: QMenu, window: "MainWindow") -> None:
    bar = window.run_bar
    menu.addActions([bar.run, bar.pause, bar.stop])
    menu.addSeparator()
    menu.addActions([bar.more, bar.pin])


def _fill_view(menu: QMenu, window: "MainWindow") -> None:
    for number, title in enumerate(VIEWS, 1):
        _add(menu, title, partial(window.tabs.show_view, title), f"Ctrl+{number}")
    menu.addSeparator()
    _add(menu, "Go to the &next part", window.focus_next_part, "F6")
    panel = _add(menu, "&Experiment panel", window.toggle_editor, "F9")
    panel.setCheckable(True)
    menu.aboutToShow.connect(lambda: panel.setChecked(window.editor_panel.isVisible()))
    themes, group = menu.addMenu("&Theme"), QActionGroup(menu)
    for mode, text in _THEMES.items():
        action = group.addAction(_add(themes, text, partial(window.set_theme, mode)))
        action.setCheckable(True)
        action.setChecked(mode == theme.mode())


def _fill_examples(window: "MainWindow", menu: QMenu) -> None:
    if menu.actions()[0].menu():
        return
    menu.clear()
    for group, members in groupby(examples(), lambda example: example.group):
        submenu = menu.addMenu(_literal(group))
        for example in members:
            _add(submenu, _literal(example.title), partial(window.opener.open_example, example))
