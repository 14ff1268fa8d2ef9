"""Patterns whose steps may be tied to each other, or to the ends of the string."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import lean_loop
from shufflelab.common.errors import InputError
from shufflelab.common.limits import MAX_STRING_LENGTH
from shufflelab.language.base import Hypothesis
from shufflelab.language.notation import Gaps, Pattern, format_motif, parse_motif
from shufflelab.language.strings import String, Strings, encode, symbol_text

FREE = -1
"""How an array spells a gap of any size."""


@dataclass(frozen=True, repr=False)
class Motif(Hypothesis):
    """The strings that hold some steps in order, with gaps of any size or of a fixed size.

    Parameters
    ----------
    steps : tuple of tuple of str
        For each step, the symbols that match it. An empty tuple matches any symbol.
    gaps : tuple of (int or None)
        The number of symbols before each step and after the last one. None allows any number.

    Examples
    --------
    >>> motif = Motif.parse("(start):a b{2}c")
    >>> motif.gaps, motif.embedding("abbxxc"), motif.to_regex()
    ((0, None, 2, None), (0, 2, 5), '(?s)\\\\Aa.*?b.{2}c')
    """

    steps: Pattern
    gaps: Gaps

    def __post_init__(self) -> None:
        if len(self.gaps) != len(self.steps) + 1:
            raise InputError("A motif needs one gap before each step, and one after the last.")
        if not all(gap is None or 0 <= gap <= MAX_STRING_LENGTH for gap in self.gaps):
            raise InputError(f"A fixed gap must be from 0 to {MAX_STRING_LENGTH:,} symbols.")

    @classmethod
    def plain(cls, steps: Iterable[tuple[str, ...]]) -> "Motif":
        """The steps as a subsequence, with no ties."""
        pattern = tuple(steps)
        return cls(pattern, (None,) * (len(pattern) + 1))

    @classmethod
    def parse(cls, text: str) -> "Motif":
        """Read a pattern with ties, as `str` writes it.

        Parameters
        ----------
        text : str
            Such as `a:b c`, `a{2}b` or `(start):a`.

        Returns
        -------
        Motif
        """
        return cls(*parse_motif(text))

    def __str__(self) -> str:
        return format_motif(self.steps, self.gaps)

    def __repr__(self) -> str:
        return f"Motif.parse({str(self)!r})"

    @property
    def motifs(self) -> tuple["Motif", ...]:
        return (self,)

    @property
    def is_plain(self) -> bool:
        """Whether it is the pattern of a shuffle ideal."""
        return all(self.steps) and all(gap is None for gap in self.gaps)

    def embedding(self, string: String) -> tuple[int, ...] | None:
        symbols = list(map(symbol_text, string))
        if not self.steps:
            return () if self.gaps[0] in (None, len(symbols)) else None
        indices: list[int] = []
        while len(indices) < len(self.steps):
            # A run of tied steps moves as one block, and its leftmost place leaves the most room.
            first, offsets = len(indices), [0]
            while (last := first + len(offsets)) < len(self.steps) and self.gaps[last] is not None:
                offsets.append(offsets[-1] + 1 + (self.gaps[last] or 0))
            low, high = indices[-1] + 1 if indices else 0, len(symbols) - 1 - offsets[-1]
            if (after := self.gaps[last]) is not None:
                low, high = max(low, high - after), high - after
            if (before := self.gaps[first]) is not None:
                low, high = max(low, before), min(high, before)
            block = list(zip(offsets, self.steps[first:last], strict=True))
            for start in range(low, high + 1):
                if all(not step or symbols[start + offset] in step for offset, step in block):
                    indices += [start + offset for offset in offsets]
                    break
            else:
                return None
        return tuple(indices)

    def accepts(self, strings: Strings) -> NDArray[np.bool_]:
        return match_all([self], strings)[0]

    def to_regex(self, separator: str | None = None) -> str:
        """A regular expression for `re.search` that finds a match in the same strings.

        Parameters
        ----------
        separator : str, default=None
            For strings of tokens: the one character that joins them, which no token may hold.
        """
        if separator is None:
            if any(len(symbol) != 1 for symbol in self.symbols):
                raise InputError(f"The symbols of {self} are tokens, so name their separator.")
            one, after, opening = ".", "", ""
        elif len(separator) != 1 or any(separator in s or not s for s in self.symbols):
            raise InputError("The separator must be one character that is in no token.")
        else:
            mark = re.escape(separator)
            after, opening = rf"(?:{mark}|\Z)", f"(?<![^{mark}])"
            one = f"(?:[^{mark}]+{after})"
        parts = ["(?s)", opening if self.gaps[0] is None else r"\A"]
        for index, gap in enumerate(self.gaps):
            if gap:
                parts.append(f"{one}{{{gap}}}")
            elif gap is None and 0 < index < len(self.steps):
                parts.append(f"{one}*?")
            if index < len(self.steps):
                step = self.steps[index]
                choice = "|".join(map(re.escape, step))
                parts.append((f"(?:{choice})" if step[1:] else choice) + after if step else one)
        return "".join(parts) + ("" if self.gaps[-1] is None else r"\Z")

    def to_json(self) -> dict[str, Any]:
        return {"kind": "motif", "pattern": str(self)}


def match_all(motifs: Sequence[Motif], strings: Strings) -> NDArray[np.bool_]:
    """Whether each motif (a row) is in each string (a column)."""
    encoded = encode(strings)
    code = {symbol: index for index, symbol in enumerate(encoded.alphabet)}
    codes = encoded.codes.astype(np.uint32, copy=False)
    held = np.empty((len(motifs), len(encoded)), np.bool_)
    for motif, row in zip(motifs, held, strict=True):
        allowed = np.zeros((len(motif.steps), len(code) + 1), np.bool_)
        for index, step in enumerate(motif.steps):
            allowed[index, [code[s] for s in step if s in code] if step else slice(None)] = True
        gaps = np.array([FREE if gap is None else gap for gap in motif.gaps], np.int64)
        _match(allowed, gaps, codes, encoded.offsets, row)
    return held


@lean_loop
def _match(
    allowed: NDArray[np.bool_],
    gaps: NDArray[np.int64],
    codes: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    held: NDArray[np.bool_],
) -> None:
    """`Motif.embedding` for many strings."""
    steps = len(allowed)
    for row in range(len(held)):
        low, stop, first = offsets[row], offsets[row + 1], 0
        found = steps > 0 or gaps[0] == FREE or gaps[0] == stop - low
        while found and first < steps:
            last, span = first + 1, 0
            while last < steps and gaps[last] != FREE:
                span += gaps[last] + 1
                last += 1
            high = stop - 1 - span
            if gaps[last] != FREE:
                high -= gaps[last]
                low = max(low, high)
            if gaps[first] != FREE:
                place = offsets[row] + gaps[first]
                low, high = max(low, place), min(high, place)
            found = False
            while low <= high and not found:
                if allowed[np.uint64(first), codes[np.uint64(low)]]:
                    at, step = low, first + 1
                    while step < last and allowed[step, codes[at + gaps[step] + 1]]:
                        at += gaps[step] + 1
                        step += 1
                    found = step == last
                low += 1
            low, first = low + span, last
        held[row] = found
