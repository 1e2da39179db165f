"""Tables as Markdown and LaTeX, with every cell's text kept from being read as markup."""

import re
import unicodedata

from ...figures.description import Cell, Table

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|$&~#]")

_LATEX = {
    **{special: f"\\{special}" for special in "#$%&_{}"},
    # Alone, these would be read as options of the row before.
    **{special: f"{{{special}}}" for special in "[]*"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r'\texttt{"}',
    "−": "$-$",
    "±": r"$\pm$",
    "×": r"$\times$",
    "≈": r"$\approx$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "∞": r"$\infty$",
    "√": r"$\surd$",
    "→": r"$\to$",
    "★": r"$\star$",
    **{
        letter: "$\\"
        + unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
        + "$"
        for letter in "αβγδεζηθκλμξπρστφχψω"
    },
    "Δ": r"$\Delta$",
}
_SUPERSCRIPTS = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"


def markdown(table: Table) -> str:
    def row(texts: list[str]) -> str:
        return f"| {' | '.join(texts)} |"

    def shown(cell: Cell) -> str:
        text = _markdown_text(cell.text)
        return f"**{text}**" if cell.strong and text else text

    lines = [
        row([_markdown_text(column.title) for column in table.columns]),
        row(["---:" if column.numeric else ":---" for column in table.columns]),
        *(row([shown(cell) for cell in cells]) for cells in table.rows),
        *(["", _markdown_text(table.caption)] if table.caption else []),
    ]
    return "\n".join(lines) + "\n"


def latex(table: Table) -> str:
    def row(texts: list[str]) -> str:
        return f"    {' & '.join(texts)} \\\\"

    def shown(cell: Cell) -> str:
        return rf"\textbf{{{_latex_text(cell.text)}}}" if cell.strong else _latex_text(cell.text)

    caption = ". ".join(filter(None, (table.title, table.caption)))
    alignment = "".join("r" if column.numeric else "l" for column in table.columns)
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}.",
        r"\begin{table}",
        r"  \centering",
        rf"  \caption{{{_latex_text(caption)}}}",
        r"  \smallskip",
        r"  \resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{% Shrinks to fit.",
        rf"  \begin{{tabular}}{{{alignment}}}",
        r"    \toprule",
        row([_latex_text(column.title) for column in table.columns]),
        r"    \midrule",
        *(row([shown(cell) for cell in cells]) for cells in table.rows),
        r"    \bottomrule",
        r"  \end{tabular}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def one_line(text: str) -> str:
    """Text without line breaks or control characters, which most formats cannot hold."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f\ufffe\uffff]", " ", text).split())


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", one_line(text))


def _latex_text(text: str) -> str:
    def raised(power: re.Match[str]) -> str:
        return f"$^{{{power[0].translate(str.maketrans(_SUPERSCRIPTS, '-0123456789'))}}}$"

    escaped = one_line(text).translate(str.maketrans(_LATEX))
    escaped = re.sub("-(?=-)", "-{}", escaped)  # Two hyphens would join into a dash.
    return re.sub(f"[{_SUPERSCRIPTS}]+", raised, escaped)
