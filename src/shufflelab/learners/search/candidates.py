"""Patterns that could join a union without changing a label that it gets right."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray
from scipy.signal import lfilter

from shufflelab.learners.search.background import MAX_LENGTH
from shufflelab.learners.search.gaps import PackedStrings, embed, presence

Member = tuple[int, ...]
"""A pattern, as the bit masks of its steps."""
Rows = NDArray[np.uint64]
"""A set of the sample's strings, with one bit for each."""

_DENSE_BEAM = 4
_ABSENT_BEAM = 24
# The beam for dense patterns ends after so many lengths without a better one.
_PATIENCE = 2


def as_rows(chosen: NDArray[np.bool_]) -> Rows:
    padded = np.append(chosen, np.zeros(-len(chosen) % 64, np.bool_))
    return np.packbits(padded, bitorder="little").view(np.uint64)


class Candidates:
    """Proposes patterns that none of the `forbidden` strings contains."""

    def __init__(self, text: PackedStrings, forbidden: Rows) -> None:
        self._text, self._forbidden = text, forbidden
        self._length = max(1, int(np.median(text.stops - text.starts)))
        self._holders: dict[Member, Rows] = {}

    def holders(self, member: Member) -> Rows:
        """The strings that contain the pattern."""
        if member not in self._holders:
            ends = self._text.ends(np.array(member, np.uint64))
            self._holders[member] = as_rows(ends <= self._text.stops)
        return self._holders[member]

    def edits(self, member: Member, needed: Rows, longer: bool, sets: bool) -> Iterator[Member]:
        """The patterns one symbol away that all the `needed` strings contain."""
        for place, step in enumerate(member):
            bits = (1 << symbol for symbol in range(self._text.ahead.shape[1]))
            for other in [step ^ bit for bit in bits] if sets else [0]:
                edited = (*member[:place], *([other] if other else []), *member[place + 1 :])
                held = self.holders(edited)
                if not (held & self._forbidden | needed & ~held).any():
                    yield edited
        for replaced in (0, 1) if longer else (1,):
            held = self._with_one_symbol(member, replaced)
            wrong = held & self._forbidden | needed & ~held
            for place, symbol in np.argwhere(~wrong.any(axis=2)).tolist():
                yield (*member[:place], 1 << symbol, *member[place + replaced :])

    def densest(
        self, missing: Rows, wanted: Rows, frequencies: NDArray[np.float64], price: float
    ) -> Member | None:
        """A pattern for some `missing` strings, with many `wanted` ones for its probability.

        Where positives are background strings that hold a true pattern, that pattern and all its
        extensions are equally dense. The `price` of a symbol then picks the shortest.
        """
        beam: list[Member] = [()]
        best, highest, idle = None, -np.inf, 0
        while beam and idle < _PATIENCE:
            held = np.array([self._with_one_symbol(member, 0) for member in beam])
            chances = np.array([self._chances(member, frequencies) for member in beam])[:, None]
            new = np.maximum(_count(held & missing), 1e-9)
            merit = -np.log(chances) - price * (len(beam[0]) + 2) / new
            density = merit + np.log(np.maximum(_count(held & wanted), 1e-9))
            usable = (new >= 1) & (_count(held & self._forbidden) == 0)
            idle += best is not None
            if usable.any() and density[usable].max() > highest:
                best = next(_ranked(beam, -density, usable))
                highest, idle = density[usable].max(), 0
            beam = list(islice(_ranked(beam, -merit - np.log(new), new >= 1), _DENSE_BEAM))
        return best

    def absent(self, frequencies: NDArray[np.float64], longest: int) -> list[Member]:
        """Short patterns, likely in the background, none of which extends another."""
        beam: list[Member] = [()]
        found: list[Member] = []
        while beam and len(beam[0]) < longest:
            held = np.array([self._with_one_symbol(member, 0) for member in beam])
            chances = np.array([self._chances(member, frequencies) for member in beam])[:, None]
            counts = _count(held & self._forbidden)
            rarity = (counts + 1) / chances
            ranked = _ranked(beam, rarity, counts == 0)
            minimal = (new for new in ranked if not any(extends(new, old) for old in found))
            found += list(islice(minimal, _ABSENT_BEAM))
            beam = list(islice(_ranked(beam, rarity, counts > 0), _ABSENT_BEAM))
        return found

    def _with_one_symbol(self, member: Member, replaced: int) -> NDArray[np.uint64]:
        """By place and symbol, who holds the pattern with that symbol for `replaced` steps."""
        text, steps = self._text, np.array(member, np.uint64)
        firsts = [text.starts]
        for step in steps[:, None]:
            firsts.append(embed(text.ahead, step, firsts[-1], text.stops))
        gaps = zip(firsts, text.limits(steps)[replaced:], strict=False)
        held = [presence(text.ahead, first, limit).T for first, limit in gaps]
        return np.array(held, np.uint64).reshape(-1, text.ahead.shape[1], len(self._forbidden))

    def _chances(self, member: Member, frequencies: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each symbol, the chance that a string of the usual length holds it and the pattern.

        The waits for the steps are geometric and add up, so the symbol's place does not matter.
        """
        ending = np.append(1.0, np.zeros(min(self._length, MAX_LENGTH)))
        for step in member:
            chance = frequencies[step.bit_length() - 1]
            ending = lfilter([0, chance], [1, chance - 1], ending)
        left = np.arange(len(ending))[::-1]
        return (1 - (1 - frequencies[:, None]) ** left) @ ending + 1e-300


def extends(member: Member, other: Member) -> bool:
    """Whether every string that contains `member` contains `other`, step for step."""
    steps = iter(member)
    return all(any(not step & ~wanted for step in steps) for wanted in other)


def _count(rows: Rows) -> NDArray[np.int64]:
    return np.bitwise_count(rows).sum(axis=-1, dtype=np.int64)


def _ranked(
    beam: list[Member], ranks: NDArray[np.float64], allowed: NDArray[np.bool_]
) -> Iterator[Member]:
    """The distinct allowed insertions, lowest rank first. Arrays go by member, place and symbol."""
    seen = set()
    for parent, place, symbol in np.argwhere(allowed)[np.argsort(ranks[allowed], kind="stable")]:
        member = (*beam[parent][:place], 1 << int(symbol), *beam[parent][place:])
        if member not in seen:
            seen.add(member)
            yield member
