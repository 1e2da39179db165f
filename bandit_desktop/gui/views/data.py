"""The Data tab: what imported ratings say about the arms, and how many more are needed."""

from functools import partial
from itertools import takewhile

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QPushButton, QStackedLayout, QVBoxLayout, QWidget

from ...figures.data import CHOICE, arms_page, data_page, plan_page
from ...figures.description import Finding, Page
from ...figures.intervals import RISK
from ...model.bandits import Bandit
from ...model.rounding import significant
from ...theory.evidence import Evidence, evidence_of
from .. import theme
from ..background import Background
from ..forms import NumberField
from ..forms.parts import row
from ..plots import FigureWidget, FindingsPane, TableWidget
from ..session import Session
from .base import View

Asked = tuple[float | None, float]  # The smallest difference, if one is chosen, and the error.

_SHAPES = (
    "Import a CSV file or a workbook, drop one on this window, or paste cells from a spreadsheet. "
    "It may have a row for each event, a row of counts for each arm, or a column for each arm."
)


class DataView(View):
    title = "Data"
    self_test_example = "star-ratings"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._background = Background(self)
        self._bandit: Bandit | None = None
        self._evidence: Evidence | None = None
        self._unit = 1  # The field's number for a difference of 1.
        self.warning = FindingsPane(most_lines=4)
        self.headline = theme.label(role="heading", wrap=True)
        self.switch = theme.switch("Show the arms as", ["Figure", "Table"])
        self.basis = theme.label(role="muted", wrap=True)
        self.plot, self.arms = FigureWidget(titled=False), TableWidget(most_rows=100)
        self.difference = _field("Smallest difference worth detecting", 1, least=1e-30, most=1e30)
        self.error = _field("Chance of error", 100 * RISK, least=0.001, most=49)
        self._units = theme.label()
        self.answer, self.needs = FindingsPane(most_lines=6), TableWidget()
        self.choice, self.upsets = theme.label(role="heading", wrap=True), FindingsPane()
        self.import_button = theme.styled(QPushButton("Import a table…"), "primary")
        self.paste_button = QPushButton("Paste")
        self._waiting = theme.label("Weighing the evidence…", "muted")
        self._waiting.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._invitation, self._content = self._arrange_invitation(), self._arrange_content()
        self._pages = QStackedLayout(theme.styled(self, "paper"))
        for page in (self._waiting, self._invitation, self._content):
            self._pages.addWidget(page)
        self.difference.changed.connect(self._plan)
        self.error.changed.connect(self._plan)
        self.import_button.clicked.connect(lambda: self._import(None))
        self.paste_button.clicked.connect(lambda: self._import(QApplication.clipboard().text()))

    def _arrange_invitation(self) -> QWidget:
        page = QWidget()
        box = QVBoxLayout(page)
        box.setSpacing(12)
        box.addStretch(2)
        for label in (
            theme.label("Bring your own data", "title"),
            theme.label(_SHAPES, "muted", wrap=True),
        ):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            label.setFixedWidth(440)
            box.addLayout(row(None, label, None))
        box.addLayout(row(None, self.import_button, self.paste_button, None))
        box.addStretch(3)
        return page

    def _arrange_content(self) -> QWidget:
        page, shown = QWidget(), QStackedLayout()
        box = QVBoxLayout(page)
        box.setContentsMargins(16, 12, 16, 10)
        box.setSpacing(8)
        box.addWidget(self.warning)
        box.addWidget(self.headline)
        top = row(self.switch, self.basis, spacing=12)
        top.setStretch(1, 1)
        box.addLayout(top)
        box.addLayout(shown, 1)
        shown.addWidget(self.plot)
        shown.addWidget(self.arms)
        self.switch.currentChanged.connect(shown.setCurrentIndex)
        box.addSpacing(6)
        box.addWidget(theme.label("How many more ratings?", "heading"))
        asks = [theme.label(field.accessibleName()) for field in (self.difference, self.error)]
        fields = row(
            asks[0], self.difference, self._units, asks[1], self.error, theme.label("%"), None
        )
        fields.insertSpacing(3, 18)
        box.addLayout(fields)
        for part in (self.answer, self.choice, self.upsets, self.needs):
            box.addWidget(part)
        return page

    def refresh(self) -> None:
        if (bandit := self.session.experiment.bandit) is not self._bandit:
            self._bandit = bandit
            self._pages.setCurrentWidget(self._waiting)
            self._background.cancel()
            self._background.run(partial(_weigh, bandit), self._show_arms)

    def _show_arms(self, found: tuple[Evidence, Page] | None) -> None:
        if found is None:
            self._evidence = None
            self._pages.setCurrentWidget(self._invitation)
            return
        earlier, (evidence, page) = self._evidence, found
        self._evidence, self._unit = evidence, 100 if evidence.are_shares else 1
        if not earlier or earlier.usual_difference != evidence.usual_difference:
            self.difference.set_value(significant(self._unit * evidence.usual_difference, 6))
        self._units.setText("percentage points" if evidence.are_shares else "")
        verdict, basis = page.findings
        self.warning.show_findings([verdict] * verdict.is_warning)
        self.headline.setText(verdict.sentence)
        self.headline.setVisible(not verdict.is_warning)
        self.basis.setText(basis.sentence)
        self.plot.show_figure(page.figures[0])
        self.arms.show_table(page.tables[0])
        self._show_plan(Page([Finding("Working it out…")]))
        self._pages.setCurrentWidget(self._content)
        self._plan()

    @property
    def question(self) -> Asked:
        """What the reader has asked about the open experiment's data."""
        if self._evidence and self._bandit is self.session.experiment.bandit:
            return self._asked
        return None, RISK

    @property
    def _asked(self) -> tuple[float, float]:
        return self.difference.value / self._unit, self.error.value / 100

    def _plan(self) -> None:
        if self._evidence:
            self._background.newest(
                partial(plan_page, self._evidence, *self._asked), self._show_plan
            )

    def _show_plan(self, page: Page) -> None:
        answer = list(takewhile(lambda f: not f.sentence.startswith(CHOICE), page.findings))
        rest = page.findings[len(answer) :]
        self.answer.show_findings(answer)
        self.choice.setText(rest[0].sentence if rest else "")
        self.choice.setVisible(bool(rest))
        self.upsets.show_findings(rest[1:])
        # With one way of rating, the sentence says it all.
        table = next((table for table in page.tables if len(table.rows) > 1), None)
        self.needs.show_table(table)
        self.needs.setVisible(table is not None)

    def _import(self, text: str | None) -> None:
        from ..importing import import_table

        import_table(self, self.session, text=text)

    @property
    def is_settled(self) -> bool:
        return super().is_settled and not self._background.is_busy

    def page(self) -> Page:
        return data_page(self.session.experiment, *self.question)


def question_in(window: QWidget) -> Asked:
    """What has been asked on the window's Data tab, so that other answers can agree with it."""
    view = window.findChild(DataView)
    return view.question if view else (None, RISK)


def _field(name: str, value: float, least: float, most: float) -> NumberField:
    field = NumberField(value, least=least, most=most)
    field.setAccessibleName(name)
    field.setFixedWidth(72)
    return field


def _weigh(bandit: Bandit) -> tuple[Evidence, Page] | None:
    evidence = evidence_of(bandit)
    return (evidence, arms_page(evidence)) if evidence else None
