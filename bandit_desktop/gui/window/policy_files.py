"""Loading the user's own policies, which happens only when they ask for it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from ...files.errors import FileError
from ...files.own_policies import load_policies
from ...model.policies import Policy
from ...model.policies.absent import users_policies
from ..background import Background
from ..draft import part_at
from ..notice import Offer
from ..session import Session

Then = Callable[[], object]
_TOPIC = "policy file"


class PolicyFiles(QObject):
    loaded = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._loader = Background(self)
        self.last: Path | None = None
        session.policy_file_requested.connect(self.choose)

    @property
    def is_busy(self) -> bool:
        return self._loader.is_busy

    def choose(self, then: Then | None = None) -> None:
        near = self.last or self._session.path
        dialog = QFileDialog(self._window, "Load a policy file (this runs its code)")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setDirectory(str(near.parent if near else Path.home()))
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.setNameFilter("Python files (*.py)")
        dialog.fileSelected.connect(lambda name: self.load(Path(name), then))
        dialog.open()

    def reload(self) -> None:
        self.load(self.last) if self.last else self.choose()

    def load(self, path: Path, then: Then | None = None) -> None:
        self.last = path
        self._session.notify(f"Loading {path.name}…", topic=_TOPIC)
        self._loader.run(
            partial(load_policies, path),
            partial(self._take, then),
            partial(self._report, path, then),
        )

    def _take(self, then: Then | None, kinds: list[type[Policy]]) -> None:
        session = self._session
        session.adopt_loaded_policies()
        names = {kind.kind for kind in kinds}
        # Given as plain data, a policy is read again as the newest version of its kind.
        used = {
            path: (own, data)
            for number, policy in enumerate(part_at(session.document.draft, ("policies",)))
            if isinstance(policy, Policy)
            for path, own in users_policies(policy, ("policies", number))
            if (data := own.to_data())["kind"] in names
        }
        outdated = {path: data for path, (own, data) in used.items() if type(own) not in kinds}
        session.document.edit_all(outdated, "Reload policy")
        self.loaded.emit()
        offers = [] if used or then else [Offer("Add to the experiment", partial(self._add, kinds))]
        titles = ", ".join(kind.title for kind in kinds)
        session.notify(f"Loaded {titles}.", "info", *offers, topic=_TOPIC)
        if then:
            then()

    def _add(self, kinds: list[type[Policy]]) -> None:
        document = self._session.document
        policies = (*part_at(document.draft, ("policies",)), *(kind.example() for kind in kinds))
        document.edit(("policies",), policies, "Add policy")

    def _report(self, path: Path, then: Then | None, error: Exception) -> None:
        if not isinstance(error, FileError):
            raise error
        offer = Offer("Try again", partial(self.load, path, then))
        self._session.notify(f"{path.name}: {error.cause}", "error", offer, topic=_TOPIC)
