"""Loading a Python file of the user's own policies. This runs code, so only the user may ask."""

import contextlib
import threading
from pathlib import Path

from ..engine.children import Child, Interrupted
from ..engine.failures import SimulationError
from ..engine.lane import Blueprint, Lane
from ..engine.rehearsal import refuse_silent_mistakes
from ..model.bandits import Bandit
from ..model.experiment import Experiment
from ..model.policies import Policy
from ..model.policies.own import PolicySource
from ..model.problems import InvalidExperiment
from .disk import read_bytes, replacing
from .errors import FileError
from .examples import RESOURCES
from .experiments import decode

SAMPLE = RESOURCES / "my_policy.py"
_PATIENCE_SECONDS = 30


def write_sample_policy(path: Path) -> None:
    with replacing(path) as file:
        file.write(SAMPLE.read_bytes())


def load_policies(path: Path | str) -> list[type[Policy]]:
    """Register the policies in a file, in place of any loaded from an earlier version of it.

    The file is tried in a child process first, so one that hangs or crashes does no harm here.
    """
    source, child = PolicySource(decode(read_bytes(Path(path), 1), path)), Child(checks_bounds=True)
    timer = threading.Timer(_PATIENCE_SECONDS, child.close)
    timer.daemon = True
    timer.start()
    try:
        child.call(_try_out, source)
    except SimulationError as error:
        raise FileError(path, str(error)) from None
    except Interrupted:
        raise FileError(path, f"was still loading after {_PATIENCE_SECONDS} s") from None
    finally:
        timer.cancel()
        child.close()
    return source.execute()


def _try_out(source: PolicySource) -> None:
    for kind in source.execute():
        try:
            policy, goal = kind.example(), kind.goals[0].example()
        except InvalidExperiment as error:
            raise ValueError(f"each setting needs a valid default, but {error}") from None
        bandit = Bandit.kinds["linear" if kind.needs_context else "arms"].example()
        with contextlib.suppress(InvalidExperiment):  # It may be meant for other bandits.
            trial = Experiment(goal=goal, bandit=bandit, policies=(policy,))
            refuse_silent_mistakes(Lane(Blueprint(trial, 0, has_curves=False), range(1)))
