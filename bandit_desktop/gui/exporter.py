"""Carries out the window's exports: to the clipboard, a file or a folder."""

import os
import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QWidget

from ..engine.children import Child
from ..engine.failures import SimulationError
from ..engine.results import Results
from ..figures.description import Figure, Table
from ..figures.study.winners import Fresh
from ..files.errors import FileError
from ..files.export import FORMATS, Exportable, formats_of, render, report_of, write
from .background import Background
from .notice import Offer
from .session import Session

Result = TypeVar("Result")
_TOPIC = "export"


class Exporter(QObject):
    """It draws in a child process, as matplotlib on a thread would make the window stutter."""

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.is_bare = False  # Pictures go without title and caption.
        self._window, self._session = window, session
        self._background = Background(self)
        self._child: Child | None = None
        self._folder: Path | None = None
        self._formats: dict[tuple[str, ...], str] = {}  # The last choice among each set.

    @property
    def is_busy(self) -> bool:
        return self._background.is_busy

    def warm_up(self) -> None:
        """Load matplotlib while the user is still choosing."""
        if self._child is None and not self.is_busy:
            blank = Figure("", "", ())
            self._background.run(lambda: self._render(blank, "svg"), failed=self._report_failure)

    def copy_figure(self, figure: Figure) -> None:
        def done(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self._tell(f"Copied “{figure.title}”.")

        self._start(lambda: QImage.fromData(self._render(figure, "png")), done)

    def copy_table(self, table: Table, format: str) -> None:
        def done(contents: bytes) -> None:
            QGuiApplication.clipboard().setText(contents.decode())
            self._tell(f"Copied “{table.title}” as a {FORMATS[format]}.")

        self._start(lambda: self._render(table, format), done)

    def save(self, item: Figure | Table, formats: tuple[str, ...] = ()) -> None:
        caption = f"Save “{item.title}”"
        self._ask_and_write(caption, item.key, formats or formats_of(item), lambda: item)

    def save_report(self) -> None:
        results, pinned = self._session.results, self._session.pinned
        if results is None:
            self._tell("There is nothing to report yet. Run the experiment first.")
            return
        from .views.data import question_in

        asked = question_in(self._window)
        report = partial(report_of, results, pinned, self._confirmed(results), asked)
        self._ask_and_write("Save a report", "report", ("html",), report)

    def save_all(self, items: Sequence[Figure | Table], format: str) -> None:
        """Nothing in the folder is replaced, as the user is not asked about each name."""
        paths = [Path(self._name(item.key, format)) for item in items]

        def work(folder: Path) -> Path:
            for item, path in zip(items, paths, strict=True):
                write(self._render(item, format), _unused(folder / path))
            return folder

        def done(folder: Path) -> None:
            self._folder = folder
            files = "1 file" if len(items) == 1 else f"{len(items)} files"
            self._tell(f"Saved {files} in {folder}.", _opening("Show folder", folder))

        dialog = self._dialog("Choose a folder")
        dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.setOption(QFileDialog.Option.ShowDirsOnly)
        dialog.fileSelected.connect(lambda name: self._start(lambda: work(Path(name)), done))
        dialog.open()

    def _ask_and_write(
        self, caption: str, key: str, formats: tuple[str, ...], make: Callable[[], Exportable]
    ) -> None:
        filters = {f"{FORMATS[format]} (*.{format})": format for format in formats}
        usual = self._formats.get(formats, formats[0])
        dialog = self._dialog(caption)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setNameFilters(list(filters))
        dialog.selectNameFilter(list(filters)[formats.index(usual)])
        dialog.setDefaultSuffix(usual)
        dialog.selectFile(_unused(self._usual_folder / self._name(key, usual)).name)
        dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))

        def chosen(name: str) -> None:
            path = Path(name)
            if path.suffix[1:].lower() not in formats:  # As in "gap-0.1".
                path = _unused(Path(f"{name}.{dialog.defaultSuffix()}"))
            format = path.suffix[1:].lower()
            self._folder, self._formats[formats] = path.parent, format
            offers = _opening("Open", path), _opening("Show folder", path.parent)
            self._start(
                lambda: write(self._render(make(), format), path),
                lambda _: self._tell(f"Saved {path.name}.", *offers),
            )

        dialog.fileSelected.connect(chosen)
        dialog.open()

    def _confirmed(self, results: Results) -> Fresh:
        """What the Study view has found on fresh runs."""
        from .views.study.confirming import Confirmer

        if confirmer := self._window.findChild(Confirmer):
            confirmer.follow(results)
        return confirmer.fresh if confirmer else {}

    def _dialog(self, caption: str) -> QFileDialog:
        dialog = QFileDialog(self._window, caption, str(self._usual_folder))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return dialog

    @property
    def _usual_folder(self) -> Path:
        return self._folder or (self._session.path.parent if self._session.path else Path.home())

    def _name(self, key: str, format: str) -> str:
        path, title = self._session.path, self._session.experiment.title
        subject = (path.stem if path else title.lower())[:50]
        return "-".join(re.findall(r"\w+", f"{subject} {key}")) + f".{format}"

    def _start(self, work: Callable[[], Result], done: Callable[[Result], object]) -> None:
        self._tell("Exporting…")
        self._background.run(work, done, self._report_failure)

    def _render(self, item: Exportable, format: str) -> bytes:
        """Runs in the background."""
        self._child = self._child or Child()
        try:
            return self._child.call(render, item, format, self.is_bare)
        except SimulationError:
            self._child = None  # It may have crashed.
            raise

    def _tell(self, text: str, *offers: Offer) -> None:
        self._session.notify(text, "info", *offers, topic=_TOPIC)

    def _report_failure(self, error: Exception) -> None:
        if not isinstance(error, FileError | SimulationError):
            raise error
        self._session.notify(f"The export failed. {error}", "error", topic=_TOPIC)


def _unused(path: Path) -> Path:
    paths = (path.with_stem(f"{path.stem}-{copy}") if copy > 1 else path for copy in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _opening(label: str, path: Path) -> Offer:
    return Offer(label, lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(path)))
