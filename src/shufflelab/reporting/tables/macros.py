"""A study's values and verdicts as LaTeX macros, so that a paper's text follows its results."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from shufflelab.analysis.verdicts import Judged
from shufflelab.reporting.contents import Table
from shufflelab.reporting.tables.latex import escape

FILE = "macros.tex"
# These list single runs or files, and no findings. Claims have keys of their own.
_LEFT_OUT = ("claims", "corpus", "failed", "patterns")
_MOST_ROWS = 500
_NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]\d+)?%?"
_END = rf"[<>]?{_NUMBER}|-?inf"
_PREAMBLE = r"""% One study's values and verdicts. \input this file, and write \studyresult{KEY}.
% A key is STUDY/TABLE/ROW/COLUMN, or STUDY/claims/CLAIM/PART. Several studies can be used together.
\providecommand{\studyresult}[1]{\ifcsname studyresult:#1\endcsname\csname studyresult:#1\endcsname
  \else\PackageError{shufflelab}{No result has the key #1}{The keys are in macros.tex.}\fi}
\providecommand{\definestudyresult}[2]{\expandafter\gdef\csname studyresult:#1\endcsname{#2}}
"""

TextTable = tuple[Table, list[list[str]]]
"""A table, and its cells as readers see them."""


def macros(study: str, tables: Sequence[TextTable], claims: Sequence[Judged] = ()) -> str:
    """The file's text. A key is made of names and never of places, so a new row changes none."""
    sections = [
        (table.name, table.title, _of_cells(table, rows))
        for table, rows in tables
        if table.name not in _LEFT_OUT and 0 < len(rows) <= _MOST_ROWS
    ]
    if claims:
        sections.append(("claims", "Claims", _of_claims(claims)))
    lines, seen = [], Counter[str]()
    for name, title, entries in sections:
        lines.append(f"\n% {escape(title)}")
        for names, text in entries:
            key = "/".join(map(_spelt, [study, name, *names]))
            # Names that differ only in punctuation or case would otherwise overwrite each other.
            seen[key] += 1
            key += f"/{seen[key]}" if seen[key] > 1 else ""
            lines.append(rf"\definestudyresult{{{key}}}{{{_typeset(text)}}}")
    return _PREAMBLE + "\n".join(lines) + "\n"


def _of_claims(claims: Sequence[Judged]) -> Iterator[tuple[list[str], str]]:
    for claim, finding in claims:
        parts = {"verdict": finding.verdict, "measurement": finding.measurement}
        if finding.numbers:
            parts |= finding.numbers.texts()
        if finding.advice.repeats:
            parts["repeats_needed"] = f"{finding.advice.repeats:,}"
        yield from (([claim.statement, part], text) for part, text in parts.items() if text)


def _of_cells(table: Table, rows: list[list[str]]) -> Iterator[tuple[list[str], str]]:
    columns = list(map(str, table.frame.columns))
    named_by = _naming_columns(columns, rows)
    for down, row in enumerate(rows):
        for across in range(named_by, len(columns)):
            names, text = [*filter(None, row[:named_by]), columns[across]], row[across]
            value = table.values.get((down, across), text)
            if value:
                yield names, value
            if value != text:
                yield [*names, "full"], text


def _naming_columns(columns: list[str], rows: list[list[str]]) -> int:
    """How many of the first columns name a row: up to its learner, and enough to tell it apart."""
    least = columns.index("learner") + 1 if "learner" in columns else 1
    counts = range(least, len(columns))
    return next((n for n in counts if len({tuple(row[:n]) for row in rows}) == len(rows)), least)


def _spelt(name: str) -> str:
    """In the characters that are safe in the name of a macro."""
    plain = re.sub(r"[^\W\x00-\x7f]", lambda letter: f"u{ord(letter[0]):x}", name.lower())
    return "-".join(re.findall(r"[a-z0-9]+(?:\.[0-9]+)*", plain))


def _typeset(text: str) -> str:
    """A number gets a true minus sign and power of ten, and works in mathematics too."""
    if not re.fullmatch(_END, text) or not re.search("[-e<>]|inf", text):
        return escape(text)
    digits = re.sub(r"e([-+]\d+)", lambda power: rf"\times10^{{{int(power[1])}}}", text)
    digits = digits.replace(",", "{,}").replace("%", r"\%").replace("inf", r"\infty")
    return rf"\ensuremath{{{digits}}}"
