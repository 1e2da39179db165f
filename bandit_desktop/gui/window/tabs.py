"""The views as tabs. Each is imported and built when it is first shown."""

import importlib
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from .. import views
from ..session import Session
from ..views.base import View

if TYPE_CHECKING:
    from ...figures.description import Page

# The module and class of each view, by its title.
VIEWS = {
    "Compare": ("compare", "CompareView"),
    "Watch": ("watch", "WatchView"),
    "Study": ("study", "StudyView"),
    "Feedback cost": ("cost", "CostView"),
    "Noise": ("noise", "NoiseView"),
    "Data": ("data", "DataView"),
}


def view_class(title: str) -> type[View]:
    module, name = VIEWS[title]
    found: type[View] = getattr(importlib.import_module(f".{module}", views.__name__), name)
    return found


class ViewTabs(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._views: dict[str, View] = {}
        self.setAccessibleName("Views")
        self.tabBar().setAccessibleName("Views")
        for title in VIEWS:
            self.addTab(QWidget(), title)
        self.currentChanged.connect(self.current_view)
        session.view_requested.connect(self.show_view)
        session.opened.connect(self._suit_experiment)

    def show_view(self, title: str) -> View:
        self.setCurrentIndex(list(VIEWS).index(title))
        return self.current_view()

    def current_view(self) -> View:
        title = self._title
        if title not in self._views:
            self._views[title] = view_class(title)(self._session)
            layout = QVBoxLayout(self.currentWidget())
            layout.setContentsMargins(0, 0, 0, 0)
            layout.addWidget(self._views[title])
            self._views[title].show()
        return self._views[title]

    def current_page(self) -> "Page":
        return self.current_view().page()

    def shutdown(self) -> None:
        for view in self._views.values():
            view.shutdown()

    @property
    def _title(self) -> str:
        return list(VIEWS)[self.currentIndex()]

    def _suit_experiment(self) -> None:
        if self._session.experiment.study:
            self.show_view("Study")
        elif self._title not in ("Compare", "Watch"):
            self.show_view("Compare")
