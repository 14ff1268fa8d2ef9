"""What a reader is told of a file, and what it returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import DEFAULT_ENCODING, line_error

Symbols = str | list[str]
COLUMNS = ("string_column", "label_column", "case_column", "event_column", "order_column")
_SPELT_OUT = {"space": " ", "tab": "\t", r"\t": "\t"}


@dataclass(frozen=True)
class Layout:
    """The user's options, named as in a study's `corpus` section."""

    format: str | None = None
    string_column: str | None = None
    label_column: str | None = None
    case_column: str | None = None
    event_column: str | None = None
    order_column: str | None = None
    date_order: str | None = None
    token_separator: str | None = None
    upper_case: bool = False
    encoding: str = DEFAULT_ENCODING
    in_study: bool = False
    """Messages then name keys of the study, not flags."""

    def __post_init__(self) -> None:
        if self.token_separator == "":
            raise InputError(f"{self.option('token_separator')} is empty; omit it for characters.")
        if not self.is_event_log:
            return
        if not (self.case_column and self.event_column):
            needed = f"{self.option('case_column')} and {self.option('event_column')}"
            raise InputError(f"An event log needs both {needed}.")
        if self.string_column or self.format not in (None, "table"):
            clash = self.option("string_column" if self.string_column else "format")
            raise InputError(f"An event log is a table with a row per event; remove {clash}.")

    @property
    def is_event_log(self) -> bool:
        return bool(self.case_column or self.event_column or self.order_column)

    @property
    def separator(self) -> str | None:
        typed = self.token_separator
        return typed and _SPELT_OUT.get(typed.lower(), typed)

    def option(self, name: str) -> str:
        return f"corpus.{name}" if self.in_study else f"--{name.replace('_', '-')}"

    def symbols(self, text: str) -> Symbols:
        """The text itself, or its tokens."""
        separator = self.separator
        if separator is None:
            return text
        tokens = text.split(None if separator == " " else separator)
        return list(filter(None, map(str.strip, tokens)))


@dataclass(frozen=True)
class Records:
    """A file's strings. Every list has an entry for each string."""

    path: Path
    format: str
    strings: Sequence[Symbols]
    lines: list[int]
    labels: list[str] = field(default_factory=list)
    """As typed, where the reader was asked for them."""
    columns: list[tuple[str, Sequence[str]]] = field(default_factory=list)
    """The names and cells that stand beside predictions."""

    def error(self, index: int, cause: str) -> InputError:
        return line_error(self.path, self.lines[index], cause)
