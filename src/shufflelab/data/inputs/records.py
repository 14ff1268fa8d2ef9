"""What a format's reader returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import line_error

Symbols = str | list[str]
"""A string of characters, or of tokens."""


class Time(NamedTuple):
    line: int
    text: str


@dataclass(frozen=True)
class Records:
    """A file's strings. `lines`, `labels` and each column have an entry for each string.

    Attributes
    ----------
    path : Path
        The file.
    strings : sequence of str or of list of str
        A reader gives lists where its format marks the tokens, and otherwise the text as typed.
    lines : list of int
        Where each string starts in the file, from 1.
    labels : list of str
        As typed, and "" where one is missing. The list is empty if the file has no labels.
    columns : list of (str, sequence of str)
        The names and cells that stand beside predictions.
    warnings : list of str
        What the user should know of how the file was read.
    format : str
        The name of the file's format.
    groups : list of str
        The cells of the group column, if one is named.
    times : list of list of Time
        The cells of the time column, if one is named. A case has one for each event.
    has_decimal_comma : bool
        Whether the file may come from where 1.234 is over a thousand.
    settled : dict
        Fields of the layout that this file decided. Files that are read after it follow them.
    """

    path: Path
    strings: Sequence[Symbols]
    lines: list[int]
    labels: list[str] = field(default_factory=list)
    columns: list[tuple[str, Sequence[str]]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    format: str = ""
    groups: list[str] = field(default_factory=list)
    times: list[list[Time]] = field(default_factory=list)
    has_decimal_comma: bool = False
    settled: dict[str, Any] = field(default_factory=dict)

    def error(self, index: int, cause: str) -> InputError:
        """An error that names the file and the line of this string."""
        return line_error(self.path, self.lines[index], cause)
