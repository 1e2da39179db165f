"""The example experiments that come with the program."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from ..model.experiment import Experiment
from .experiments import load_experiment

RESOURCES = Path(__file__).parents[1] / "resources"


@dataclass(frozen=True)
class Example:
    """A file in examples/NN-group/NN-name.toml. The numbers give the order of the menu."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.stem.partition("-")[2]

    @property
    def group(self) -> str:
        return self.path.parent.name.partition("-")[2].replace("-", " ").capitalize()

    @property
    def title(self) -> str:
        return str(tomllib.loads(self.path.read_text("utf-8"))["title"])

    def load(self) -> Experiment:
        return load_experiment(self.path)


def examples() -> list[Example]:
    """The first is the one that the window opens on."""
    return [Example(path) for path in sorted(RESOURCES.glob("examples/*/*.toml"))]
