"""Uses the real window, and everything that packaging can break, to see that it all works."""

import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtSvg import QSvgRenderer

from ..engine.children import Child
from ..engine.results import Results
from ..files import export
from ..files.examples import RESOURCES, examples
from ..files.results import SUFFIX, load_results
from ..files.tables import import_file
from ..model.experiment import Experiment
from ..model.policies import Policy
from . import about, background, theme
from .forms.formulas import formula_svgs
from .notice import Notice
from .session import Session
from .window.application import Application
from .window.main import Folders, MainWindow
from .window.tabs import VIEWS, view_class

_PATIENCE_SECONDS = 300  # For each step, on a slow machine that has compiled nothing yet.
_SIGNATURES = {"png": b"\x89PNG", "svg": b"<svg", "pdf": b"%PDF", "html": b"image/svg+xml"}


class Failure(Exception):
    """Something did not work."""


def self_test(folder: Path, say: Callable[[str], object]) -> bool:
    """Whether all worked. What is said also goes to a file, as there may be no console."""
    application = Application()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        window = MainWindow(Session(Experiment.example()), Folders(Path(scratch), Path(scratch)))
        trial = Trial(window, folder)
        application.went_wrong.connect(trial.errors.append)
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(1280, 720)
        window.show()
        lines, failures = [], 0
        for name, check in trial.checks():
            failure = trial.attempt(check)
            failures += bool(failure)
            lines.append(f"FAILED  {name}: {failure}" if failure else f"ok      {name}")
            say(lines[-1])
            (folder / "self-test.txt").write_text("\n".join(lines) + "\n", "utf-8")
        trial.close()
        background.abandon_all(5)
    return failures == 0


class Trial:
    def __init__(self, window: MainWindow, folder: Path) -> None:
        self.errors: list[str] = []
        self._window, self._session, self._folder = window, window.session, folder
        self._exporter = Child()
        self._session.notified.connect(self._hear)

    def checks(self) -> Iterator[tuple[str, Callable[[], None]]]:
        yield "window", self._settle
        yield "examples", _check_examples
        for title in VIEWS:
            yield f"view: {title}", partial(self._check_view, title)
        yield "formulas", _check_formulas
        yield "icons", _check_icons
        yield "licences", _check_licences
        yield "workbook import", _check_workbook
        yield "own policy", self._check_own_policy
        yield "saved results", self._check_saving
        for format in export.FORMATS:
            yield f"export: {format}", partial(self._check_export, format)

    def attempt(self, check: Callable[[], None]) -> str:
        """What went wrong; empty if nothing did."""
        try:
            check()
        except Failure as failure:
            self.errors.append(str(failure))
        except Exception:
            self.errors.append(traceback.format_exc())
        report = "\n".join(dict.fromkeys(self.errors))
        self.errors.clear()
        return report

    def close(self) -> None:
        self._exporter.close()
        self._window.close_without_asking()

    def _check_view(self, title: str) -> None:
        name = view_class(title).self_test_example
        self._run({example.name: example for example in examples()}[name].load())
        view = self._window.tabs.show_view(title)
        self._settle()
        path = self._folder / f"{title.lower().replace(' ', '-')}.png"
        _require(self._window.grab().save(str(path)), f"{path} cannot be saved")
        _require(view.page().figures, "it has no figure")
        _require(_has_detail(view.grab()), "it is blank")

    def _check_own_policy(self) -> None:
        self._window.tabs.show_view("Compare")
        self._window.policy_files.load(RESOURCES / "my_policy.py")
        self._settle()
        policies = [{"kind": "jitter"}, {"kind": "uniform"}]
        results = self._run(examples()[0].load().replace(policies=policies, runs=50))
        own, uniform = results.final("regret").mean
        _require(0 < own < uniform / 2, f"its regret is {own}, and that of guessing {uniform}")

    def _check_saving(self) -> None:
        results = self._run(examples()[0].load().replace(runs=50))
        with tempfile.TemporaryDirectory() as scratch:
            self._window.saver.write(path := Path(scratch, f"saved{SUFFIX}"))
            self._settle()
            read = load_results(path).curve("regret").mean
        _require(np.array_equal(read, results.curve("regret").mean), "they read back differently")

    def _check_export(self, format: str) -> None:
        report = export.report_of(self._results)
        items: list[export.Exportable] = [report, *report.parts().values()]
        item = next(item for item in items if format in export.formats_of(item))
        wanted = _SIGNATURES.get(format, self._results.labels[0].encode())
        contents = self._exporter.call(export.render, item, format)  # In a child, as in the window.
        _require(wanted in contents, f"the file lacks {wanted!r}")

    @property
    def _results(self) -> Results:
        results = self._session.results
        if results is None or results.is_partial:
            raise Failure("the run did not finish")
        return results

    def _run(self, experiment: Experiment) -> Results:
        if experiment != self._session.experiment:
            self._session.open(experiment)
            self._session.run()
            self._settle()
        return self._results

    def _settle(self) -> None:
        deadline, loop, quiet_turns = time.monotonic() + _PATIENCE_SECONDS, QEventLoop(), 0
        while quiet_turns < 3:  # Layouts and paints follow on the turns after the last change.
            _require(time.monotonic() < deadline, f"still busy after {_PATIENCE_SECONDS} s")
            _require(not self.errors, "the window reported an error")
            QTimer.singleShot(30, loop.quit)
            loop.exec()
            quiet_turns = quiet_turns + 1 if self._window.is_settled else 0

    def _hear(self, notice: Notice) -> None:
        if notice.level == "error":
            self.errors.append(notice.text)


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Failure(otherwise)


def _has_detail(picture: QPixmap) -> bool:
    image = picture.toImage().convertToFormat(QImage.Format.Format_ARGB32)
    return not image.isNull() and len(np.unique(np.frombuffer(image.constBits(), np.uint32))) > 4


def _check_examples() -> None:
    _require([example.load() for example in examples()], "there are none")


def _check_formulas() -> None:
    for kind in Policy.kinds.values():
        for svg in formula_svgs(kind.formula):
            is_drawn = "<path" in svg and QSvgRenderer(svg.encode()).isValid()
            _require(is_drawn, f"that of {kind.title} is not drawn")


def _check_icons() -> None:
    _require(_has_detail(theme.icon("play").pixmap(32)), "those of buttons are blank")
    _require(_has_detail(QIcon(str(about.ICON)).pixmap(32)), "the program's own is blank")


def _check_licences() -> None:
    texts = about.licences()
    _require(all(texts.values()), "one is empty")
    _require(len(texts) > 1 or not getattr(sys, "frozen", False), "those of libraries are missing")


def _check_workbook() -> None:
    imported = import_file(RESOURCES / "tables" / "headlines.xlsx")
    _require(imported.experiment.bandit.size > 1, "it gave no arms")
