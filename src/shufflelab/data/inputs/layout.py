"""What the user says about a file."""

from collections.abc import Sequence
from dataclasses import dataclass

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import DEFAULT_ENCODING

COLUMNS = (
    "string_column",
    "step_columns",
    "label_column",
    "case_column",
    "event_column",
    "order_column",
)
LISTS = ("order_column", "keep_label", "classifier")
_SPELT_OUT = {"space": " ", "tab": "\t", r"\t": "\t"}


@dataclass(frozen=True)
class Layout:
    """How to read a file. The fields are named like the flags, and the keys of a study's `corpus`.

    Parameters
    ----------
    format : str, optional
        A key of `shufflelab.data.formats.FORMATS`. By default it is detected.
    string_column, label_column : str, optional
        Names, or numbers from 1. In XES, `label_column` names an attribute of the case.
    case_column, event_column : str, optional
        The columns of an event log. In XES, `event_column` names an attribute of the event.
    order_column : str or sequence of str, default=()
        What to sort a case's events by, the most significant first. It is kept as a tuple.
    date_order : {"dmy", "mdy", "ymd"}, optional
        For dates that can be read in two ways.
    token_separator : str, optional
        What stands between tokens, or "space" or "tab". By default symbols are characters.
    upper_case : bool, default=False
        Read all symbols as upper case.
    encoding : str, default="utf-8-sig"
        The encoding of a text file.
    sheet : str, optional
        A workbook's sheet, by name or number. By default the first.
    strip : bool, optional
        Whether white space round a string is dropped. By default the strings decide.
    lists : bool, optional
        Whether a cell such as `[12, 7]` is a list of tokens. By default the strings decide.
    group_column : str, optional
        The column, or in XES the case attribute, that says which strings belong together.
    time_column : str, optional
        The column or XES attribute with each string's time. A case's is that of its first event.
    step_columns : str, optional
        `FIRST:LAST`, in a table that has a column for each step of the string.
    quotes : bool, optional
        Whether cells may be quoted as in CSV. By default they may, unless that joins rows of a TSV.
    keep_label : str or sequence of str, default=()
        Labels that are classes, though they look like slips or marks for a missing value.
    empty_lines : bool, optional
        Whether an empty line of plain text is the empty string. By default it is skipped, with a
        warning.
    lifecycle : str, optional
        In an event log, keep only the events with this `lifecycle:transition`, or "all".
    classifier : sequence of str, default=()
        In XES, the attributes that make up an event's symbol. The training file settles them.
    symbol_data : bool, optional
        Whether `a/1` in an Abbadingo file is the symbol `a` with data. Training settles it too.
    in_study, in_python : bool, default=False
        Messages then name the keys of a study, or keyword arguments, in place of flags.

    Examples
    --------
    >>> Layout(case_column="case", event_column="event", order_column="time").order_column
    ('time',)
    """

    format: str | None = None
    string_column: str | None = None
    label_column: str | None = None
    case_column: str | None = None
    event_column: str | None = None
    order_column: Sequence[str] | None = ()
    date_order: str | None = None
    token_separator: str | None = None
    upper_case: bool = False
    encoding: str = DEFAULT_ENCODING
    sheet: str | None = None
    strip: bool | None = None
    lists: bool | None = None
    group_column: str | None = None
    time_column: str | None = None
    step_columns: str | None = None
    quotes: bool | None = None
    keep_label: Sequence[str] | None = ()
    classifier: Sequence[str] | None = ()
    symbol_data: bool | None = None
    empty_lines: bool | None = None
    lifecycle: str | None = None
    in_study: bool = False
    in_python: bool = False

    def __post_init__(self) -> None:
        for key in LISTS:
            names = getattr(self, key) or ()
            object.__setattr__(self, key, (names,) if isinstance(names, str) else (*names,))
        if self.token_separator == "":
            raise InputError(f"{self.option('token_separator')} is empty; omit it for characters.")
        if self.string_column and self.step_columns:
            both = f"{self.option('string_column')} and {self.option('step_columns')}"
            raise InputError(f"{both} each say where the strings are; remove one.")
        if self.is_event_log and (self.string_column or self.step_columns):
            clash = self.option("string_column" if self.string_column else "step_columns")
            raise InputError(
                f"An event log has a row for each event, not a string; remove {clash}."
            )

    @property
    def is_event_log(self) -> bool:
        return bool(self.case_column or self.event_column or self.order_column)

    @property
    def separator(self) -> str | None:
        """The token separator itself, where the user spelt it out."""
        typed = self.token_separator
        return typed and _SPELT_OUT.get(typed.lower(), typed)

    def option(self, name: str) -> str:
        """How this user sets a field: by a flag, a key of the study, or a keyword."""
        if self.in_python:
            return name
        return f"corpus.{name}" if self.in_study else f"--{name.replace('_', '-')}"

    def switch(self, name: str, on: bool) -> str:
        """Like `option`, with the value of a field that is on or off."""
        if self.in_python:
            return f"{name}={on}"
        if self.in_study:
            return f"corpus.{name}: {str(on).lower()}"
        return self.option(name if on else f"no_{name}")

    def setting(self, name: str, value: str) -> str:
        """Like `option`, with a value that can be typed as it stands."""
        if self.in_python:
            return f"{name}={value!r}"
        typed = value if value.isalnum() or (value == "-" and not self.in_study) else repr(value)
        joint = ": " if self.in_study else "=" if value.startswith("-") else " "
        return self.option(name) + joint + typed
