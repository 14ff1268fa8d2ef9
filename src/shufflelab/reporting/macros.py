"""A study's values and verdicts as LaTeX macros, so that a paper's text follows its results."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from shufflelab.reporting.contents import Table
from shufflelab.reporting.latex import escape

FILE = "macros.tex"
# These list single runs or files, and no findings.
_LEFT_OUT = ("corpus", "failed", "patterns")
_MOST_ROWS = 500
_NUMBER = r"-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]\d+)?%?"
_WITH_SPREAD = re.compile(rf"({_NUMBER}) (?:± {_NUMBER}|\({_NUMBER}–{_NUMBER}\)|\[.*\])")
_END = rf"[<>]?{_NUMBER}|-?inf"
_MEASURED = re.compile(rf": ({_NUMBER})(?: \[({_END}), ({_END})\],)? from ")
_PREAMBLE = r"""% One study's values and verdicts. \input this file, and write \studyresult{KEY}.
% A key is STUDY/TABLE/ROW/COLUMN, or STUDY/claims/CLAIM/PART. Several studies can be used together.
\providecommand{\studyresult}[1]{\ifcsname studyresult:#1\endcsname\csname studyresult:#1\endcsname
  \else\PackageError{shufflelab}{No result has the key #1}{The keys are in macros.tex.}\fi}
\providecommand{\definestudyresult}[2]{\expandafter\gdef\csname studyresult:#1\endcsname{#2}}
"""

TextTable = tuple[Table, list[list[str]]]
"""A table, and its cells as readers see them."""


def macros(study: str, tables: Sequence[TextTable]) -> str:
    """The file's text. A key is made of names and never of places, so a new row changes none."""
    lines, seen = [], Counter[str]()
    for table, rows in tables:
        if table.name in _LEFT_OUT or not 0 < len(rows) <= _MOST_ROWS:
            continue
        lines.append(f"\n% {escape(table.title)}")
        for names, text in (_of_claims if table.name == "claims" else _of_cells)(table, rows):
            key = "/".join(map(_spelt, [study, table.name, *names]))
            # Names that differ only in punctuation or case would otherwise overwrite each other.
            seen[key] += 1
            key += f"/{seen[key]}" if seen[key] > 1 else ""
            lines.append(rf"\definestudyresult{{{key}}}{{{_typeset(text)}}}")
    return _PREAMBLE + "\n".join(lines) + "\n"


def _of_claims(table: Table, rows: list[list[str]]) -> Iterator[tuple[list[str], str]]:
    for row in rows:
        claim = dict(zip(table.frame.columns, row, strict=True))
        parts = {part: claim[part] for part in ("verdict", "measurement")}
        if found := _MEASURED.search(claim["measurement"]):
            parts |= zip(("value", "low", "high"), found.groups(), strict=True)
        yield from (([claim["claim"], part], text) for part, text in parts.items() if text)


def _of_cells(table: Table, rows: list[list[str]]) -> Iterator[tuple[list[str], str]]:
    columns = list(map(str, table.frame.columns))
    named_by = _naming_columns(columns, rows)
    for row in rows:
        for column, text in zip(columns[named_by:], row[named_by:], strict=True):
            names = [*filter(None, row[:named_by]), column]
            if found := _WITH_SPREAD.fullmatch(text):
                yield names, found[1]
                yield [*names, "full"], text
            elif text:
                yield names, text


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
