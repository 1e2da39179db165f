"""What the Study tab shows while there is no study."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from ....model.studies import Sweep
from ... import theme
from ...background import Background
from ...forms.parts import GAP, Note, column, row
from ...session import Session
from .starting import feedback_comparison, first_axis


class Invitation(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.background = session, Background(self)
        self.compare = theme.styled(QPushButton("Compare kinds of feedback"), "primary")
        self.sweep = theme.styled(QPushButton("Sweep a setting"), "primary")
        self.remarks = Note("")
        feedback = _card(
            "star-half-full",
            "What do likes or stars cost?",
            "Run this experiment with continuous rewards, five stars and likes, and see how much "
            "more each policy needs when it is told less.",
            self.remarks,
            self.compare,
        )
        sweep = _card(
            "tune-variant",
            "Which setting is best?",
            "Vary a policy’s parameter, the noise or any other number. The best value is checked "
            "on fresh runs, and you can adopt it with a click.",
            self.sweep,
        )
        cards = row(None, feedback, sweep, None, spacing=3 * GAP)
        self.setLayout(whole := column(cards))
        whole.insertStretch(0, 2)
        whole.addStretch(3)
        for index in (1, 2):
            cards.setStretch(index, 100)
        self.compare.clicked.connect(self._compare)
        self.sweep.clicked.connect(self._sweep)

    def catch_up(self) -> None:
        self.remarks.say(feedback_comparison(self._session.experiment).remarks)

    def _compare(self) -> None:
        if self._session.is_valid_for("comparing"):
            experiment = self._session.experiment
            changes = feedback_comparison(experiment).changes

            def begin(_: object) -> None:
                if self._session.experiment is experiment:
                    self._session.document.edit_all(changes, self.compare.text())
                    self._session.run()

            # With thousands of arms the first check is slow. Its working is kept for the edit's.
            self.background.newest(lambda: experiment.replace_at(changes), begin, begin)

    def _sweep(self) -> None:
        if self._session.is_valid_for("sweeping"):
            sweep = {"kind": Sweep.kind, "axes": (first_axis(self._session.experiment),)}
            self._session.document.edit(("study",), sweep, self.sweep.text())


def _card(icon: str, question: str, text: str, *parts: QWidget) -> QWidget:
    picture = theme.label()
    picture.setPixmap(theme.icon(icon, "accent").pixmap(32))
    words = theme.label(question, "title", wrap=True), Note("muted", text)
    card = theme.styled(QWidget(), "card")
    card.setLayout(box := column(picture, *words, *parts[:-1], spacing=2 * GAP))
    box.addStretch()
    box.addWidget(parts[-1], 0, Qt.AlignmentFlag.AlignLeft)
    box.setContentsMargins(*[4 * GAP] * 4)
    card.setMaximumWidth(360)
    return card
