"""Proposes what a table's columns mean, from their names and a sample. In doubt, it asks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

import numpy as np

from ...figures.intervals import listing
from ..errors import FileError
from . import words
from .layout import Layout, Question, Shape
from .profiles import Profile, profiles
from .table import Table

_SHAPE_OPTIONS = "--arm with --reward, --level COLUMN=VALUE, --successes with --trials, or --wide"


def propose(table: Table, given: Layout) -> Layout:
    """Complete a layout. Raises a Question, which names the choices, if the table leaves doubt."""
    if len(table.names) < 2:
        cause = "has one column; a table needs commas, semicolons or tabs between two or more"
        raise FileError(table.source, cause)
    if not table.sample:
        raise FileError(table.source, "has no data below its header")
    return _Proposal(table, given).completed()


class _Proposal:
    def __init__(self, table: Table, given: Layout) -> None:
        self.table, self.layout, self.columns = table, given, profiles(table)

    def completed(self) -> Layout:
        shape = self.layout.shape or (Shape.EVENTS if self.layout.replay else self._shape())
        self.layout = replace(self.layout, shape=shape)
        if shape is Shape.WIDE:
            self._settle_wide()
        else:
            self._settle_arm()
            settle = {Shape.EVENTS: self._settle_events, Shape.LEVELS: self._settle_levels}
            settle.get(shape, self._settle_trials)()
        return self.layout

    def _ask(self, cause: str, options: str, choices: Sequence[Profile] = ()) -> NoReturn:
        if names := [self.table.names[choice.column] for choice in choices]:
            cause += f" It could be {listing(names, 'or', 8)}."
        raise Question(self.table.source, cause, options, self.layout)

    def _choose(self, field: str, question: str, *tiers: Sequence[Profile]) -> None:
        """Take the one column in the first tier that has any."""
        if getattr(self.layout, field) is None:
            choices = next(filter(None, tiers), ())
            if len(choices) != 1:
                self._ask(question, f"--{field} COLUMN", choices)
            self.layout = replace(self.layout, **{field: choices[0].column})  # type: ignore[arg-type]

    @property
    def _free(self) -> list[Profile]:
        given = self.layout
        taken = {given.arm, given.reward, given.successes, given.trials, given.count}
        taken |= {*given.levels, *given.context}
        return [c for c in self.columns if c.filled and c.column not in taken]

    @property
    def _measures(self) -> list[Profile]:
        return [c for c in self._free if c.is_numeric and not c.is_bookkeeping]

    @property
    def _trials(self) -> list[Profile]:
        return [c for c in self._numbers_called(words.TRIALS) if not c.is_called(words.BOOKKEEPING)]

    def _called(self, *roles: re.Pattern[str]) -> list[Profile]:
        return [column for column in self._free if column.is_called(*roles)]

    def _numbers_called(self, *roles: re.Pattern[str]) -> list[Profile]:
        return [column for column in self._called(*roles) if column.is_numeric]

    def _shape(self) -> Shape:
        measures, arm = self._measures, self.layout.arm
        named = self._called(words.ARM) or self._called(words.ITEM)
        named = named if arm is None else [self.columns[arm]]
        labels = [column for column in self._free if not column.is_numeric]
        by_person = not named and any(c.is_called(words.BOOKKEEPING) for c in self._free)
        # Columns that are simply numbered may as well be items that people rated.
        levels = [self.columns[column].word for column in self._levels()]
        if levels and (((named or labels) and not by_person) or not levels[0].isdigit()):
            return Shape.LEVELS
        successes = self._numbers_called(words.SUCCESSES, words.RATE)
        groups = [c for c in labels if c.repeats and not c.is_bookkeeping]
        has_events = any(column.repeats for column in named)
        are_clicks = (has_events or groups) and all(c.is_binary for c in successes)
        if successes and self._trials and not are_clicks:
            return Shape.TRIALS
        if has_events or len(measures) < 2 or (groups and self._numbers_called(words.REWARD)):
            return Shape.EVENTS
        if self._parts_of_a_total() and (named or labels):
            return Shape.LEVELS
        if named and self._numbers_called(words.REWARD) and self._called(words.COUNT):
            return Shape.EVENTS
        are_alike = len({column.is_binary for column in measures if column.distinct > 1}) < 2
        may_be_counts = labels and not by_person and all(c.is_whole for c in measures)
        may_be_counts = may_be_counts and max(c.numbers.max() for c in measures) > 10
        has_roles = self._numbers_called(words.REWARD, words.TRIALS, words.PROPENSITY)
        names_people = all(column.word == "name" for column in named) and arm is None
        if not (names_people and are_alike) or groups or may_be_counts or has_roles:
            self._ask("Is a row an event, is a row an arm, or is a column an arm?", _SHAPE_OPTIONS)
        return Shape.WIDE

    def _settle_wide(self) -> None:
        # An empty column with a name is kept, so that it is reported as an arm with no ratings.
        found = [
            c.column
            for c in self.columns
            if (c.is_numeric or not c.filled) and not c.is_bookkeeping
            if c.word or (c.filled and not self.table.header)
        ]
        self.layout = replace(self.layout, arms=self.layout.arms or tuple(found))
        if len(self.layout.arms) < 2:
            self._ask("Which columns are the arms? Two or more are needed.", "--column for each")

    def _settle_arm(self) -> None:
        free, items = self._free, self._called(words.ITEM)
        labels = [c for c in free if not c.is_numeric and not c.is_bookkeeping and c.distinct > 1]
        if self.layout.shape is Shape.EVENTS:
            ids = [c for c in free if c.is_whole and c.repeats and not c.is_called(words.REWARD)]
            tiers = [
                [c for c in items if c.repeats],
                [c for c in labels if c.repeats],
                items,
                labels,
                ids,
            ]
        else:
            # Any column that tells the rows apart gives the same arms, so there is no need to ask.
            unique = [c for c in (*items, *labels, *free[:1]) if c.distinct == len(c.cells)]
            tiers = [[c for c in items if c.word.endswith("id")], items, unique[:1], labels]
            if len(items) > 1 and all(item in unique for item in items):
                tiers[1] = items[:1]
        self._choose("arm", "Which column names the arm?", self._called(words.ARM), *tiers)

    def _settle_events(self) -> None:
        others = [c for c in self._measures if not c.is_called(words.PROPENSITY, words.COUNT)]
        is_proposed, named = self.layout.reward is None, self._numbers_called(words.REWARD)
        first = [column for column in named if column.word == "reward"]
        question = "Which column holds the reward?"
        self._choose("reward", question, first, named, others, self._called(words.REWARD))
        if is_proposed and self.layout.count is None and not self.layout.replay:
            self._settle_count()
        layout = self.layout
        self._check_apart(layout.arm, layout.reward, layout.count, *layout.context)
        if layout.replay and layout.count is not None:
            raise FileError(self.table.source, "a replay needs a row for each event, not counts")

    def _settle_count(self) -> None:
        """A table of frequencies has one row for each arm and rating."""
        counts = [c for c in self._measures if c.is_called(words.COUNT) and c.is_whole]
        if not counts:
            return
        arms, rewards = (self.columns[c or 0] for c in (self.layout.arm, self.layout.reward))
        if not arms.repeats:
            cause = "A mean and a count do not tell how ratings vary. Are there counts per rating?"
            self._ask(cause, _SHAPE_OPTIONS)
        if len(counts) > 1 or len(set(zip(arms.cells, rewards.cells, strict=True))) < arms.filled:
            options = "--count COLUMN, or --reward COLUMN alone for one event a row"
            self._ask("Does a column count how many events a row stands for?", options, counts)
        self.layout = replace(self.layout, count=counts[0].column)

    def _settle_levels(self) -> None:
        self.layout = replace(self.layout, levels=self.layout.levels or self._levels())
        if len(self.layout.levels) < 2:
            parts = self._parts_of_a_total() or [c for c in self._measures if c.is_whole]
            names = listing([self.table.names[part.column] for part in parts], most=11)
            cause = "Which rating does each column count? Two or more are needed"
            self._ask(
                f"{cause}, from {names}." if names else f"{cause}.", "--level COLUMN=VALUE for each"
            )
        self._check_apart(self.layout.arm, *self.layout.levels)

    def _settle_trials(self) -> None:
        successes, rates = (self._numbers_called(role) for role in (words.SUCCESSES, words.RATE))
        question = "Which column counts the successes?"
        self._choose("successes", question, successes, rates, self._measures)
        self._choose("trials", "Which column counts the trials?", self._trials, self._measures)
        self._check_apart(self.layout.arm, self.layout.successes, self.layout.trials)

    def _check_apart(self, *columns: int | None) -> None:
        for column in columns:
            if column is not None and columns.count(column) > 1:
                self._ask(f"The column {self.table.names[column]} has two roles.", "each just one")

    def _levels(self) -> dict[int, float]:
        """By the columns' names, or by a total and a mean that other columns give."""
        named = words.levels_named([column.word for column in self.columns])
        found = [self.columns[column] for column in named]
        if named and all(c.is_whole or not c.filled or not c.word.isdigit() for c in found):
            return named
        if not (parts := self._parts_of_a_total()):
            return {}
        counts = np.column_stack([part.values for part in parts])
        for mean in (c for c in self._measures if not c.is_whole):
            rows = np.isfinite(counts.sum(axis=1) + mean.values) & (counts.sum(axis=1) > 0)
            shares = counts[rows] / counts[rows].sum(axis=1, keepdims=True)
            levels = [float(round(x)) for x in np.linalg.lstsq(shares, mean.values[rows])[0]]
            fits = len(shares) > len(parts) and np.allclose(
                shares @ levels, mean.values[rows], 0, 0.006
            )
            if fits and len(set(levels)) == len(parts):
                return {p.column: level for p, level in zip(parts, levels, strict=True)}
        return {}

    def _parts_of_a_total(self) -> list[Profile]:
        """Neighbouring columns of counts that add up to another."""
        whole = [column for column in self._free if column.is_whole]
        for total in (c for c in whole if c.is_called(words.TRIALS, words.COUNT)):
            others = [column for column in whole[:30] if column is not total]
            for start in range(len(others)):
                sums = np.cumsum([column.values for column in others[start:]], axis=0)
                agree = (sums == total.values).mean(axis=1) > 0.7
                if agree[1:].any():
                    return others[start : start + 2 + int(agree[1:].argmax())]
        return []
