"""A study's page on screen."""

from itertools import zip_longest

from PySide6.QtWidgets import QWidget

from ....figures.description import Page
from ... import theme
from ...forms.parts import GAP, column, row
from ...plots import FigureWidget, FindingsPane, TableWidget


class Sheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._page = Page()
        self.warnings, self.remarks = FindingsPane(most_lines=5), FindingsPane(most_lines=3)
        self.headline = theme.label(role="heading", wrap=True)
        self.figures, self.table = [FigureWidget(), FigureWidget()], TableWidget(most_rows=6)
        figures = row(*self.figures, spacing=3 * GAP)
        parts = self.warnings, self.headline, figures, self.table, self.remarks
        self.setLayout(box := column(*parts, spacing=GAP + 2))
        for layout, index in ((box, 2), (figures, 0), (figures, 1)):
            layout.setStretch(index, 1)

    def show_page(self, page: Page) -> None:
        self._page = page
        plain = [finding for finding in page.findings if not finding.is_warning]
        self.warnings.show_findings([finding for finding in page.findings if finding.is_warning])
        self.headline.setText(plain[0].sentence if plain else "")
        self.remarks.show_findings(plain[1:])
        for widget, figure in zip_longest(self.figures, page.figures):
            widget.setVisible(figure is not None)
            widget.show_figure(figure)
        self.table.setVisible(bool(page.tables))
        self.table.show_table(next(iter(page.tables), None))

    def page(self) -> Page:
        """With the series and axes that the reader has chosen."""
        figures = [widget.shown for widget in self.figures]
        return Page(self._page.findings, list(filter(None, figures)), self._page.tables)
