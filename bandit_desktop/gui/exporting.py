"""The Export menu, and the context menu of every figure and table in the window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QContextMenuEvent
from PySide6.QtWidgets import QMenu, QWidget

from ..figures.description import Figure, Page, Table
from .exporter import Exporter
from .plots import FigureWidget, TableWidget
from .session import Session

_PICTURES = ("png", "svg", "pdf")


class ExportMenu(QMenu):
    def __init__(self, window: QWidget, current_page: Callable[[], Page], session: Session) -> None:
        super().__init__("&Export", window)
        self.exporter = exporter = Exporter(window, session)
        self._window, self._current_page, self._session = window, current_page, session
        self._submenus: list[QMenu] = []

        _add(self, "&Copy figure", partial(self._with_figure, exporter.copy_figure), "Ctrl+Shift+C")
        _add(self, "&Save figure…", partial(self._with_figure, exporter.save), "Ctrl+E")
        everything = self.addMenu("Save &all figures of this view")
        for format in _PICTURES:
            _add(everything, f"As {format.upper()}…", partial(self._save_all, format))
        _add(everything, "Their numbers and the tables, as &CSV…", partial(self._save_all, "csv"))
        self.addSeparator()
        self._end_of_parts = self.addSeparator()
        _add(self, "Save &report…", exporter.save_report, "Ctrl+Shift+E")
        self.addSeparator()
        self._bare = _add(self, "&Leave out titles and captions", self._follow_bare)
        self._bare.setCheckable(True)

        self.aboutToShow.connect(self._list_parts)
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A request for a context menu rises to the window if no widget on the way has one."""
        if watched is not self._window or not isinstance(event, QContextMenuEvent):
            return False
        is_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        part = _shown_by(
            self._window.childAt(event.pos()) if is_mouse else self._window.focusWidget()
        )
        if part is None:
            return False
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._fill(menu, part)
        if isinstance(part, Figure):
            menu.addSeparator()
            menu.addAction(self._bare)
        menu.popup(event.globalPos())
        self.exporter.warm_up()
        return True

    def _fill(self, menu: QMenu, part: Figure | Table) -> None:
        exporter = self.exporter
        if isinstance(part, Figure):
            _add(menu, "&Copy image", partial(exporter.copy_figure, part))
            _add(menu, "&Save as PNG, SVG or PDF…", partial(exporter.save, part, _PICTURES))
            _add(menu, "Save the &numbers as CSV…", partial(exporter.save, part, ("csv",)))
        else:
            _add(menu, "Copy as &Markdown", partial(exporter.copy_table, part, "md"))
            _add(menu, "Copy as &LaTeX", partial(exporter.copy_table, part, "tex"))
            _add(menu, "&Save as CSV, Markdown or LaTeX…", partial(exporter.save, part))

    def _list_parts(self) -> None:
        for submenu in self._submenus:
            self.removeAction(submenu.menuAction())
            submenu.deleteLater()
        self._submenus.clear()
        page = self._page()
        parts: list[Figure | Table] = [*page.figures, *page.tables]
        for part in parts:
            title = self.fontMetrics().elidedText(part.title, Qt.TextElideMode.ElideRight, 360)
            self._submenus.append(QMenu(" ".join(title.replace("&", "&&").split()), self))
            self._fill(self._submenus[-1], part)
            self.insertMenu(self._end_of_parts, self._submenus[-1])
        self.exporter.warm_up()

    def _page(self) -> Page:
        """The view's page, with the series and axes that the reader has chosen on screen."""
        page = self._current_page()
        shown = {figure.key: figure for figure in self._figures_on_screen()}
        return Page(page.findings, [shown.get(f.key, f) for f in page.figures], page.tables)

    def _figures_on_screen(self) -> list[Figure]:
        widgets = self._window.findChildren(FigureWidget)
        return [figure for widget in widgets if widget.isVisible() and (figure := widget.shown)]

    def _with_figure(self, act: Callable[[Figure], None]) -> None:
        """Act on the figure that has the focus, or else on the view's first that is on screen."""
        if isinstance(focused := _shown_by(self._window.focusWidget()), Figure):
            act(focused)
        elif figures := self._page().figures:
            on_screen = {figure.key for figure in self._figures_on_screen()}
            act(min(figures, key=lambda figure: figure.key not in on_screen))
        else:
            self._say_nothing_shown()

    def _save_all(self, format: str) -> None:
        page = self._page()
        parts: list[Figure | Table] = [*page.figures, *(page.tables if format == "csv" else ())]
        if parts:
            self.exporter.save_all(parts, format)
        else:
            self._say_nothing_shown()

    def _say_nothing_shown(self) -> None:
        self._session.notify("This view has no figure to export yet.", topic="export")

    def _follow_bare(self) -> None:
        self.exporter.is_bare = self._bare.isChecked()


def _add(menu: QMenu, text: str, act: Callable[[], object], keys: str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(keys)
    action.triggered.connect(lambda: act())
    return action


def _shown_by(widget: QWidget | None) -> Figure | Table | None:
    while widget is not None:
        if isinstance(widget, FigureWidget):
            return widget.shown
        if isinstance(widget, TableWidget):
            return widget.table
        widget = widget.parentWidget()
    return None
