"""The kinds of bandit. Importing a family is what registers it, in the order that menus show."""

from .base import Bandit
from .stationary import Arms, OneBest, RandomArms, ResponseCurve

# isort: split
from .contextual import Linear, Logistic, Rings, State, States
from .drifting import AbruptChanges, Phase, RandomWalk
from .replay import Replay

__all__ = [
    "AbruptChanges",
    "Arms",
    "Bandit",
    "Linear",
    "Logistic",
    "OneBest",
    "Phase",
    "RandomArms",
    "RandomWalk",
    "Replay",
    "ResponseCurve",
    "Rings",
    "State",
    "States",
]
