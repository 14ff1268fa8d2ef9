"""The flags that say how to read a file of strings, shared by `learn` and `predict`."""

from enum import StrEnum
from typing import Annotated

import typer


class FileFormat(StrEnum):
    table = "table"
    abbadingo = "abbadingo"
    fasta = "fasta"
    lines = "lines"


class DateParts(StrEnum):
    dmy = "dmy"
    mdy = "mdy"
    ymd = "ymd"


def _column(text: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="NAME", help=text)


Format = Annotated[FileFormat | None, typer.Option("--format", help="By default, detected.")]
StringColumn = Annotated[str | None, _column("A name or a number; by default `string`.")]
LabelColumn = Annotated[str | None, _column("A name or a number; by default `label`.")]
CaseColumn = Annotated[str | None, _column("In an event log, what ties events into a string.")]
EventColumn = Annotated[str | None, _column("In an event log, the symbols.")]
OrderColumn = Annotated[str | None, _column("In an event log, numbers or times to sort by.")]
DateOrder = Annotated[DateParts | None, typer.Option(help="For dates such as 01/02/2024.")]
TokenSeparator = Annotated[
    str | None,
    typer.Option(metavar="TEXT", help="Symbols are the tokens between this, such as `space`."),
]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="Such as cp1252 or utf-16.")]
