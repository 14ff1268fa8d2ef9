"""One reader for each format of file, and the table that lists them.

A reader is a module with `recognises(source)` and `read(source)`. To add a format, write one and
give it a line in `FORMATS`.
"""

import re
from dataclasses import replace
from typing import Protocol

from shufflelab.common.errors import InputError, suggestion
from shufflelab.data.formats import (
    abbadingo,
    fasta,
    fastq,
    lines,
    parquet,
    spmf,
    stamina,
    table,
    xes,
    xlsx,
)
from shufflelab.data.inputs.layout import COLUMNS
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source


class Reader(Protocol):
    """What each format's module provides."""

    def recognises(self, source: Source) -> bool: ...
    def read(self, source: Source) -> Records: ...


# The first reader that recognises a file reads it.
FORMATS: dict[str, Reader] = {
    "xlsx": xlsx,
    "parquet": parquet,
    "xes": xes,
    "spmf": spmf,
    "abbadingo": abbadingo,
    "stamina": stamina,
    "fastq": fastq,
    "fasta": fasta,
    "table": table,
    "lines": lines,
}
_WITH_COLUMNS = ("xlsx", "parquet", "xes", "table")
_SPLITTING = ("group_column", "time_column")
_UNSUPPORTED = {
    rb"PK\x03\x04": "a zip file, or a workbook other than xlsx. Unpack it, or save it as xlsx",
    rb"\xd0\xcf\x11\xe0": "an xls or encrypted workbook. Save it as xlsx without a password",
    rb"(?s).{257}ustar(\0| +\0)": "a tar archive. Unpack it",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard. Use gzip, bzip2 or xz",
    rb"ARROW1\0": "an Arrow or Feather file. Save it as Parquet",
}


def read_records(source: Source) -> Records:
    """The file's strings, by the reader that the layout names or that recognises the file."""
    layout = source.layout
    name, option = layout.format or _detect(source), layout.option("format")
    if name not in FORMATS:
        raise InputError(f"{option}: there is no format {name!r}. {suggestion(name, FORMATS)}")
    if layout.is_event_log and name not in _WITH_COLUMNS:
        raise InputError(f"An event log is a table with a row per event; remove {option}.")
    for key in (*_SPLITTING, "step_columns"):
        if getattr(layout, key) and name not in _WITH_COLUMNS:
            raise InputError(f"The format {name} has no columns; remove {layout.option(key)}.")
    records = FORMATS[name].read(source)
    if layout.lifecycle and name != "xes" and not layout.is_event_log:
        raise InputError(f"{source.path} is no event log; remove {layout.option('lifecycle')}.")
    if not records.strings:
        raise InputError(f"{source.path} holds no strings, read as {name}.")
    return replace(records, format=records.format or name)


def _detect(source: Source) -> str:
    named = {key for key in (*COLUMNS, *_SPLITTING) if getattr(source.layout, key)}
    for mark, description in _UNSUPPORTED.items():
        if re.match(mark, source.content) and not xlsx.recognises(source):
            raise InputError(f"{source.path} is {description}.")
    # A FASTA header has fields, of which one may be the label.
    with_headers = ("fastq", "fasta") if named == {"label_column"} else ()
    names = [name for name in FORMATS if not named or name in (*_WITH_COLUMNS, *with_headers)]
    return next((name for name in names if FORMATS[name].recognises(source)), "table")
