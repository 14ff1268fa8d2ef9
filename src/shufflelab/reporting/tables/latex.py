"""A `tabular` that compiles with pdflatex and the booktabs package alone.

All text is escaped, but for mathematics that the user has marked in a label of their own.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from shufflelab.entries.tables import MATHEMATICS
from shufflelab.reporting.contents import Table

_SYMBOLS = {
    **{symbol: f"\\{symbol}" for symbol in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "|": r"\textbar{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    '"': r'\texttt{"}',
    # After \\ or a rule, a bare [ or * would be read as an argument.
    **{symbol: f"{{{symbol}}}" for symbol in "[]*`"},
    "–": "--",
    "…": r"\dots{}",
    "²": "$^2$",
    "³": "$^3$",
    "−": "$-$",
    "′": "$'$",
    "λ": r"$\lambda$",
    "∅": r"$\emptyset$",
    "ε": r"$\epsilon$",
    "τ": r"$\tau$",
    "χ": r"$\chi$",
    "α": r"$\alpha$",
    "δ": r"$\delta$",
    "ℓ": r"$\ell$",
    "≤": r"$\le$",
    "≥": r"$\ge$",
    "×": r"$\times$",
    "±": r"$\pm$",
    "→": r"$\to$",
    "≈": r"$\approx$",
}
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327", "`'^~\"rvc", strict=True))
_NUMERIC = re.compile(r"[-+\d.,e ()–%±]*")
_WIDE = 45


class _Label(str):
    """Words that the user chose, unlike those that come from data."""


def marked(labels: Mapping[str, str]) -> dict[str, str]:
    """The user's labels as `Table.headings`. LaTeX then sets their mathematics, in any cell."""
    return {name: _Label(text) for name, text in labels.items()}


def _with_mathematics(label: str) -> str:
    parts = enumerate(MATHEMATICS.split(label))
    return "".join(f"${' '.join(part.split())}$" if at % 2 else escape(part) for at, part in parts)


def escape(text: str) -> str:
    # Braces keep typed hyphens from joining into a dash.
    return "-{}".join("".join(map(_character, part)) for part in re.split("-(?=-)", text))


def _character(symbol: str) -> str:
    if symbol in _SYMBOLS:
        return _SYMBOLS[symbol]
    if symbol.isspace():
        return " "
    if symbol.isascii() and symbol.isprintable():
        return symbol
    letter, *marks = list(unicodedata.normalize("NFD", symbol))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return f"\\{_ACCENTS[marks[0]]}{{{letter}}}"
    # pdflatex has no glyph for the rest of Unicode.
    return f"\\texttt{{U+{ord(symbol):04X}}}"


def latex_table(table: Table, header: list[str], rows: list[list[str]], note: str) -> str:
    """The table's cells, given as text. Its caption is a comment, and `note` is printed too."""
    labels = {text for text in table.headings.values() if isinstance(text, _Label)}

    def typeset(text: str) -> str:
        return _with_mathematics(text) if text in labels else escape(text)

    def cell(text: str, place: tuple[int, int]) -> str:
        text = typeset(text)
        text = rf"\textbf{{{text}}}" if place in table.bold else text
        # The star takes no width, so that the digits of a column stay aligned.
        return text + (r"\rlap{$^{*}$}" if place in table.starred else "")

    def line(cells: Sequence[str], down: int = -1) -> str:
        return " & ".join(cell(text, (down, across)) for across, text in enumerate(cells)) + r" \\"

    columns = "".join(_alignment([row[i] for row in rows]) for i in range(len(header)))
    footer = [rf"\multicolumn{{{len(header)}}}{{l}}{{{escape(note)}}} \\"] if note else []
    if table.footer:
        small = rf"\footnotesize {escape(table.footer)}"
        footer.insert(0, rf"\multicolumn{{{len(header)}}}{{@{{}}l}}{{{small}}} \\")
    *upper, lowest = table.tiers or [header]
    lines = [
        f"% {escape(table.title)}. Needs the booktabs package.",
        *([f"% {escape(table.caption)}"] if table.caption else []),
        rf"\begin{{tabular}}{{{columns}}}",
        *(r"\toprule", *_spanning(upper, typeset), line(lowest), r"\midrule"),
        *(line(row, down) for down, row in enumerate(rows)),
        *(r"\bottomrule", *footer),
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def _spanning(tiers: Sequence[Sequence[str]], typeset: Callable[[str], str]) -> Iterator[str]:
    """The lines of headings that span columns. A rule under each shows how far."""
    for depth in range(1, len(tiers) + 1):
        cells, rules, start = [], [], 1
        for (*_, text), columns in groupby(zip(*tiers[:depth], strict=True)):
            span = len(list(columns))
            cells.append(rf"\multicolumn{{{span}}}{{c}}{{{typeset(text)}}}")
            if text:
                rules.append(rf"\cmidrule(l){{{start}-{start + span - 1}}}")
            start += span
        yield " & ".join(cells) + r" \\"
        yield " ".join(rules)


def _alignment(cells: list[str]) -> str:
    if all(map(_NUMERIC.fullmatch, cells)):
        return "r"
    return r"p{0.3\linewidth}" if max(map(len, cells)) > _WIDE else "l"
