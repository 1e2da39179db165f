"""A run in a terminal: progress on stderr, checkpoints, and a clean Ctrl-C."""

import hashlib
import signal
from contextlib import suppress
from pathlib import Path

import platformdirs
import typer
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from ..engine.failures import SimulationError
from ..engine.kernels import cache_folder
from ..engine.results import Results
from ..engine.runner import Phase, Runner
from ..files.checkpoints import Checkpointer
from ..files.errors import FileError, blamed_on
from ..files.results import SUFFIX, load_results
from ..model.experiment import Experiment
from ..model.policies.absent import why_absent
from ..model.policies.own import sources_of

INTERRUPTED = 130
_DOING = {Phase.COMPILING: "Compiling (first use only)", Phase.STARTING: "Starting"}


class CommandLineRun:
    def __init__(self, file: Path, experiment: Experiment, earlier: Results | None) -> None:
        self._file, self._experiment, self._earlier = file, experiment, earlier
        # Any change to the settings or the code names another checkpoint.
        code = [sources_of(policy) for policy in experiment.policies], cache_folder().name
        name = hashlib.sha256(repr((experiment.to_data(), code)).encode()).hexdigest()[:24]
        folder = platformdirs.user_state_path("bandit-desktop", False) / "checkpoints"
        self._checkpointer = Checkpointer(folder / f"{name}{SUFFIX}")
        self._has_warned = False

    def run(self, threads: int | None, ladder: bool) -> Results:
        """Run to the end, or until Ctrl-C, after which the results are partial."""
        earlier = self._earlier
        if earlier and earlier.experiment == self._experiment and not earlier.is_partial:
            return earlier
        if reason := next(filter(None, map(why_absent, self._experiment.policies)), ""):
            advice = "give it with --policy, exactly as it was when it made these results"
            raise FileError(self._file, f"{reason}; {advice}")
        runner = Runner(self._experiment, threads, earlier=self._start(), ladder=ladder)
        signals = signal.SIGINT, signal.SIGTERM
        handlers = [signal.signal(number, lambda *_: runner.stop()) for number in signals]
        try:
            self._follow(runner)
        finally:
            runner.stop()
            for number, handler in zip(signals, handlers, strict=True):
                signal.signal(number, handler)
        if isinstance(runner.error, SimulationError):
            raise FileError(self._file, str(runner.error))
        if runner.error:
            with blamed_on(self._file, "run"):
                raise runner.error
        results = runner.results()
        if results.is_partial:
            is_kept = self._keep(results)
            advice = " Give the same command to continue." if is_kept else ""
            typer.echo(f"Stopped, so the results are partial.{advice}", err=True)
        return results

    def forget(self) -> None:
        """Call once the results have been delivered."""
        with suppress(OSError):
            self._checkpointer.path.unlink()

    def _start(self) -> Results | None:
        with suppress(FileError):
            checkpoint = load_results(self._checkpointer.path)
            if checkpoint.continue_into(self._experiment):
                typer.echo("Continuing from where this run was interrupted.", err=True)
                return checkpoint
        if self._earlier and not self._earlier.continue_into(self._experiment):
            cause = (
                "fewer runs are asked for"
                if self._earlier.is_replayable
                else "another version made them"
            )
            typer.echo(f"Starting afresh: the results cannot be continued, as {cause}.", err=True)
            return None
        return self._earlier

    def _follow(self, runner: Runner) -> None:
        console = Console(stderr=True)
        columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
        with Progress(
            *columns,
            TimeRemainingColumn(),
            console=console,
            transient=console.is_terminal,
            redirect_stdout=False,
        ) as bar:
            task = bar.add_task("Starting", total=1)
            while not runner.wait(0.1):
                doing = _DOING.get(runner.phase, "Running")
                bar.update(task, description=doing, completed=runner.share_done)
                if self._checkpointer.is_due:
                    self._keep(runner.results())
            bar.update(task, description=runner.phase.capitalize(), completed=runner.share_done)

    def _keep(self, results: Results) -> bool:
        """A checkpoint that cannot be written is no reason to end the run."""
        if not any(results.settled):
            return False
        try:
            with suppress(OSError):  # Saving then names the cause.
                self._checkpointer.path.parent.mkdir(parents=True, exist_ok=True)
            self._checkpointer.save(results)
        except FileError as error:
            if not self._has_warned:
                typer.echo(f"No checkpoints are being kept. {error}", err=True)
            self._has_warned = True
            return False
        return True
