"""The arm with the highest score, when scores change one at a time."""

import math
from typing import NamedTuple

import numpy as np

from .compiling import Floats, Ints, cell, compiled, int_cell, rarely
from .random import Random


class Leader(NamedTuple):
    """A knockout tournament, which is consulted only when the holder's lead is in doubt.

    Node i is the match of nodes 2i and 2i + 1, and the second half of the nodes are the arms.
    """

    tops: Floats  # The best score under each node, when it was last consulted.
    ties: Ints  # How many arms share it.
    is_changed: Ints  # Since then, by arm.
    changed: Ints  # Lists those arms,
    changes: Ints  # and counts them.
    holder: Ints
    rivals_reach: Floats  # No other arm scores more than this.

    @classmethod
    def level(cls, arms: int, score: float = 0.0) -> "Leader":
        """Among arms that all start with this score."""
        ties = tree_of_counts(arms)
        tops = np.where(ties > 0, score, -math.inf)
        flags, listed = np.zeros((2, arms + 1), np.int64)
        return cls(tops, ties, flags, listed, int_cell(), int_cell(), cell(math.inf))

    def among(self, scores: Floats, rng: Random) -> int:
        arm: int = self.holder[0]
        if rarely(scores[arm] <= self.rivals_reach[0]):
            _replay(self, arm, scores[arm])
            for place in range(self.changes[0]):
                self.is_changed[self.changed[place]] = False
                _replay(self, self.changed[place], scores[self.changed[place]])
            self.changes[0] = 0
            arm = self.holder[0] = _winner(self, rng)
        return arm

    def notice(self, arm: int, score: float) -> None:
        if arm != self.holder[0]:
            self.changed[self.changes[0]] = arm
            self.changes[0] += 1 - self.is_changed[arm]
            self.is_changed[arm] = True
            if score > self.rivals_reach[0]:
                self.rivals_reach[0] = score


def tree_of_counts(arms: int) -> Ints:
    """How many arms lie under each node of the smallest full binary tree that holds them."""
    levels = [(np.arange(1 << (arms - 1).bit_length()) < arms).astype(np.int64)]
    while len(levels[-1]) > 1:
        levels.append(levels[-1][::2] + levels[-1][1::2])
    return np.concatenate([[0], *reversed(levels)])


@compiled
def _replay(leader: Leader, arm: int, top: float) -> None:
    """Play again the matches on an arm's way to the final."""
    node, ties = len(leader.tops) // 2 + arm, 1
    leader.tops[node] = top
    while node > 1:
        other = leader.tops[node ^ 1]
        ties = ties * (top >= other) + leader.ties[node ^ 1] * (other >= top)
        top = other if other > top else top
        node >>= 1
        leader.tops[node], leader.ties[node] = top, ties


@compiled
def _winner(leader: Leader, rng: Random) -> int:
    """Any of the tied best, each as likely. Its best opponent on the way is the runner-up."""
    top, leaves, runner_up = leader.tops[1], len(leader.tops) // 2, -math.inf
    node, skip = 1, rng.below(leader.ties[1])
    while node < leaves:
        on_left = leader.ties[2 * node] * (leader.tops[2 * node] == top)
        right = skip >= on_left
        skip -= on_left * right
        node = 2 * node + right
        runner_up = leader.tops[node ^ 1] if leader.tops[node ^ 1] > runner_up else runner_up
    leader.rivals_reach[0] = runner_up
    return node - leaves
