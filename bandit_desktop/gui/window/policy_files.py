"""Loading the user's own policies, which happens only when they ask for it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, Signal
from PySide6.QtWidgets import QWidget

from ...files.errors import FileError
from ...files.own_policies import SAMPLE, load_policies, write_sample_policy
from ...model.policies import Policy
from ...model.policies.absent import users_policies
from ..background import Background
from ..draft import part_at
from ..file_dialogs import ask_to_open, ask_to_save
from ..notice import Offer
from ..session import Session

Then = Callable[[], object]
_TOPIC = "policy file"
_FILTER = "Python files (*.py)"


class PolicyFiles(QObject):
    loaded = Signal()

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session
        self._loader = Background(self)
        self.last: Path | None = None
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(lambda name: self._offer_reload(Path(name)))
        session.policy_file_requested.connect(self.choose)

    @property
    def is_busy(self) -> bool:
        return self._loader.is_busy

    def create(self) -> None:
        """Write a working policy to start from, and load it."""

        def write(path: Path) -> None:
            work, failed = partial(write_sample_policy, path), partial(self._report, self.create)
            self._loader.run(work, lambda _: self.load(path), failed)

        ask_to_save(self._window, "New policy file", self._folder / SAMPLE.name, _FILTER, write)

    def choose(self, then: Then | None = None) -> None:
        caption = "Load a policy file (this runs its code)"
        ask_to_open(self._window, caption, self._folder, _FILTER, partial(self.load, then=then))

    def reload(self) -> None:
        self.load(self.last) if self.last else self.choose()

    def load(self, path: Path, then: Then | None = None) -> None:
        self.last = path
        self._watcher.addPath(str(path))
        self._session.notify(f"Loading {path.name}…", topic=_TOPIC)
        self._loader.run(
            partial(load_policies, path),
            partial(self._take, path, then),
            partial(self._report, partial(self.load, path, then)),
        )

    @property
    def _folder(self) -> Path:
        near = self.last or self._session.path
        return near.parent if near else Path.home()

    def _offer_reload(self, path: Path) -> None:
        """Saving a file is no request to run it, so this only offers."""
        self._watcher.addPath(str(path))  # An editor that replaces the file ends the watch.
        text = f"{path.name} has changed. Runs use the old version until you reload it."
        self._session.notify(
            text, "warning", Offer("Reload", partial(self.load, path)), topic=_TOPIC
        )

    def _take(self, file: Path, then: Then | None, kinds: list[type[Policy]]) -> None:
        session = self._session
        session.adopt_loaded_policies()
        newest = {kind.kind: kind for kind in kinds}
        used = {
            path: (own, newest[name])
            for number, policy in enumerate(part_at(session.document.draft, ("policies",)))
            if isinstance(policy, Policy)
            for path, own in users_policies(policy, ("policies", number))
            if (name := own.to_data()["kind"]) in newest
        }
        outdated = {
            p: _renewed(own, kind) for p, (own, kind) in used.items() if type(own) is not kind
        }
        session.document.edit_all(outdated, "Reload policy")
        self.loaded.emit()
        offers = [] if used or then else [Offer("Add to the experiment", partial(self._add, kinds))]
        titles = ", ".join(kind.title for kind in kinds)
        session.notify(f"Loaded {titles} from {file.name}.", "info", *offers, topic=_TOPIC)
        if then:
            then()

    def _add(self, kinds: list[type[Policy]]) -> None:
        document = self._session.document
        policies = (*part_at(document.draft, ("policies",)), *(kind.example() for kind in kinds))
        document.edit(("policies",), policies, "Add policy")

    def _report(self, retry: Then, error: Exception) -> None:
        if not isinstance(error, FileError):
            raise error
        text = f"{Path(error.path).name}: {error.cause}"
        self._session.notify(text, "error", Offer("Try again", retry), topic=_TOPIC)


def _renewed(policy: Policy, newest: type[Policy]) -> dict[str, object]:
    """As plain data, which is read as the newest version. Settings that it has dropped go."""
    kept = {"kind", *newest.model_fields}
    return {name: value for name, value in policy.to_data().items() if name in kept}
