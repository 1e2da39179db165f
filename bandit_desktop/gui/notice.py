"""A message for the user that does not interrupt them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Level = Literal["info", "warning", "error"]


class Offer(NamedTuple):
    """A button beside a message."""

    label: str
    action: Callable[[], object]


@dataclass(frozen=True, eq=False)
class Notice:
    text: str
    level: Level = "info"
    offers: tuple[Offer, ...] = ()
    topic: str = ""  # A notice replaces the last one on its topic. With no text, it only clears.
