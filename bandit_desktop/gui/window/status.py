"""The state of the run, in a few words."""

from ...engine.results import Results
from ...engine.runner import Phase
from .. import effort
from ..session import Session


def status_text(session: Session) -> str:
    return " · ".join(filter(None, _parts(session)))


def share_done(session: Session) -> float:
    if simulation := session.simulation:
        wanted = session.experiment if session.is_running_current else simulation.experiment
        return simulation.share_done * simulation.experiment.runs / wanted.runs
    if session.results is None or session.is_stale:
        return 0.0
    parts = session.results.summaries
    done = sum(part.runs for part in parts if part and part.cut_at is None)
    return done / (len(parts) * session.experiment.runs)


def _parts(session: Session) -> list[str]:
    results, simulation = session.results, session.simulation
    if session.is_running and session.phase == Phase.COMPILING:
        return ["Compiling", "a policy’s first use takes a few seconds"]
    if simulation and session.phase in (Phase.RUNNING, Phase.PAUSED):
        doing = "Paused" if session.phase == Phase.PAUSED else "Running"
        if not session.is_running_current:
            return [f"{doing}, as it was before your edit", _time_left(session)]
        so_far = _count(results) if results and session.is_unfinished else ""
        return [doing, so_far, _time_left(session)]
    if session.is_running:
        return ["Starting"]
    if session.phase == Phase.FAILED:
        return ["Failed"]
    if results is None or session.is_stale:
        takes = effort.duration_text(session.expected_seconds)
        slow = session.expected_seconds > effort.QUICK_SECONDS
        return [
            "Results are out of date" if results else "No results yet",
            f"Run may take {takes}" if slow else "press Run",
        ]
    if results.is_partial:
        return ["Stopped" if session.phase == Phase.STOPPED else "", "Partial", _count(results)]
    return ["Finished", _count(results)]


def _count(results: Results) -> str:
    summary, wanted = results.summary, results.experiment.runs
    if summary.cut_at is not None:
        return f"{summary.cut_at:,} pulls into the first run"
    done = min(part.runs if part else 0 for part in results.summaries)
    runs = f"{wanted:,} run{'s' * (wanted != 1)}"
    return f"{done:,} of {runs}" if results.is_partial else runs


def _time_left(session: Session) -> str:
    simulation = session.simulation
    if not (simulation and simulation.seconds_in_all and simulation.share_done):
        return ""
    share = share_done(session)
    left = simulation.seconds_in_all * simulation.share_done / share * (1 - share)
    return f"{effort.duration_text(left)} left" if left > 2 else ""
