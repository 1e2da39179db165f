"""Findings on screen: warnings first, as banners, and then plain sentences."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QScrollArea, QVBoxLayout, QWidget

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


class FindingsPane(QScrollArea):
    """Findings that take only the height they need, and scroll beyond so many lines."""

    def __init__(self, parent: QWidget | None = None, *, most_lines: int = 4) -> None:
        super().__init__(parent)
        self._most_lines = most_lines
        self._list = theme.styled(FindingsWidget(), "paper")
        self.setWidget(self._list)
        self.setWidgetResizable(True)
        self.setAccessibleName("Findings")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        theme.styled(self, "plain")

    @property
    def findings(self) -> Sequence[Finding]:
        return self._list.findings

    def show_findings(self, findings: Sequence[Finding]) -> None:
        self._list.show_findings(findings)
        self.setVisible(bool(findings))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        frame = 2 * self.frameWidth()
        needed = max(self._list.heightForWidth(self.width() - frame), 0)
        most = self._most_lines * (self.fontMetrics().lineSpacing() + 3)
        scrolls, bar = needed > most, Qt.ScrollBarPolicy
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if scrolls else Qt.FocusPolicy.NoFocus)
        self.setVerticalScrollBarPolicy(
            bar.ScrollBarAlwaysOn if scrolls else bar.ScrollBarAlwaysOff
        )
        self._list.setFixedHeight(
            self._list.heightForWidth(self.viewport().width()) if scrolls else needed
        )
        self.setFixedHeight(min(needed, most) + frame)
