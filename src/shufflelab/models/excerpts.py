"""Strings cut down to what a reader needs to see a match."""

from collections.abc import Iterator, Sequence

from shufflelab.data.inputs.records import Symbols

_WHOLE_CHARACTERS = 60
_WHOLE_TOKENS = 12
_MAX_MARKS = 40


def excerpt(
    string: Symbols, indices: Sequence[int], scale: int = 1
) -> Iterator[tuple[str | None, bool]]:
    """Each symbol, and whether it is marked. None stands for the middle of a long gap.

    `scale` is the number of lines that there is room for.
    """
    whole = _WHOLE_CHARACTERS
    if not isinstance(string, str):
        whole = max(_WHOLE_TOKENS, whole // (1 + max(map(len, string), default=0)))
    whole *= scale
    kept = whole if len(string) <= whole else max(1, whole // (2 * len(indices) + 2))

    def gap(start: int, end: int) -> Iterator[tuple[str | None, bool]]:
        is_short = end - start <= 2 * kept + 1
        ends = (
            string[start:end]
            if is_short
            else [*string[start : start + kept], None, *string[end - kept : end]]
        )
        return ((symbol, False) for symbol in ends)

    start = 0
    for index in indices[:_MAX_MARKS]:
        yield from gap(start, index)
        yield string[index], True
        start = index + 1
    yield from [(None, False)] if indices[_MAX_MARKS:] else gap(start, len(string))
