"""Parquet files, read as tables. A column of lists holds strings of tokens."""

import json
from collections.abc import Iterator
from typing import Any

from shufflelab.common.cells import csv_text
from shufflelab.common.errors import InputError
from shufflelab.common.sheets import MAX_CELLS, Flaw
from shufflelab.common.unpacking import check_size
from shufflelab.data.formats import table
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source

_BATCH_ROWS = 512


def recognises(source: Source) -> bool:
    return source.content.startswith(b"PAR1") and b"\0" in source.content


def read(source: Source) -> Records:
    try:
        import pyarrow.parquet
    except ImportError:
        raise source.missing_extra("a Parquet file", "parquet") from None
    flaws: dict[int, Flaw] = {}
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(source.content))
        text = "".join(_csv_pieces(file, source, flaws))
    except InputError:
        raise
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{source.path} is damaged, or no Parquet file: {cause!r:.100}") from None
    return table.read(source.as_csv(text, flaws))


def _csv_pieces(file: Any, source: Source, flaws: dict[int, Flaw]) -> Iterator[str]:
    """The table as text. Each column's first null is noted in `flaws`."""
    about = file.metadata
    groups = map(about.row_group, range(about.num_row_groups))
    check_size(source.path, sum(group.total_byte_size for group in groups))
    if about.num_rows * about.num_columns > MAX_CELLS:
        raise InputError(f"{source.path} is over the limit of {MAX_CELLS:,} cells a table.")
    yield csv_text([file.schema_arrow.names])
    # Repeated values are stored once, so the size is known only as they are written out.
    size = done = 0
    for batch in file.iter_batches(_BATCH_ROWS, use_threads=False):
        check_size(source.path, size + batch.nbytes)
        columns = list(map(_cells, batch.columns))
        for index, column in enumerate(batch.columns):
            if index not in flaws and (row := _first_null(column, columns)) is not None:
                cause = f"the string in row {done + row + 1:,} is null, or holds a null."
                remedy = "Fill it in, or remove the row."
                flaws[index] = Flaw(done + row + 2, f"{cause} {remedy}", ("string",))
        done += len(batch)
        piece = csv_text(zip(*columns, strict=True))
        size += len(piece)
        check_size(source.path, size)
        yield piece


def _first_null(column: Any, columns: list[list[str | None]]) -> int | None:
    """A row of several columns that are all null is an empty row, and does not count."""
    is_list = hasattr(column, "value_lengths")
    arrays = [column, column.flatten()] if is_list else [column]
    if not any(array.is_null(nan_is_null=True).true_count for array in arrays):
        return None
    for row, value in enumerate(column.to_pylist()):
        items = value if is_list and value is not None else [value]
        is_empty_row = len(columns) > 1 and all(cells[row] is None for cells in columns)
        if not is_empty_row and any(item is None or item != item for item in items):
            return row
    return None


def _cells(column: Any) -> list[str | None]:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type):
        column = column.cast(pyarrow.timestamp(column.type.unit))  # In UTC, with every digit.
    if not pyarrow.types.is_nested(column.type):
        try:
            return column.cast(pyarrow.large_string()).to_pylist()
        except (pyarrow.ArrowInvalid, pyarrow.ArrowNotImplementedError):
            return [None if value is None else str(value) for value in column.to_pylist()]
    return [
        None if value is None else json.dumps(value, ensure_ascii=False, default=str)
        for value in column.to_pylist()
    ]
