"""A run as a reel of frames, each with everything that is shown of one moment."""

import time
from dataclasses import dataclass, replace

from ...engine.trace import History
from ...engine.watch import WatchedRun
from ...model.experiment import Experiment
from ..description import Figure, Finding, Page
from .arms import arms_figure
from .cast import Cast
from .context import context_figure
from .history import history_figures, marked_at
from .story import heading, outcome

_EAGER_SECONDS = 8.0  # A run is followed for this long unasked, and after that only on demand.
_IDLE_SLICE_SECONDS, _BUSY_SLICE_SECONDS = 0.2, 0.02  # Of following, before each frame.


@dataclass(frozen=True, eq=False)
class Frame:
    done: int
    reach: int  # The pulls that the run has been followed for.
    is_complete: bool  # The run ends there.
    is_growing: bool  # The next frame would reach further.
    heading: str
    why: str
    outcome: Finding
    arms: Figure
    context: Figure | None
    histories: dict[str, Figure]

    def page(self) -> Page:
        findings = [Finding(f"{self.heading}. {self.why}"), self.outcome]
        figures = [self.arms, self.context, *self.histories.values()]
        return Page([part for part in findings if part.sentence], list(filter(None, figures)))


class Reel:
    """Making one costs nothing, but `frame` may take seconds. `close` works from any thread."""

    def __init__(self, experiment: Experiment, policy: int, run: int) -> None:
        self.experiment, self.policy, self.run = experiment, policy, run
        self._watched = WatchedRun(experiment, policy, run)
        self._cast: Cast | None = None
        self._history: History | None = None
        self._histories: dict[str, Figure] = {}
        self._seconds = 0.0
        self._asked: int | None = None

    def frame(self, done: int) -> Frame:
        """The run after this many pulls, or as near to that as it has been followed."""
        cast = self._cast = self._cast or Cast(self.experiment, self.policy)
        if self._history is None or self._should_explore(self._history, done):
            started = time.perf_counter()
            is_idle = self._asked in (None, done)
            history = self._watched.explore(_IDLE_SLICE_SECONDS if is_idle else _BUSY_SLICE_SECONDS)
            if self._history:  # The first slice may have compiled.
                self._seconds += time.perf_counter() - started
            cast.choose_leads(history)
            self._history, self._histories = history, history_figures(cast, history)
        self._asked = done
        history = self._history
        moment = self._watched.moment(min(done, int(history.done[-1])))
        label = self.experiment.labels[self.policy]
        where, result = heading(cast, moment, history), outcome(cast, moment)
        # Exported figures leave the window behind, so each says what it is of.
        subject = f"{label}, run {self.run + 1:,} · {where}."
        arms, context = arms_figure(cast, moment), context_figure(cast, moment)
        story = " ".join(filter(None, [subject, moment.sentence, result.sentence, arms.caption]))
        return Frame(
            moment.done,
            int(history.done[-1]),
            history.is_complete,
            self._should_explore(history, done),
            where,
            moment.sentence,
            result,
            replace(arms, title=f"{arms.title}, as {label} sees them", caption=story),
            context and replace(context, caption=subject),
            {
                name: replace(marked_at(figure, moment.done), caption=subject)
                for name, figure in self._histories.items()
            },
        )

    def close(self) -> None:
        self._watched.close()

    def _should_explore(self, history: History, done: int) -> bool:
        is_wanted = self._seconds < _EAGER_SECONDS or done > 0.8 * history.done[-1]
        return bool(is_wanted and not history.is_complete)
