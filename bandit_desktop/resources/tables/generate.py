"""Makes the synthetic tables beside this file, and the examples that are imported from them.

Run it from the project's root, with the development dependencies installed.
"""

import csv
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import openpyxl  # type: ignore[import-untyped]

from bandit_desktop.files.experiments import save_experiment
from bandit_desktop.files.tables import Layout, open_table, propose, read

TABLES = Path(__file__).parent
EXAMPLES = TABLES.parent / "examples" / "70-your-data"
rng = np.random.default_rng(5)


def write(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with (TABLES / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def headlines() -> None:
    rates = {"Plain": 0.031, "Question": 0.040, "How-to": 0.047, "List": 0.044, "Pun": 0.018}
    book = openpyxl.Workbook()
    book.properties.creator = "Bandit Desktop"
    book.active.append(["Synthetic clicks on five headlines"])
    book.active.append(["Headline", "Views", "Clicks"])
    for name, rate in rates.items():
        views = int(rng.integers(3800, 4200))
        book.active.append([name, views, int(rng.binomial(views, rate))])
    book.save(TABLES / "headlines.xlsx")


def recipes() -> None:
    appeal = {"Dal": 4.0, "Ramen": 3.95, "Paella": 3.8, "Tagine": 3.7, "Gnocchi": 3.4, "Aspic": 2.3}
    rows = []
    for name, mean in appeal.items():
        stars = rng.normal(mean, 1.2, rng.integers(120, 400)).round().clip(1, 5).astype(int)
        rows.append([name, *np.bincount(stars, minlength=6)[1:]])
    write("recipes.csv", ["recipe", "1 star", *(f"{n} stars" for n in range(2, 6))], rows)


def designs() -> None:
    means = {"Classic": 58, "Compact": 63, "Airy": 65, "Bold": 52}
    scores = rng.normal(list(means.values()), 19, (200, len(means))).round().clip(0, 100)
    cells = np.where(rng.random(scores.shape) < 0.2, "", scores.astype(int).astype(str))
    write("designs.csv", ["respondent", *means], ([f"r{n}", *r] for n, r in enumerate(cells, 1)))


def banners() -> None:
    names, devices = ["Sale", "New in", "Free delivery"], ["phone", "desktop"]
    rates = np.array([[0.35, 0.1, 0.15], [0.1, 0.15, 0.35]])
    device, banner = rng.integers(2, size=4500), rng.integers(3, size=4500)
    clicks = (rng.random(4500) < rates[device, banner]).astype(int)
    rows = zip(np.take(devices, device), np.take(names, banner), clicks, strict=True)
    write("banners.csv", ["device", "banner", "click"], rows)


def example(name: str, table: str, title: str, notes: str, given: Layout, runs: int) -> None:
    opened = open_table(TABLES / table)
    experiment = read(opened, propose(opened, given)).experiment
    notes = f"Synthetic data, imported from {table}. {notes}"
    save_experiment(experiment.replace(title=title, notes=notes, runs=runs), EXAMPLES / name)


if __name__ == "__main__":
    for make in (headlines, recipes, designs, banners):
        make()
    shutil.rmtree(EXAMPLES)
    EXAMPLES.mkdir()
    example(
        "10-click-counts.toml",
        "headlines.xlsx",
        "Clicks from an A/B test (synthetic)",
        "The Data tab shows what the clicks can and cannot tell. Here, see how many clicks an even "
        "split of the same traffic gives up.",
        Layout(),
        runs=200,
    )
    example(
        "20-star-ratings.toml",
        "recipes.csv",
        "Star ratings of recipes (synthetic)",
        "The Data tab says how many more ratings would settle which is best, as stars or as likes.",
        Layout(),
        runs=1000,
    )
    example(
        "30-slider-scores.toml",
        "designs.csv",
        "Scores out of 100 (synthetic)",
        "The Data tab shows what it would cost to ask for five stars or a like instead.",
        Layout(),
        runs=1000,
    )
    example(
        "40-replayed-log.toml",
        "banners.csv",
        "A log of clicks, replayed (synthetic)",
        "Phones and desktops like different banners, so a learner for each device earns the most.",
        Layout(replay=True, context=(0,)),
        runs=100,
    )
