from xml.etree import ElementTree

from markdown_it import MarkdownIt

from bandit_desktop.files.export import render


def test_markdown_reads_back_as_the_same_cells(named_table):
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    page = ElementTree.fromstring(f"<a>{reader.render(render(named_table, 'md').decode())}</a>")
    cells = [["".join(cell.itertext()) for cell in row] for row in page.iter("tr")]
    assert cells[0] == [column.title for column in named_table.columns]
    assert cells[1:] == [[cell.text for cell in row] for row in named_table.rows]
    assert page.find("p").text == named_table.caption


def test_latex_escapes_every_name(named_table):
    source = render(named_table, "tex").decode("ascii")
    body = source.partition("\\midrule\n")[2].partition("    \\bottomrule")[0]
    assert [line.split(" & ")[0].strip() for line in body.splitlines()] == [
        r"\textbf{\textless{}b\textgreater{}}",
        r"\$x\$",
        r"50\%\_a",
        r"a\textbar{}b",
        r"\_x",
        "=1+1",
        r"\$\textbackslash{}nosuch\$",
        r"{[}a{]}{*}\&\#\{\textasciitilde{}\textasciicircum{}\}",
        r"$\epsilon$ $\ge$ 10$^{-3}$",
    ]
    assert r"\caption{Ranking \#1. Within 5\% \& so on.}" in source
