"""Times the exact answers, and the figures that follow a slider: python benchmarks/theory.py"""

import statistics
import time
from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from bandit_desktop.figures.cost.standard import Range, half_pi_ratings, same_ratings
from bandit_desktop.gui import theme
from bandit_desktop.gui.session import Session
from bandit_desktop.gui.views.cost import CostView
from bandit_desktop.model.experiment import Experiment
from bandit_desktop.theory import sign
from bandit_desktop.theory.planner import Question, plan

SLIDING_SECONDS = 3


def milliseconds(work: Callable[[], object]) -> float:
    """The median of several calls, after one that loads what it needs."""
    times = []
    for _ in range(10):
        started = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - started))
    return statistics.median(times[1:])


def standard_figures() -> None:
    same_ratings(Range())
    half_pi_ratings(Range(most=999))


def billion_signs() -> None:
    for answer in (sign.log_continuous_error, sign.log_discrete_error, sign.n_eff):
        answer(1e-4, 10**9)


def frames_a_second(view: CostView, bench: int) -> float:
    """How many new figures are drawn while a slider moves without rest."""
    view.switch.setCurrentIndex(bench)
    slider, figures, loop = view.controls.sliders["gaps"], set(), QEventLoop()
    start, began = slider.value(), time.perf_counter()

    def slide() -> None:
        figures.add(view.figure.figure)
        slider.setValue(start + abs(round(120 * (time.perf_counter() - began)) % 60 - 30))

    timer = QTimer(interval=8)
    timer.timeout.connect(slide)
    timer.start()
    QTimer.singleShot(1000 * SLIDING_SECONDS, loop.quit)
    loop.exec()
    timer.stop()
    return len(figures) / (time.perf_counter() - began)


def main() -> None:
    for name, work, most in (
        ("Both standard figures", standard_figures, 20),
        ("Signs at n = 10^9", billion_signs, 50),
        ("Five stars at n = 10^9", lambda: Question().pairs["5 stars"].error(10**9), 50),
        ("The planner, five stars", lambda: plan(Question()), 200),
    ):
        print(f"{name:40}{milliseconds(work):7.1f} ms        target: under {most}")
    _application = QApplication([])
    theme.apply("light")
    view = CostView(Session(Experiment.example()))
    view.resize(880, 620)
    view.show()
    for bench, name in ((1, "first"), (2, "second")):
        rate = frames_a_second(view, bench)
        print(f"{f'The {name} figure under a slider':40}{rate:7.1f} frames/s  target: 30")
    view.shutdown()


if __name__ == "__main__":
    main()
