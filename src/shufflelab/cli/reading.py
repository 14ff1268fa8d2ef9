"""The flags that say how to read a file of strings, shared by `learn` and `predict`."""

from enum import StrEnum
from typing import Annotated

import typer


class DateParts(StrEnum):
    dmy = "dmy"
    mdy = "mdy"
    ymd = "ymd"


def _flag(text: str, metavar: str = "NAME") -> typer.models.OptionInfo:
    return typer.Option(metavar=metavar, help=text)


# A test holds this list to the table of formats, which --help should not have to import.
FORMAT_NAMES = "table, xlsx, parquet, xes, fasta, fastq, spmf, abbadingo, stamina or lines"

Format = Annotated[str | None, _flag(f"One of {FORMAT_NAMES}. By default it is detected.")]
StringColumn = Annotated[
    str | None, _flag("The column of strings, by name or number. By default `string`.")
]
StepColumns = Annotated[
    str | None, _flag("In a table with a column for each step, those columns.", "FIRST:LAST")
]
Quotes = Annotated[
    bool | None,
    typer.Option(
        "--quotes/--no-quotes",
        help="Whether a table's cells may be quoted, as in CSV. With --no-quotes, a quote is a "
        "character like any other.",
    ),
]
KeepLabels = Annotated[
    list[str] | None,
    _flag("A class that looks like a missing value, such as NA. Repeatable.", "LABEL"),
]
LabelColumn = Annotated[
    str | None,
    _flag(
        "The column of labels, by default `label`. In XES it is an attribute of the case, "
        "and in FASTA the number of a field of the header."
    ),
]
CaseColumn = Annotated[
    str | None, _flag("In an event log, the column that says which case an event belongs to.")
]
EventColumn = Annotated[
    str | None, _flag("In an event log, the column or XES attribute that names each event.")
]
OrderColumns = Annotated[
    list[str] | None,
    _flag("In an event log, numbers or times to sort by. Repeat it for a date and a time."),
]
GroupColumn = Annotated[
    str | None, _flag("Strings with one value here, such as a patient's, stay in one fold.")
]
TimeColumn = Annotated[
    str | None, _flag("Train on the earlier strings by this column, and test on the last fifth.")
]
DateOrder = Annotated[
    DateParts | None, typer.Option(help="The order of day, month and year in 01/02/2024.")
]
TokenSeparator = Annotated[
    str | None,
    typer.Option(
        metavar="TEXT",
        help="Split strings into tokens at this text, such as `space`. By default each character "
        "is a symbol.",
    ),
]
Sheet = Annotated[str | None, _flag("A workbook's sheet, by name or number. By default the first.")]
Strip = Annotated[
    bool | None,
    typer.Option(
        "--strip/--no-strip",
        help="Drop white space round each string, or keep it as symbols. By default it is "
        "dropped where it looks like padding.",
    ),
]
Lists = Annotated[
    bool | None,
    typer.Option(
        "--lists/--no-lists",
        help="Read a cell such as [12, 7] as a list of tokens, or as typed. By default it is a "
        "list where all cells are.",
    ),
]
EmptyLines = Annotated[
    bool | None,
    typer.Option(
        "--empty-lines/--no-empty-lines",
        help="In plain text, read an empty line as the empty string, or skip it.",
    ),
]
Lifecycle = Annotated[
    str | None,
    _flag(
        "In an event log, keep only the events with this lifecycle:transition, such as "
        "`complete`, or `all`."
    ),
]
Encoding = Annotated[str, _flag("The text's encoding, such as cp1252 or utf-16.")]
