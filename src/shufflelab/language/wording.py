"""Patterns in plain words."""

from collections.abc import Iterator, Sequence

from shufflelab.common.words import counted
from shufflelab.language.notation import Gaps, Ignored, Pattern

Part = tuple[str, bool]
"""A piece of text, and whether it is one of the user's symbols."""


def pattern_in_words(
    steps: Pattern, gaps: Gaps, times: int, ignored: Ignored | None
) -> Iterator[Part]:
    yield from _steps_in_words(steps, gaps)
    if times > 1:
        yield f", at least {times} times", False
    if ignored:
        yield f", ignoring {'all but ' if ignored.all_but else ''}", False
        yield from _symbols_in_words(ignored.symbols, "and")


def _steps_in_words(steps: Pattern, gaps: Gaps) -> Iterator[Part]:
    if not steps:
        size = gaps[0]
        yield "any string" if size is None else f"a string of {counted(size, 'symbol')}", False
        return
    for index, (step, gap) in enumerate(zip(steps, gaps, strict=False)):
        if index:
            yield f", and {_distance(gap)} ", False
        yield from _symbols_in_words(step, "or") if step else [("any symbol", False)]
        if not index and gap is not None:
            yield f" in place {gap + 1}" if gap else " at the start", False
    if gaps[-1] is not None:
        opening = " and" if len(steps) == 1 and gaps[0] is not None else ""
        place = f"in place {gaps[-1] + 1} from the end" if gaps[-1] else "at the end"
        yield f"{opening} {place}", False


def _symbols_in_words(symbols: Sequence[str], conjunction: str) -> Iterator[Part]:
    for index, symbol in enumerate(symbols):
        if index:
            yield f" {conjunction} " if index == len(symbols) - 1 else ", ", False
        yield symbol, True


def _distance(gap: int | None) -> str:
    if gap is None:
        return "somewhere after it"
    return f"exactly {gap + 1} places after it" if gap else "directly after it"
