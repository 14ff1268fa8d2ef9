"""Telling a column of strings, such as `[["abc"], ["cab"]]`, from strings of one token."""

from typing import Any

_FEWEST_DISTINCT = 4


def has_one_token_each(strings: Any) -> bool:
    """Whether these are lists of one `str` each, as a column of strings is after `tolist`."""
    return isinstance(strings, list | tuple) and all(
        isinstance(row, list | tuple) and len(row) == 1 and isinstance(row[0], str)
        for row in strings
    )


def is_column_of_strings(strings: Any) -> bool:
    """Whether these are single tokens that hardly repeat, from which nothing could be learned."""
    if not has_one_token_each(strings):
        return False
    distinct = {row[0] for row in strings if len(row[0]) > 1}
    return len(distinct) >= _FEWEST_DISTINCT and 2 * len(distinct) > len(strings)
