"""The Compare tab: one figure at a time, over the ranking and what it means."""

import time
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QToolButton, QVBoxLayout, QWidget

from ...engine.results import Results
from ...engine.runner import Phase
from ...figures.compare import compare_page
from ...figures.compare.charts import charts
from ...figures.compare.contest import Contest
from ...figures.compare.findings import basis, findings
from ...figures.compare.table import ranking_table
from ...figures.description import Page
from .. import theme
from ..background import Background
from ..plots import FigureWidget, FindingsPane, TableWidget
from ..session import Session
from .base import View

_READING_SECONDS = 0.25  # Words and numbers that changed on every frame could not be read.
_WAITING = {
    Phase.COMPILING: "Compiling the policies. Each needs this only the first time it is used.",
    Phase.PAUSED: "Paused before the first results.",
}


class CompareView(View):
    title = "Compare"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._background = Background(self)
        self._asked: tuple[Results, Results | None, str, bool] | None = None
        self._words_rest_until = 0.0
        self.switch = theme.switch("Figure")
        self.switch.currentChanged.connect(self.request_refresh)
        self.status = theme.label(role="muted")
        self.pin = QToolButton()
        self.pin.setCheckable(True)
        self.pin.setIcon(theme.icon("pin-outline", "muted"))
        self.pin.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.pin.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.pin.setToolTip("Keep these results, to draw and rank them beside the next")
        self.pin.clicked.connect(self._toggle_pin)
        self.warnings = FindingsPane(most_lines=5)
        self.headline = theme.label(role="heading", wrap=True)
        self.plot = FigureWidget(titled=False)
        self.table = TableWidget()
        self.remarks = FindingsPane(most_lines=4)
        self.placeholder = theme.label(role="muted", wrap=True)
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._content = QWidget()
        self._veil = theme.styled(QWidget(), "veil")
        self._veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._arrange()
        session.opened.connect(self.plot.forget_zooms)

    def _arrange(self) -> None:
        header = QHBoxLayout()
        header.addWidget(self.switch)
        header.addStretch()
        header.addWidget(self.status)
        header.addSpacing(8)
        header.addWidget(self.pin)
        column = QVBoxLayout(self._content)
        column.setContentsMargins(0, 6, 0, 0)
        column.setSpacing(8)
        for widget in (self.warnings, self.headline, self.plot, self.table, self.remarks):
            column.addWidget(widget, stretch=widget is self.plot)
        layers = QGridLayout()
        for layer in (self._content, self._veil, self.placeholder):
            layers.addWidget(layer, 0, 0)
        layout = QVBoxLayout(theme.styled(self, "paper"))
        layout.setContentsMargins(16, 10, 16, 10)
        layout.addLayout(header)
        layout.addLayout(layers, 1)
        self._content.hide()

    def refresh(self) -> None:
        session, results = self.session, self.session.results
        self.pin.setChecked(session.pinned is not None)
        self.pin.setText("Unpin" if session.pinned else "Pin")
        self.pin.setEnabled(bool(results or session.pinned))
        self._veil.setVisible(session.is_stale)
        self._show_status()
        self._offer(list(charts(results.experiment if results else session.experiment)))
        if results is None:
            self._background.cancel()
            self._asked = None
            self._content.hide()
            self.placeholder.show()
            waiting = _WAITING.get(session.phase or Phase.STARTING, "Starting…")
            self.placeholder.setText(
                waiting if session.is_running else "Press Run to compare the policies."
            )
            return
        chart = self.switch.tabText(self.switch.currentIndex())
        if (wanted := (results, session.pinned, chart, self._is_live)) != self._asked:
            self._asked = wanted
            # Bounds and intervals are slow the first time, and with thousands of arms.
            self._background.newest(partial(_describe, results, session.pinned, chart), self._show)

    @property
    def _is_live(self) -> bool:
        return self.session.is_running and self.session.phase == Phase.RUNNING

    def _offer(self, names: list[str]) -> None:
        """Keep to the chosen figure if the new ones include it."""
        present = [self.switch.tabText(index) for index in range(self.switch.count())]
        if names == present:
            return
        chosen = self.switch.tabText(self.switch.currentIndex())
        while self.switch.count():
            self.switch.removeTab(0)
        for name in names:
            self.switch.addTab(name)
        self.switch.setCurrentIndex(names.index(chosen) if chosen in names else 0)

    def _show_status(self) -> None:
        session, results = self.session, self.session.results
        text = basis(results) if results else ""
        is_partial = bool(results and results.is_partial and not session.is_running)
        if session.is_stale:
            text = "Out of date" if session.is_running else "Out of date: press Run"
        elif is_partial:
            text = f"Partial: {text}"
        self.status.setText(text[:1].upper() + text[1:])
        theme.styled(self.status, "warning" if session.is_stale or is_partial else "muted")

    def _show(self, page: Page) -> None:
        self.plot.show_figure(page.figures[0])
        is_live = self._is_live and self._content.isVisible()
        if is_live and time.monotonic() < self._words_rest_until:
            return
        self._words_rest_until = time.monotonic() + _READING_SECONDS
        headline, *remarks = [each for each in page.findings if not each.is_warning]
        # While a run rewrites it, it may grow but not shrink, or the plot would jump about.
        self.headline.setMinimumHeight(self.headline.height() if is_live else 0)
        self.headline.setText(headline.sentence)
        self.warnings.show_findings([each for each in page.findings if each.is_warning])
        self.remarks.show_findings(remarks)
        self.table.show_table(page.tables[0])
        self.placeholder.hide()
        self._content.show()

    def _toggle_pin(self) -> None:
        if self.session.pinned:
            self.session.unpin()
        else:
            self.session.pin()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.table.limit_rows(max(3, self.height() // 120))

    @property
    def is_settled(self) -> bool:
        return super().is_settled and not self._background.is_busy

    def page(self) -> Page:
        """Every figure, with the series and axes that the reader has chosen."""
        if self.session.results is None:
            return Page()
        page = compare_page(self.session.results, self.session.pinned)
        return replace(page, figures=[self.plot.as_chosen(figure) for figure in page.figures])


def _describe(results: Results, pinned: Results | None, chart: str) -> Page:
    contest = Contest(results, pinned)
    figure = charts(results.experiment)[chart](contest)
    return Page(findings(contest), [figure], [ranking_table(contest)])
