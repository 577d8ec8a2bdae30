"""Text and tables for LaTeX."""

from sitegen.report.authors import tex
from sitegen.report.charts.chart import Cell, Chart
from sitegen.report.text import Words, joined

# pdfLaTeX knows these only by name.
SIGNS = str.maketrans(
    {"−": "$-$", "†": r"\dag{}", "×": r"$\times$", "≤": r"$\le$", "≥": r"$\ge$", "\u2068": "", "\u2069": ""}
)


def _text(words: Words) -> str:
    """The empty group keeps a cell that starts with a bracket or a star from being read as part of a command."""
    text = tex(str(words)).translate(SIGNS)
    return "{}" + text if text.startswith(("[", "*")) else text


def in_one_line(cell: Cell) -> Words:
    detail = joined([cell.sub, cell.harm], "; ")
    if "(" in str(detail):
        return joined([cell.main, detail], ": ")
    return joined([cell.main, joined(["(", detail, ")"], "") if detail else ""])


def table(chart: Chart, caption: Words, label: str) -> str:
    """Needs the packages booktabs and adjustbox."""
    rows = []
    for line in chart.lines:
        if line.group:
            rows.append(rf"\multicolumn{{{len(chart.headers) + 1}}}{{l}}{{\emph{{{_text(line.group)}}}}}")
        rows.append(" & ".join(map(_text, [line.label, *map(in_one_line, line.cells)])))
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_text(caption)}}}",
        rf"\label{{tab:{label}}}",
        r"\begin{adjustbox}{max width=\linewidth}",
        rf"\begin{{tabular}}{{l{'r' * len(chart.headers)}}}",
        r"\toprule",
        " & ".join(map(_text, [chart.corner, *chart.headers])) + r" \\",
        r"\midrule",
        *(row + r" \\" for row in rows),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{adjustbox}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
