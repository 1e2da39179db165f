import numpy as np
import pytest

from bandit_desktop.figures.description import (
    Area,
    Axis,
    Band,
    Bars,
    Cell,
    Column,
    Figure,
    HeatMap,
    Label,
    Line,
    Panel,
    Points,
    Regions,
    Rule,
    Table,
)


@pytest.fixture
def names():
    """Each is markup or a formula to some program."""
    return ["<b>", "$x$", "50%_a", "a|b", "_x", "=1+1", r"$\nosuch$", "[a]*&#{~^}", "ε ≥ 10⁻³"]


@pytest.fixture
def named_figure(names):
    lines = [Line([0, 1], [0, n + 1], name=name, colour=n) for n, name in enumerate(names)]
    return Figure("named", "Title $a$", [Panel(Axis("$t$"), Axis("<i>"), lines)], caption="$c$")


@pytest.fixture
def named_table(names):
    rows = [
        [Cell(name, colour=n, strong=n == 0), Cell(f"−{n}.3 ± 0.1", -n - 1 / 3)]
        for n, name in enumerate(names)
    ]
    columns = [Column("Policy <u>"), Column("Regret, 95%", numeric=True)]
    return Table("ranking", "Ranking #1", columns, rows, caption="Within 5% & so on.")


@pytest.fixture
def every_mark():
    x = np.arange(1.0, 7)
    grid = np.array([[0, 1, 2], [2, -1, 0]])
    curves = [
        Band(x, 0 * x, 2 / x**2, name="curve", colour=0),
        Line(x, 1 / x**2, name="curve", colour=0, marked=True),
        Line(x, 1 / x, name="steps", colour=1, stepped=True, faint=True),
        Points([2, 4], [0.1, 0], low=[0.05, 0], high=[0.2, 0.01], name="points", colour=2),
        Rule("y", 0.5, text="half"),
        Label(5, 0.1, "words"),
    ]
    bars = [
        Bars([0, 1], [3, 5], name="bars", horizontal=True),
        Points([2, 4], [0, 1], low=[1, 3], high=[3, 6], horizontal=True, colour="ink", hollow=True),
        Rule("x", 5.5, text="limit"),
    ]
    layers = [
        Area(x, 0 * x, x / 10, name="lower", colour=0),
        Area(x, x / 10, np.ones(len(x)), name="upper", colour=1),
    ]
    heat = HeatMap(
        [0, 1, 2], [10, 20], np.where(grid < 0, np.nan, 10.0**grid), scale=Axis("Heat", log=True)
    )
    tiny = Line(x, -300 * x, name="tiny", colour=3)
    panels = [
        Panel(Axis("Pulls"), Axis("Error", log=True), curves, title="curves"),
        Panel(Axis("Count"), Axis("Arm", categories=["first", "second"]), bars, title="bars"),
        Panel(Axis("Pulls"), Axis("Share", percent=True), layers, title="stack"),
        Panel(Axis("c", categories="abc"), Axis("d"), [heat], title="heat"),
        Panel(Axis("u"), Axis("v"), [Regions([0, 1, 2], [0, 1], grid, names="PQR")], title="map"),
        Panel(Axis("n", log=True), Axis("Error", exponents=True), [tiny], title="tiny"),
    ]
    return Figure("all", "Every mark", panels, caption="A caption of many words. " * 9, columns=2)
