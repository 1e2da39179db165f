"""The dialog in which a policy is chosen."""

from collections.abc import Sequence
from itertools import groupby

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from .. import theme
from .help import PolicyHelp
from .offers import Offer
from .parts import GAP, caption, column, row

_MOVES = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class PolicyPicker(QDialog):
    """Lists what fits. A search also finds what does not, to say why it cannot be added."""

    picked = Signal(object)

    def __init__(self, offers: Sequence[Offer], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add a policy")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._offers = offers
        self._listed: dict[int, Offer] = {}
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the policies")
        self.search.installEventFilter(self)
        self.list, self.help = QListWidget(), PolicyHelp()
        self.list.setAccessibleName("Policies")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.add_button = buttons.addButton("Add", QDialogButtonBox.ButtonRole.AcceptRole)
        self._nothing = caption("No policy matches this search.")
        sides = row(column(self.search, self.list), self.help, self._nothing, spacing=3 * GAP)
        for side, share in enumerate((1, 2, 2)):
            sides.setStretch(side, share)
        layout = column(sides, buttons, spacing=2 * GAP)
        layout.setContentsMargins(*[3 * GAP] * 4)
        self.setLayout(layout)
        theme.styled(self.add_button, "primary").setDefault(True)
        self.resize(820, 540)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.search.textChanged.connect(self._fill)
        self.list.currentRowChanged.connect(self._explain)
        self.list.itemDoubleClicked.connect(self.accept)
        self._fill("")

    def accept(self) -> None:
        if (offer := self._listed.get(self.list.currentRow())) and offer.policy:
            super().accept()
            self.picked.emit(offer.policy)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in _MOVES:
            return QCoreApplication.sendEvent(self.list, event)
        return False

    def _fill(self, query: str) -> None:
        self._listed = {}
        self.list.clear()
        found = [offer for offer in self._offers if offer.matches(query)]
        fitting = [offer for offer in found if offer.policy]
        for group, members in groupby(fitting, lambda offer: offer.kind.group):
            self._add_group(group, list(members))
        unfit = [offer for offer in found if not offer.policy and offer.is_named(query)]
        if query.strip() and unfit:
            self._add_group("Not for this experiment", unfit)
        named = (place for place, offer in self._listed.items() if offer.is_named(query))
        self.list.setCurrentRow(next(named, min(self._listed, default=-1)))
        self._explain(self.list.currentRow())

    def _add_group(self, title: str, members: Sequence[Offer]) -> None:
        heading, font = QListWidgetItem(title, self.list), self.list.font()
        font.setBold(True)
        heading.setFont(font)
        heading.setFlags(Qt.ItemFlag.NoItemFlags)
        heading.setForeground(theme.colour("muted"))
        for offer in members:
            self._listed[self.list.count()] = offer
            item = QListWidgetItem(f"   {offer.title}", self.list)
            item.setForeground(theme.colour("ink" if offer.policy else "muted"))

    def _explain(self, place: int) -> None:
        offer = self._listed.get(place)
        self.add_button.setEnabled(bool(offer and offer.policy))
        self.help.setVisible(offer is not None)
        self._nothing.setVisible(offer is None)
        if offer:
            self.help.explain(offer.kind, offer.title, offer.obstacle, offer.policy)
