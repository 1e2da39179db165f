"""Sweeps of settings, and comparisons of feedback."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QPushButton, QScrollArea, QStackedLayout, QWidget

from ....engine.results import Results
from ....figures.description import Page
from ....figures.measures import TITLES
from ....figures.study import study_page
from ....figures.study.scores import Scores, judged_by
from ....figures.study.winners import Winner, winners
from ....model.studies import Sweep
from ... import theme
from ...background import Background
from ...draft import below, part_at
from ...forms import Choice
from ...forms.parts import GAP, Fold, column, row, tool
from ...session import Session
from ..base import View
from .confirming import Confirmer
from .editor import StudyEditor
from .invitation import Invitation
from .sheet import Sheet

_EDITOR_WIDTH = 250


class StudyView(View):
    title = "Study"
    self_test_example = "tuning-epsilon"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._policy: int | None = None  # Until the user chooses, the one that does best.
        self._winner: Winner | None = None
        self._asked: object = None
        self._background, self.confirmer = Background(self), Confirmer(self)
        self.invitation, self.editor = Invitation(session), StudyEditor(session.document)
        self.editor.follow(session.document, ("study",))
        self.unfold = Fold("Edit the study")
        self.measure, self.policy = Choice(), Choice()
        for choice, name, letters in ((self.measure, "Judged by", 11), (self.policy, "Policy", 17)):
            choice.menu.setAccessibleName(name)
            choice.menu.setToolTip(name)
            choice.menu.setMinimumContentsLength(letters)
        self.adopt = theme.styled(QPushButton("Adopt the best"), "primary")
        self.remove = tool("close", "Remove the study", self._remove, "Remove")
        self.sheet, self._veil = Sheet(), theme.styled(QWidget(), "veil")
        self._veil.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.message = theme.label(role="muted", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._lay_out()
        self.measure.edited.connect(lambda _, measure: self._judge_by(measure))
        self.policy.edited.connect(lambda _, policy: self._feature(policy))
        self.adopt.clicked.connect(self._adopt)
        self.invitation.sweep.clicked.connect(lambda: self.unfold.setChecked(True))
        self.confirmer.changed.connect(self.request_refresh)
        session.opened.connect(lambda: self._feature(None))

    def _lay_out(self) -> None:
        side = QScrollArea(widgetResizable=True)
        side.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        side.setFixedWidth(_EDITOR_WIDTH)
        side.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        side.setWidget(holder := theme.styled(QWidget(), "paper"))
        holder.setLayout(form := column(self.editor))
        form.addStretch()
        form.setContentsMargins(0, 0, 2 * GAP, 0)
        side.hide()
        self.unfold.toggled.connect(side.setVisible)
        layers = QGridLayout()
        for layer in (self.sheet, self._veil, self.message):
            layers.addWidget(layer, 0, 0)
        top = row(self.unfold, self.remove, None, self.measure, self.policy, self.adopt)
        body = row(side, layers)
        body.setStretch(1, 1)
        self._study_part = QWidget()
        self._study_part.setLayout(whole := column(top, body, spacing=2 * GAP))
        whole.setStretch(1, 1)
        whole.setContentsMargins(16, 10, 16, 10)
        self._pages = QStackedLayout(theme.styled(self, "paper"))
        self._pages.addWidget(self.invitation)
        self._pages.addWidget(self._study_part)

    def refresh(self) -> None:
        document, results = self.session.document, self._results
        has_study = part_at(document.draft, ("study",)) is not None
        self._pages.setCurrentWidget(self._study_part if has_study else self.invitation)
        self.confirmer.follow(results)
        if not has_study:
            self.invitation.catch_up()
        if below(document.problems, ("study",)):
            self.unfold.setChecked(True)
        is_sweep = bool(results and isinstance(results.experiment.study, Sweep))
        self.measure.setVisible(is_sweep)
        self.adopt.setVisible(is_sweep)
        self._veil.setVisible(self.session.is_stale)
        self.message.setText(
            "Running…" if self.session.is_running else "Press Run to see the study."
        )
        if results:
            self._follow(results, is_sweep)
        else:
            self._asked = None
            self.policy.hide()
            self._background.cancel()
            self._show(Page())

    def page(self) -> Page:
        return self.sheet.page()

    @property
    def is_settled(self) -> bool:
        helpers = self._background, self.confirmer, self.invitation.background
        return super().is_settled and not any(helper.is_busy for helper in helpers)

    def shutdown(self) -> None:
        self.confirmer.stop()

    @property
    def _results(self) -> Results | None:
        """Results of this kind of study. While they are out of date, they are better than none."""
        results, study = self.session.results, self.session.experiment.study
        return (
            results if results and study and type(results.experiment.study) is type(study) else None
        )

    def _follow(self, results: Results, is_sweep: bool) -> None:
        experiment, labels = results.experiment, results.labels
        best = winners(Scores.of(results)) if is_sweep else []
        offered = [winner.policy for winner in best] or list(range(len(labels)))
        policy = next((index for index in offered if index == self._policy), offered[0])
        self.measure.offer([(TITLES[name], name) for name in experiment.measures])
        self.measure.display(judged_by(experiment))
        self.measure.setEnabled(not self.session.is_stale)
        self.policy.offer([(labels[index], index) for index in sorted(offered)])
        self.policy.setVisible(len(offered) > 1)
        self.policy.display(policy)
        self._offer_winner(results, next((w for w in best if w.policy == policy), None))
        if not (results.is_partial or self.session.is_running):
            self.confirmer.confirm(sorted(best, key=lambda winner: winner.policy != policy))
        if self.confirmer.failure:
            self.session.notify(self.confirmer.failure, "error", topic="fresh runs")
        fresh = self.confirmer.fresh
        if (asked := (results, policy, len(fresh))) != self._asked:
            self._asked = asked
            self._background.newest(
                lambda: study_page(results, policy=policy, fresh=fresh), self._show
            )

    def _offer_winner(self, results: Results, winner: Winner | None) -> None:
        """Out of date, a winner's paths might lead to other settings."""
        self._winner = None if self.session.is_stale else winner
        changes, draft = winner.changes(results) if winner else {}, self.session.document.draft
        is_adopted = bool(changes) and all(part_at(draft, p) == v for p, v in changes.items())
        self.adopt.setText("Adopted" if is_adopted else "Adopt the best")
        self.adopt.setEnabled(self._winner is not None and not is_adopted)

    def _show(self, page: Page) -> None:
        self.sheet.show_page(page)
        self.sheet.setVisible(bool(page.figures))
        self.message.setVisible(not page.figures)

    def _feature(self, policy: int | None) -> None:
        self._policy = policy
        self.request_refresh()

    def _judge_by(self, measure: str) -> None:
        is_usual = measure == self.session.experiment.measures[0]
        self.session.document.edit(("study", "measure"), None if is_usual else measure)

    def _adopt(self) -> None:
        if self._winner and (results := self._results) and not self.session.is_stale:
            self.session.document.edit_all(self._winner.changes(results), "Adopt the best setting")
            self.session.run()  # The sweep's own points are kept, so this is quick.

    def _remove(self) -> None:
        self.session.document.edit(("study",), None, "Remove the study")
