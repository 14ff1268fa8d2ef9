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


def pattern_at_places(steps: Pattern, gaps: Gaps, length: int) -> list[Part] | None:
    """For strings of one length: a pattern with each place counted from the start.

    None if no step has a fixed place.

    >>> pattern_at_places((("G",),), (None, 29), 60)
    [('G', True), (' at 31', False)]
    """
    places = _places(gaps, length)
    if not places or not all(1 <= place <= length for place in places.values()):
        return None
    if gaps[-1] is not None and places[len(steps) - 1] != length - gaps[-1]:
        # It is tied to both ends, and fits only strings of another length.
        return None
    parts: list[Part] = []
    for run in _runs(steps, places):
        first, last = run[0], run[-1]
        if first and first in places:
            parts.append((", and " if first - 1 in places else ", and after it ", False))
        elif first:
            parts.append((f", and {_distance(gaps[first])} ", False))
        if len(run) > 1:
            parts.append(("".join(steps[index][0] for index in run), True))
            parts.append((f" at {places[first]}\N{EN DASH}{places[last]}", False))
            continue
        parts += _symbols_in_words(steps[first], "or") if steps[first] else [("any symbol", False)]
        if first in places:
            parts.append((f" at {places[first]}", False))
    return parts


def _places(gaps: Gaps, length: int) -> dict[int, int]:
    """By its index, the place from 1 of each step that a chain of fixed gaps ties to an end."""
    places, count = {}, len(gaps) - 1
    place = length + 1
    for index in reversed(range(count)):
        if (after := gaps[index + 1]) is None:
            break
        place -= after + 1
        places[index] = place
    place = 0
    for index in range(count):
        if (before := gaps[index]) is None:
            break
        place += before + 1
        places[index] = place
    return places


def _runs(steps: Pattern, places: dict[int, int]) -> list[list[int]]:
    """The indices of the steps. Single letters at neighbouring places are one run."""

    def is_placed_letter(index: int) -> bool:
        return index in places and len(steps[index]) == 1 and len(steps[index][0]) == 1

    runs: list[list[int]] = []
    for index in range(len(steps)):
        are_letters = is_placed_letter(index - 1) and is_placed_letter(index)
        if are_letters and places[index] == places[index - 1] + 1:
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def _steps_in_words(steps: Pattern, gaps: Gaps) -> Iterator[Part]:
    if not steps:
        size = gaps[0]
        yield "any string" if size is None else f"a string of {counted(size, 'symbol')}", False
        return
    if len(steps) > 2 and len(set(steps)) == 1 and steps[0] and set(gaps) == {None}:
        yield from _symbols_in_words(steps[0], "or")
        yield f", at least {len(steps)} times", False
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
