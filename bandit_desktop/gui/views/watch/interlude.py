"""What stands in for a run that cannot be shown, or not yet."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from ... import theme
from ...forms.parts import GAP, column, row
from ...notice import Offer


class Interlude(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._offer: Offer | None = None
        self.message, self.button = theme.label(wrap=True), QPushButton()
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button.hide()
        self.button.clicked.connect(lambda: self._offer and self._offer.action())
        self.setLayout(box := column(self.message, row(None, self.button, None), spacing=2 * GAP))
        box.insertStretch(0)
        box.addStretch()

    def say(self, text: str, offer: Offer, role: theme.Role = "muted") -> None:
        self._offer = offer
        theme.styled(self.message, role).setText(text)
        self.button.setText(offer.label)
        self.button.show()
