"""Findings on screen: warnings first, as banners, and then plain sentences."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QVBoxLayout, QWidget

from ...figures.description import Finding
from .. import theme


class FindingsWidget(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.findings: Sequence[Finding] = ()
        self._labels: list[QLabel] = []
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(5)
        self.setAccessibleName("Findings")

    def show_findings(self, findings: Sequence[Finding]) -> None:
        self.findings = sorted(findings, key=lambda finding: not finding.is_warning)
        while len(self._labels) < len(findings):
            label = theme.label(wrap=True)
            label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._labels.append(label)
            self._layout.addWidget(label)
        for label, finding in zip(self._labels, self.findings, strict=False):
            theme.styled(label, "alert" if finding.is_warning else "").setText(finding.sentence)
        for number, label in enumerate(self._labels):
            label.setVisible(number < len(findings))
