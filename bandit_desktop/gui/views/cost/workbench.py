"""A view of exact answers: a switch between benches, each with its own settings and page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox

from ....figures.cost.simulated import Sheet
from ....figures.description import Finding, Mark, Page, Rule
from ....model.problems import InvalidExperiment
from ....model.rounding import significant
from ... import theme
from ...background import Background
from ...forms.parts import column, row
from ...plots import FigureWidget, FindingsWidget, TableWidget
from ...session import Session
from ..base import View
from .controls import Controls
from .trials import TrialRunner

_PATIENCE_MS = 200  # Longer work is announced.


@dataclass(frozen=True)
class Bench:
    title: str
    work: Callable[[Any], Sheet]  # From its settings, in the background.
    make_controls: Callable[[], Controls]


class Workbench(View):
    def __init__(self, session: Session, benches: Sequence[Bench]) -> None:
        super().__init__(session)
        self._benches = benches
        self._built: dict[int, Controls] = {}
        self._sheet, self._page, self._is_drawn = Sheet(Page()), Page(), True
        self._background = Background(self)
        self._trials = TrialRunner(self)
        self._trials.changed.connect(self._redraw)
        self._trials.failed.connect(self._report_simulation)

        self.switch = theme.switch("Topic", (bench.title for bench in benches))
        self.switch.currentChanged.connect(self._open_bench)
        self.simulate = QCheckBox("Simulate")
        self.simulate.setChecked(True)
        self.simulate.setToolTip(theme.tip("Check the exact curves against runs of the simulator."))
        self.simulate.toggled.connect(self._restart_simulation)
        self._activity = theme.label(role="muted")
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._announce_work)
        self.headline = theme.label(role="heading", wrap=True)
        self.headline.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.findings, self.table, self.figure = FindingsWidget(), TableWidget(), FigureWidget()
        self.figure.rule_dragged.connect(self._drag_rule)
        self.figure.rule_dropped.connect(self._drop_rule)

        header = row(self.switch, None, self._activity, self.simulate, spacing=12)
        answers = column(self.headline, self.findings, self.table, self.figure, spacing=8)
        self._answers = answers
        answers.setStretchFactor(self.figure, 1)
        self._body = row(answers, spacing=20)
        self._body.setStretch(0, 1)
        self._column = column(header, self._body, spacing=12)
        self._column.setStretch(1, 1)
        self._column.setContentsMargins(16, 10, 16, 10)
        theme.styled(self, "paper").setLayout(self._column)

    @property
    def controls(self) -> Controls:
        return self._built[self.switch.currentIndex()]

    @property
    def is_settled(self) -> bool:
        return super().is_settled and not (self._background.is_busy or self._trials.is_busy)

    def page(self) -> Page:
        return self._page

    def refresh(self) -> None:
        if not self._built:  # Not sooner, so that the tab opens in two short steps.
            self._open_bench()
        if self._is_drawn:  # Only the session has changed.
            return
        self._is_drawn, sheet = True, self._sheet
        is_simulated = self.simulate.isChecked()
        self._page = page = sheet.with_results(self._trials.results) if is_simulated else sheet.page
        self._show_findings(page.findings)
        if page.tables:
            self.table.show_table(page.tables[0])
            # A table belongs with the sentences that it backs up, or else under the figure.
            if self._answers.indexOf(self.table) != (place := 2 if page.findings else 3):
                self._answers.removeWidget(self.table)
                self._answers.insertWidget(place, self.table)
        self.table.setVisible(bool(page.tables))
        self._activity.setText("Simulating…" if self._trials.is_busy else "")
        self.figure.show_figure(page.figures[0] if page.figures else None)
        self.simulate.setVisible(bool(sheet.trials))

    def _show_findings(self, findings: Sequence[Finding]) -> None:
        """The first that is no warning is the answer."""
        answer = next((finding for finding in findings if not finding.is_warning), None)
        self.headline.setText(answer.sentence if answer else "")
        self.headline.setVisible(answer is not None)
        self.findings.show_findings([finding for finding in findings if finding is not answer])
        self.findings.setVisible(bool(self.findings.findings))

    def shutdown(self) -> None:
        self._background.cancel()
        self._trials.shutdown()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._trials.resume()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._trials.pause()

    def _open_bench(self) -> None:
        index = self.switch.currentIndex()
        if index not in self._built:
            self._built[index] = controls = self._benches[index].make_controls()
            controls.changed.connect(self._work)
            if controls.is_beside:
                self._body.addWidget(controls)
            else:
                self._column.insertWidget(1, controls)
        for other, controls in self._built.items():
            controls.setVisible(other == index)
        self._background.cancel()
        self._work()

    def _work(self) -> None:
        work, settings = self._benches[self.switch.currentIndex()].work, self.controls.spec
        self._trials.begin(())
        self._background.newest(lambda: work(settings), self._take, self._report)
        self._patience.start()

    def _announce_work(self) -> None:
        if self._background.is_busy:
            self._activity.setText("Working…")

    def _take(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._restart_simulation()

    def _restart_simulation(self) -> None:
        is_wanted = self.simulate.isChecked() and not self._background.is_busy
        self._trials.begin(self._sheet.trials if is_wanted else ())
        if not self.isVisible():
            self._trials.pause()
        self._redraw()

    def _redraw(self) -> None:
        self._is_drawn = False
        self.request_refresh()

    def _drag_rule(self, handle: str, value: float) -> None:
        """Only the rule moves until it is dropped, so that the axes hold still."""
        self._trials.pause()
        figure = self._page.figures[0]
        panels = [
            replace(panel, marks=[_moved(mark, handle, value) for mark in panel.marks])
            for panel in figure.panels
        ]
        self.figure.show_figure(replace(figure, panels=panels))

    def _drop_rule(self, handle: str, value: float) -> None:
        self.controls.edit((handle,), (significant(value, 3),))

    def _report(self, error: Exception) -> None:
        if not isinstance(error, InvalidExperiment | ArithmeticError):
            raise error
        self._take(Sheet(Page([Finding(f"These settings cannot be worked out: {error}", True)])))

    def _report_simulation(self, cause: str) -> None:
        page = self._sheet.page
        warning = Finding(f"The simulation stopped: {cause}", True)
        self._take(Sheet(replace(page, findings=[*page.findings, warning])))


def _moved(mark: Mark, handle: str, value: float) -> Mark:
    return replace(mark, value=value) if isinstance(mark, Rule) and mark.handle == handle else mark
