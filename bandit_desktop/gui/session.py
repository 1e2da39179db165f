"""The open experiment, its results, and the running of it."""

import dataclasses
import math
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from ..engine.results import Results
from ..engine.runner import Phase, Runner
from ..model.experiment import Experiment
from ..model.policies.absent import why_absent, with_loaded_policies
from . import effort
from .document import Document
from .notice import Level, Notice, Offer
from .simulation import Simulation

FRAME_SECONDS = 1 / 36
_RERUN_DELAY_MS = 80  # Edits that come closer together than this, as in a drag, cause one run.
_INVALID, _RUNNING, _REPLACED = "invalid", "running", "replaced"  # Topics of notices.


class Session(QObject):
    """`results` is None until there are numbers, and may be of an earlier experiment (`is_stale`),
    so they are drawn with `results.experiment`. It is a new object only when something changed.
    """

    changed = Signal()  # The experiment, the results, the pin, the phase or what is saved.
    ticked = Signal()  # Each frame of a run, for progress.
    opened = Signal()  # Another experiment has taken the place of the last.
    notified = Signal(object)  # A Notice.
    typing_ended = Signal()  # What is being typed in a field must be read now.
    problems_pointed_at = Signal()  # The forms should show their first error.
    view_requested = Signal(str)  # Emit a view's title to bring it to the front.
    policy_file_requested = Signal()  # Emit to have the user choose a policy file to load.

    def __init__(self, experiment: Experiment, runner: Runner | None = None) -> None:
        """`runner` is one that was started on this experiment while the window was loading."""
        super().__init__()
        self.document = Document(experiment, self)
        self.path: Path | None = None
        self.results: Results | None = None
        self.pinned: Results | None = None
        self.is_stale = False
        self.simulation: Simulation | None = None  # While it runs or is paused.
        self.phase: Phase | None = None  # Of the last simulation, until an edit makes it moot.
        self._simulates_current = False
        self._will_replace = False  # The results stay safe until the simulation has its own.
        self._followed = experiment
        self._saved: Experiment | None = experiment
        self._unsaved_seconds = 0.0  # Of simulating, that no file holds.
        self._pace = effort.TYPICAL_PACE
        self._ending: list[Runner] = []
        self._frames = QTimer(self, interval=round(1000 * FRAME_SECONDS))
        self._frames.setTimerType(Qt.TimerType.PreciseTimer)
        self._frames.timeout.connect(self._poll)
        self._rerun = QTimer(self, singleShot=True, interval=_RERUN_DELAY_MS)
        self._rerun.timeout.connect(self._start)
        self.document.changed.connect(self._follow_edit)
        if runner:
            self._follow(runner)

    @property
    def experiment(self) -> Experiment:
        return self.document.experiment

    @property
    def is_running(self) -> bool:
        """Paused or about to start, too."""
        return self.simulation is not None or self._rerun.isActive()

    @property
    def is_running_current(self) -> bool:
        """Whether what runs is the experiment as it stands, and not one from before an edit."""
        return self._simulates_current or self._rerun.isActive()

    @property
    def is_unfinished(self) -> bool:
        """Whether the results are of this experiment, and lack some of its runs."""
        return bool(self.results and not self.is_stale and self.results.is_partial)

    @property
    def is_modified(self) -> bool:
        return self.experiment != self._saved or bool(self.document.problems)

    @property
    def has_costly_results(self) -> bool:
        """Results that took long and are not saved, which are never dropped without a word."""
        return self.results is not None and self._unsaved_seconds > effort.QUICK_SECONDS

    @property
    def expected_seconds(self) -> float:
        """Roughly what pressing Run would take."""
        left = 1.0
        if self.results and self.is_unfinished:
            left -= self.results.summary.runs / self.experiment.runs
        return left * self._pace * effort.size(self.experiment)

    def notify(self, text: str, level: Level = "info", *offers: Offer, topic: str = "") -> None:
        self.notified.emit(Notice(text, level, offers, topic))

    def finish_typing(self) -> None:
        """A shortcut takes no focus, so a field would not know by itself that typing is over."""
        self.typing_ended.emit()

    def is_valid_for(self, doing: str) -> bool:
        """Whether the forms are free of errors. If they are not, the user is shown the first."""
        self.finish_typing()
        if problems := self.document.problems:
            self.notify(f"Correct this before {doing}. {problems[0]}", "warning", topic=_INVALID)
            self.problems_pointed_at.emit()
        return not problems

    def open(
        self,
        experiment: Experiment,
        results: Results | None = None,
        path: Path | None = None,
        *,
        is_saved: bool = True,
    ) -> None:
        """Take up another experiment, with no way back. The pin stays, to compare across files."""
        self._abandon()
        self._followed, self._saved = experiment, experiment if is_saved else None
        self._unsaved_seconds = 0 if is_saved or results is None else math.inf
        self._pace, self.phase, self.path = effort.TYPICAL_PACE, None, path
        self.results, self.is_stale = _seen_from(experiment, results)
        for topic in (_RUNNING, _REPLACED):
            self.notify("", topic=topic)
        self.document.reset(experiment)
        self.opened.emit()

    def mark_saved(self, experiment: Experiment, path: Path) -> None:
        self._saved, self.path = experiment, path
        self.changed.emit()

    def mark_results_saved(self) -> None:
        self._unsaved_seconds = 0
        self.changed.emit()

    def adopt_loaded_policies(self) -> None:
        """Put each policy that is now loaded in place of its stand-in, and keep the results."""
        if self.results:
            experiment = with_loaded_policies(self.results.experiment)
            self.results = dataclasses.replace(self.results, experiment=experiment)
        self._saved = self._saved and with_loaded_policies(self._saved)
        if not self.document.problems:
            self._followed = with_loaded_policies(self.experiment)
            self.results, self.is_stale = _seen_from(self._followed, self.results)
            self.document.replace(self._followed, "Load policy")
        self.notify("", topic=_RUNNING)

    def run(self) -> None:
        """Resume or continue if that is possible, and otherwise start afresh."""
        if not self.is_valid_for("running"):
            return
        if self.simulation and self._simulates_current and not self.simulation.is_stopping:
            self.resume()
        elif self.results and self.is_unfinished and not self.results.is_replayable:
            self.notify(
                f"These results were made by version {self.results.version}, which drew other "
                "random numbers, so they cannot be continued.",
                "warning",
                Offer("Run afresh", self._start),
                topic=_RUNNING,
            )
        else:
            self._start()

    def run_if_quick(self) -> None:
        """For an experiment that has just been opened."""
        if self.expected_seconds <= effort.OPENING_SECONDS:
            self._start()

    def pause(self) -> None:
        if self._rerun.isActive():
            self._start()
        if self.simulation:
            self.simulation.runner.pause()
            self._poll()

    def resume(self) -> None:
        if self.simulation:
            self.simulation.runner.resume()
            self._poll()

    def stop(self) -> None:
        self._rerun.stop()
        if self.simulation:
            self.simulation.stop()
        self.changed.emit()

    def pin(self) -> None:
        """Keep the results to compare with the next."""
        self.pinned = self.results
        self.changed.emit()

    def unpin(self) -> None:
        self.pinned = None
        self.changed.emit()

    def shutdown(self) -> None:
        self._abandon()
        for runner in self._ending:
            runner.wait(2)

    def _follow_edit(self) -> None:
        before, self._followed = self._followed, self.experiment
        if not self.document.problems:
            self.notify("", topic=_INVALID)
        if before is not self.experiment:
            self.results, self.is_stale = _seen_from(self.experiment, self.results)
            if before.runs != self.experiment.runs or not before.draws_like(self.experiment):
                self._follow_new_numbers()
        self.changed.emit()

    def _follow_new_numbers(self) -> None:
        experiment = self.experiment
        if simulation := self.simulation:
            is_alike = simulation.experiment.draws_like(experiment)
            self._simulates_current = is_alike and simulation.experiment.runs <= experiment.runs
            is_long = simulation.seconds > effort.QUICK_SECONDS
            if self._simulates_current or (is_long and not is_alike):
                return
        if self.is_stale and self.has_costly_results:
            return
        was_under_way = self.is_running and self.phase != Phase.PAUSED
        self._abandon()
        self.phase = None
        can_continue = self.results and self.is_unfinished and self.results.is_replayable
        is_wanted = can_continue or self.is_stale or self.results is None
        if is_wanted and (was_under_way or self.expected_seconds <= effort.QUICK_SECONDS):
            self._rerun.start()

    def _start(self) -> None:
        self._rerun.stop()
        if reason := next(filter(None, map(why_absent, self.experiment.policies)), ""):
            offer = Offer("Load policy file…", self.policy_file_requested.emit)
            self.notify(f"This cannot be run yet: {reason}.", "warning", offer, topic=_RUNNING)
            self.changed.emit()
            return
        self.notify("", topic=_RUNNING)
        self._abandon()
        results = self.results
        earlier = results if self.is_unfinished else None
        self._will_replace = False
        if results and not (earlier and earlier.continue_into(self.experiment)):
            earlier = results.carried_into(self.experiment) if self.is_stale else None
            keeps_sweep = earlier and {*results.summaries[1:]} <= {*earlier.summaries}
            self._will_replace = not keeps_sweep
        elif not results:
            self._unsaved_seconds = 0
        self._follow(Runner(self.experiment, earlier=earlier, ladder=True, live=True))

    def _set_results_aside(self) -> None:
        results, seconds = self.results, self._unsaved_seconds

        def bring_back() -> None:
            assert results
            self._abandon()
            self._set_results_aside()
            self._followed, self.phase = results.experiment, None
            self.results, self.is_stale, self._unsaved_seconds = results, False, seconds
            self.document.replace(results.experiment, "Bring back results")
            self.changed.emit()

        if self.has_costly_results:
            text = "The results that this replaces took long to make, and were not saved."
            self.notify(text, "warning", Offer("Bring them back", bring_back), topic=_REPLACED)
        self._unsaved_seconds, self._will_replace = 0, False

    def _follow(self, runner: Runner) -> None:
        self.simulation, self._simulates_current = Simulation(runner), True
        self.phase = self.simulation.phase
        self._frames.start()
        self.changed.emit()

    def _abandon(self) -> None:
        self._rerun.stop()
        self._frames.stop()
        if self.simulation:
            runner = self.simulation.runner
            runner.stop()
            self._ending = [other for other in self._ending if not other.wait(0)] + [runner]
            self.simulation, self._simulates_current, self.phase = None, False, Phase.STOPPED

    def _poll(self) -> None:
        simulation = self.simulation
        assert simulation
        phase, seconds = simulation.phase, simulation.seconds
        if fresh := simulation.poll():
            if self._will_replace:
                self._set_results_aside()
            if self._simulates_current and fresh.experiment is not self.experiment:
                fresh = dataclasses.replace(fresh, experiment=self.experiment)
            self.results, self.is_stale = fresh, not self._simulates_current
        self._unsaved_seconds += simulation.seconds - seconds
        if in_all := simulation.seconds_in_all:
            self._pace = in_all / effort.size(simulation.experiment)
        goes_on = self._simulates_current and not simulation.is_stopping
        if simulation.has_ended:
            self._abandon()
        self.phase = simulation.phase
        if self.phase == Phase.FAILED:
            self.notify(simulation.failure, "error", topic=_RUNNING)
        elif self.phase == Phase.FINISHED and goes_on and self.is_unfinished:
            self._start()  # Runs were added on the way.
        self.ticked.emit()
        if fresh or phase != self.phase:
            self.changed.emit()


def _seen_from(experiment: Experiment, results: Results | None) -> tuple[Results | None, bool]:
    """The results, in this experiment's words if they hold for it, and whether they are stale."""
    if results is None or not results.has_numbers:
        return None, False
    if results.experiment is experiment:
        return results, False
    too_many = any(part and part.runs > experiment.runs for part in results.summaries)
    if too_many or not experiment.draws_like(results.experiment):
        return results, True
    return dataclasses.replace(results, experiment=experiment), False
