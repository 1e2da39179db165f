"""One run, pull by pull."""

from functools import cached_property

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QSizePolicy, QStackedWidget, QWidget

from ....engine.results import Results
from ....figures.description import Page
from ....figures.watch import Frame
from ....model.experiment import Experiment
from ....model.policies import Uniform
from ....model.policies.absent import why_absent
from ... import theme
from ...forms import Choice, NumberField
from ...forms.help import HelpDialog
from ...forms.parts import GAP, Note, caption, column, row, tool
from ...notice import Offer
from ...plots import FigureWidget
from ...session import Session
from ..base import View
from .interlude import Interlude
from .projector import Projector
from .transport import Transport

_FIRST_POSITION = 30  # Far enough in for there to be something to see.


class WatchView(View):
    title = "Watch"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._policy = 0
        self._shown: Frame | None = None
        self._history_name = ""
        self.projector, self.transport = Projector(self), Transport(_FIRST_POSITION)
        self.policy = Choice()
        self.policy.menu.setAccessibleName("Policy")
        self.policy.menu.setMinimumContentsLength(20)
        self.help = tool("help-circle-outline", "How this policy chooses", self._explain)
        self.run = NumberField(1, whole=True, least=1)
        self.run.setAccessibleName("Run")
        self.run.setFixedWidth(76)
        self.previous_run = tool("chevron-left", "Previous run", lambda: self._turn_run(-1))
        self.next_run = tool("chevron-right", "Next run", lambda: self._turn_run(1))
        self.runs, self.heading = theme.label(role="muted"), theme.label(role="heading")
        self.why, self.outcome = Note("title"), Note("muted")
        self.arms, self.history = FigureWidget(compact=True), FigureWidget(compact=True)
        self.context = FigureWidget(compact=True, titled=True)
        self.histories, self.history_title = theme.switch("History"), caption("")
        self.interlude = Interlude()
        self._lay_out()
        self.policy.edited.connect(self._choose_policy)
        self.histories.currentChanged.connect(self._choose_history)
        self.history.rule_dragged.connect(lambda _, at: self.transport.step_to(round(at)))
        self.transport.moved.connect(lambda: self.projector.seek(self.transport.position))
        for signal in (self.run.changed, self.projector.changed):
            signal.connect(self.request_refresh)
        session.opened.connect(self._start_afresh)

    def _lay_out(self) -> None:
        story = theme.styled(QWidget(), "notice")
        story.setLayout(words := column(self.why, self.outcome, spacing=2))
        words.setContentsMargins(12, 4, 12, 4)
        words.insertStretch(0)
        words.addStretch()
        for label in (self.why, self.outcome):
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        # Room for two lines, or the figures would jump as sentences grow and shrink.
        self.why.ensurePolished()
        story.setMinimumHeight(3 * self.why.fontMetrics().height() + 10)
        self.heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.heading.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        titled = row(self.histories, self.history_title, spacing=2 * GAP)
        below = row(column(titled, self.history, spacing=4), self.context)
        stage = column(story, self.arms, below, self.transport)
        for box, index, stretch in ((below, 0, 4), (below, 1, 5), (stage, 1, 1), (stage, 2, 1)):
            box.setStretch(index, stretch)
        self._stage, self._pages = QWidget(), QStackedWidget()
        self._stage.setLayout(stage)
        self._pages.addWidget(self.interlude)
        self._pages.addWidget(self._stage)
        top = row(self.policy, self.help, theme.label("   Run", "muted"), self.previous_run)
        for widget in (self.run, self.next_run, self.runs):
            top.addWidget(widget)
        top.addWidget(self.heading, 1)
        self.setLayout(whole := column(top, self._pages))
        whole.setContentsMargins(16, 10, 16, GAP)
        theme.styled(self, "paper")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def _experiment(self) -> Experiment:
        return self._results.experiment if self._results else self.session.experiment

    @property
    def _results(self) -> Results | None:
        """One run is cheap, so an edit shows here even while Compare awaits Run."""
        return None if self.session.is_stale else self.session.results

    @cached_property
    def help_dialog(self) -> HelpDialog:
        return HelpDialog(self)

    def refresh(self) -> None:
        session, projector, experiment = self.session, self.projector, self._experiment
        self._offer(experiment)
        label = experiment.labels[self._policy]
        if absence := why_absent(experiment.policies[self._policy]):
            projector.unload()
            offer = Offer("Load policy file…", session.policy_file_requested.emit)
            self._say(f"This run cannot be shown yet: {absence}.", offer)
        elif (results := self._results) and not results.is_replayable:
            projector.unload()
            self._say(
                f"These results were made by version {results.version}, which drew other "
                "random numbers, so their runs cannot be shown.",
                Offer("Run afresh", session.run),
            )
        else:
            projector.load(experiment, self._policy, self.run.value - 1)
            if projector.failure:
                self._say(f"{label} {projector.failure}", Offer("Try again", self._retry), "error")
            elif projector.is_slow:
                text = (
                    f"Getting {label} ready…\nIts first use compiles it, which takes a few seconds."
                )
                text = f"Waiting for {label}…" if projector.frame else text
                self._say(text, Offer("Stop", projector.stop))
            elif projector.frame:
                self._show(projector.frame)
            projector.seek(self.transport.position)

    def page(self) -> Page:
        return self._shown.page() if self._shown else Page()

    @property
    def is_settled(self) -> bool:
        return super().is_settled and not self.projector.is_busy

    def shutdown(self) -> None:
        self.transport.pause()
        self.projector.unload()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self.transport.answer(event)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if QApplication.mouseButtons():  # Someone going through the tabs by key keeps the focus.
            self.setFocus()

    def _offer(self, experiment: Experiment) -> None:
        self._policy = min(self._policy, len(experiment.policies) - 1)
        self.policy.offer([(label, index) for index, label in enumerate(experiment.labels)])
        self.policy.display(self._policy)
        self.run.most = experiment.runs
        if self.run.value > experiment.runs:
            self.run.set_value(experiment.runs)
        self.runs.setText(f"of {experiment.runs:,}")

    def _say(self, text: str, offer: Offer, role: theme.Role = "muted") -> None:
        self._shown = None
        self.transport.pause()
        self.heading.clear()
        self.interlude.say(text, offer, role)
        self._pages.setCurrentWidget(self.interlude)

    def _explain(self) -> None:
        policies = self._experiment.policies
        policy = policies[min(self._policy, len(policies) - 1)]
        self.help_dialog.explain(type(policy), policy)

    def _retry(self) -> None:
        self.projector.unload()
        self.request_refresh()

    def _show(self, frame: Frame) -> None:
        names = list(frame.histories)
        if self._shown is None or list(self._shown.histories) != names:
            with QSignalBlocker(self.histories):
                while self.histories.count():
                    self.histories.removeTab(0)
                for name in names:
                    self.histories.addTab(name)
                if self._history_name in names:
                    self.histories.setCurrentIndex(names.index(self._history_name))
        if frame is not self._shown:
            self._shown = frame
            self.heading.setText(frame.heading)
            self.why.say([frame.why])
            theme.styled(self.outcome, "error" if frame.outcome.is_warning else "")
            self.outcome.say([frame.outcome.sentence or " "])
            self.arms.show_figure(frame.arms)
            self.context.show_figure(frame.context)
            self.context.setVisible(frame.context is not None)
            self._show_history()
            self.transport.set_reach(frame.reach, frame.is_complete)
            self._pages.setCurrentWidget(self._stage)

    def _show_history(self) -> None:
        if self._shown:
            name = self.histories.tabText(self.histories.currentIndex())
            self.history.show_figure(figure := self._shown.histories[name])
            self.history_title.setText("" if self._shown.context else figure.title)

    def _choose_history(self, index: int) -> None:
        self._history_name = self.histories.tabText(index)
        self._show_history()

    def _choose_policy(self, _: object, policy: int) -> None:
        self._policy = policy
        self.request_refresh()

    def _turn_run(self, step: int) -> None:
        self.run.set_value((self.run.value - 1 + step) % int(self.run.most) + 1)
        self.request_refresh()

    def _start_afresh(self) -> None:
        policies = enumerate(self.session.experiment.policies)
        # The uniform baseline is often listed first, and has nothing to show.
        self._policy = next((at for at, policy in policies if not isinstance(policy, Uniform)), 0)
        self._history_name, self._shown = "", None
        self.run.set_value(1)
        self.transport.pause()
        self.transport.position = _FIRST_POSITION
