"""What a policy does: its sentences, formula, settings and source."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QScrollArea, QWidget

from ...model.policies import Policy
from ...model.policies.explanation import short
from ...model.spec import hints
from .formulas import Formula
from .parts import GAP, Note, column


class PolicyHelp(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Help on the policy")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title, self.warning, self.words = Note("title"), Note("alert"), Note("")
        self.formula, self.settings, self.source = Formula(), Note(""), Note("muted")
        parts = (self.title, self.warning, self.words, self.formula, self.settings, self.source)
        layout = column(*parts, spacing=2 * GAP)
        layout.setContentsMargins(0, 0, GAP, 0)
        layout.addStretch(1)
        for note in (self.words, self.source):
            note.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        page = QWidget()
        page.setLayout(layout)
        self.setWidget(page)

    def explain(
        self, kind: type[Policy], title: str = "", warning: str = "", start: Policy | None = None
    ) -> None:
        """`start` holds the settings that the policy would be added with."""
        self.title.say([title or kind.title])
        self.warning.say([warning])
        self.words.say([kind.help()])
        self.formula.show_formula(kind.formula)
        self.settings.say(
            f"{field.title}{_value(getattr(start, name, None))}: {field.description}"
            for name, field in kind.model_fields.items()
            if field.description and name not in Policy.model_fields and not hints(field).hidden
        )
        self.source.say([kind.source and f"Source: {kind.source}"])


def _value(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return ""
    return f" = {short(value)}"


class HelpDialog(QDialog):
    """Stays open beside the form, so that it can be read while the settings are changed."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.help = PolicyHelp()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = column(self.help, buttons)
        layout.setContentsMargins(*[3 * GAP] * 4)
        self.setLayout(layout)
        self.resize(560, 440)

    def explain(self, kind: type[Policy]) -> None:
        self.setWindowTitle(kind.title)
        self.help.explain(kind)
        self.show()
        self.raise_()
