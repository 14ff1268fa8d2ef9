"""How far a string has got through one pattern, as the state of an automaton."""

from functools import cache
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.notation import Gaps, Ignored, Pattern
from shufflelab.language.strings import Alphabet


class _Shape(Protocol):
    """The fields of a `Motif`."""

    @property
    def steps(self) -> Pattern: ...
    @property
    def gaps(self) -> Gaps: ...
    @property
    def times(self) -> int: ...
    @property
    def ignored(self) -> Ignored | None: ...


def progress_table(pattern: Pattern, alphabet: Alphabet) -> NDArray[np.intp]:
    """For a plain pattern, the next state by state and symbol. A state counts the steps matched."""
    advances = [[symbol in step for symbol in alphabet] for step in (*pattern, ())]
    return np.array(advances, np.intp) + np.arange(len(advances))[:, None]


class MotifProgress:
    """A motif as cells that each take one symbol. Bit i of a state: i cells may have been taken.

    A counted motif keeps its number of matches in the bits from its last cell up.
    """

    def __init__(self, motif: _Shape, alphabet: Alphabet) -> None:
        self._waits, self._takes, cell = 0, [0] * len(alphabet), 0
        for gap, step in zip(motif.gaps, (*motif.steps, None), strict=True):
            self._waits |= (gap is None) << cell
            skipped = (1 << (gap or 0)) - 1 << cell
            cell += gap or 0
            for code, symbol in enumerate(alphabet):
                fits = step is not None and (not step or symbol in step)
                self._takes[code] |= skipped | fits << cell
            cell += step is not None
        self._cells, self._is_counted = cell, motif.times > 1
        ignored = motif.ignored
        self._unseen = [code for code, s in enumerate(alphabet) if ignored and ignored.covers(s)]
        self.complete = motif.times << cell
        self.for_good = self.complete if motif.gaps[-1] is None else None
        self.successors = cache(self._successors)

    def _successors(self, bits: int) -> list[int]:
        states = self._counting(bits) if self._is_counted else self._matching(bits)
        for code in self._unseen:
            states[code] = bits
        return states

    def _counting(self, bits: int) -> list[int]:
        matches = bits >> self._cells << self._cells
        return [min(matches + ((bits & takes) << 1 | 1), self.complete) for takes in self._takes]

    def _matching(self, bits: int) -> list[int]:
        states = [(bits & takes) << 1 | bits & self._waits for takes in self._takes]
        # Whatever lies behind a cell that can wait must still pass that cell, so it adds nothing.
        behind = [max((state & self._waits).bit_length() - 1, 0) for state in states]
        return [state >> low << low for state, low in zip(states, behind, strict=True)]
