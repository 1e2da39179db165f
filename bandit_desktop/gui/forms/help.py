"""What a policy does: its sentences, formula, settings and source."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QScrollArea, QWidget

from ...model.policies import Policy
from ...model.policies.explanation import short
from ...model.spec import hints
from .formulas import Formula
from .parts import GAP, Note, column

#: The symbols that formulas share, by how they are written in LaTeX.
_SYMBOLS = {
    r"\ba_t\b": "aₜ is the arm chosen at step t",
    r"\bp_a\b": "pₐ is the chance of choosing arm a",
    r"\bq_a\b": "qₐ is the estimate of arm a’s mean",
    r"\bn_a\b": "nₐ counts the observations of arm a",
    r"\(r -": "r is the latest observation",
    r"(?<![A-Za-z])K\b": "K is the number of arms",
}


class PolicyHelp(QScrollArea):
    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Help on the policy")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.title, self.warning, self.words = Note("title"), Note("alert"), Note("")
        self.formula, self.settings, self.source = Formula(), Note(""), Note("muted")
        self.symbols = Note("")
        parts = (self.title, self.warning, self.words, self.formula, self.symbols, self.settings)
        layout = column(*parts, self.source, spacing=2 * GAP)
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
        """`start` holds the settings that the policy has, or would be added with."""
        self.title.say([title or kind.title])
        self.warning.say([warning])
        self.words.say([kind.help()])
        self.formula.show_formula(kind.formula)
        used = [meaning for symbol, meaning in _SYMBOLS.items() if re.search(symbol, kind.formula)]
        self.symbols.say([f"Here {'; '.join(used)}."] if used else [])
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

    def explain(self, kind: type[Policy], policy: object) -> None:
        """The policy gives the values of the settings, unless it is a draft with problems."""
        self.setWindowTitle(kind.title)
        self.help.explain(kind, start=policy if isinstance(policy, Policy) else None)
        self.show()
        self.raise_()
