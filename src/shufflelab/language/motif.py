"""Patterns: steps in order, which may be tied to each other or to the ends of the string."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import lean_loop
from shufflelab.common.errors import InputError
from shufflelab.common.limits import MAX_STRING_LENGTH
from shufflelab.language.automaton import Automaton
from shufflelab.language.base import Hypothesis
from shufflelab.language.notation import Gaps, Ignored, Pattern, format_motif, parse_motif
from shufflelab.language.regex import pattern_regex
from shufflelab.language.strings import EncodedStrings, String, Strings, encode, symbol_text
from shufflelab.language.wording import Part, pattern_in_words

FREE = -1
"""How an array spells a gap of any size."""
NOTATION_VERSION = 2
"""The version of a saved model whose patterns count or ignore symbols. Others have version 1."""


@dataclass(frozen=True, init=False, repr=False)
class Motif(Hypothesis["Motif"]):
    """A pattern, and so the strings that hold its steps in order. `ShuffleIdeal` is the same class.

    A pattern is *plain* if each gap between its steps may have any size. Its strings, those that
    contain it as a subsequence, are a shuffle ideal. A gap of a fixed size is called a *tie*.

    Parameters
    ----------
    pattern : iterable, default=()
        The steps. Each is a symbol, or a collection of symbols of which any will do.
    gaps : sequence of (int or None), default=None
        The number of symbols before each step and after the last one, where None allows any
        number. If it is given, an empty step matches any symbol.
    times : int, default=1
        In how many places it must match; they may overlap. Only a run can be counted: a pattern
        whose steps are all tied to each other, and not to an end.
    ignored : Ignored, default=None
        Symbols that are deleted from a string before it is matched. Those left are called a *tier*.
    steps : iterable, default=None
        Another name for `pattern`.

    Attributes
    ----------
    steps : tuple of tuple of str
        The symbols of each step, sorted. A plain pattern has them as `pattern` too.
    gaps : tuple of (int or None)
        As above, and so are `times` and `ignored`.

    Examples
    --------
    >>> ideal = ShuffleIdeal.parse("(a|b|d)a(b|c)")
    >>> "dcac" in ideal, ideal.embedding("dcac")
    (True, (0, 2, 3))
    >>> ideal == Motif([{"a", "b", "d"}, "a", {"b", "c"}])
    True
    >>> motif = Motif.parse("(start):a b{2}c")
    >>> motif.gaps, motif.embedding("abbxxc"), motif.to_regex()
    ((0, None, 2, None), (0, 2, 5), '(?s)\\\\Aa.*?b.{2}c')
    >>> Motif.parse("a:a (2 times) (ignoring x)").embedding("axaab")
    (0, 2, 3)
    """

    steps: Pattern
    gaps: Gaps
    times: int = 1
    ignored: Ignored | None = None

    def __init__(
        self,
        pattern: Iterable[Any] = (),
        gaps: Iterable[int | None] | None = None,
        times: int = 1,
        ignored: Ignored | None = None,
        *,
        steps: Iterable[Any] | None = None,
    ) -> None:
        steps = tuple(map(_as_step, pattern if steps is None else steps))
        if gaps is None and not all(steps):
            raise InputError("A step of a pattern needs at least one symbol.")
        gaps = (None,) * (len(steps) + 1) if gaps is None else tuple(gaps)
        if len(gaps) != len(steps) + 1:
            raise InputError("A motif needs one gap before each step, and one after the last.")
        if not all(gap is None or 0 <= gap <= MAX_STRING_LENGTH for gap in gaps):
            raise InputError(f"A fixed gap must be from 0 to {MAX_STRING_LENGTH:,} symbols.")
        object.__setattr__(self, "steps", steps)
        object.__setattr__(self, "gaps", gaps)
        if times != 1:
            if not 1 < times <= MAX_STRING_LENGTH:
                raise InputError(f"A count must be from 1 to {MAX_STRING_LENGTH:,}.")
            if not steps or None in gaps[1:-1] or (gaps[0], gaps[-1]) != (None, None):
                raise InputError("Only a run, such as a:b or a{2}b, can be counted.")
            object.__setattr__(self, "times", times)
        if ignored is not None:
            if ignored.all_but and not ignored.symbols:
                raise InputError("A pattern cannot ignore every symbol.")
            if any(ignored.covers(symbol) for step in steps for symbol in step):
                raise InputError("A pattern cannot ignore a symbol of its own steps.")
            # Without a tie, ignoring changes nothing.
            if ignored.symbols and not (all(steps) and all(gap is None for gap in gaps)):
                listed = _as_step(ignored.symbols)
                object.__setattr__(self, "ignored", Ignored(listed, ignored.all_but))

    @classmethod
    def parse(cls, text: str) -> "Motif":
        """Read a pattern, as `str` writes it.

        Parameters
        ----------
        text : str
            Such as `abc`, `(a|b)c`, `"log in" "pay"` or, with ties, `(start):a b{2}c`.

        Returns
        -------
        Motif
        """
        return cls(*parse_motif(text))

    def __str__(self) -> str:
        return format_motif(self.steps, self.gaps, self.times, self.ignored)

    def __repr__(self) -> str:
        return f"{'ShuffleIdeal' if self.is_plain else 'Motif'}.parse({str(self)!r})"

    def __len__(self) -> int:
        return len(self.steps)

    @property
    def pattern(self) -> Pattern:
        """The steps, for code that knows only plain patterns and would overlook a tie."""
        if not self.is_plain:
            raise InputError(f"This needs a plain pattern, but {self} has a tie, a count or (any).")
        return self.steps

    @property
    def motifs(self) -> tuple["Motif", ...]:
        return (self,)

    @property
    def is_plain(self) -> bool:
        """Whether it is the pattern of a shuffle ideal."""
        return self.times == 1 and all(self.steps) and all(gap is None for gap in self.gaps)

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(self.ignored.symbols if self.ignored else ()).union(*self.steps)

    def in_words(self) -> list[Part]:
        """The pattern in plain words, to follow "has" or "lacks".

        Returns
        -------
        list of (str, bool)
            The pieces of the phrase, each with whether it is a symbol, so that a page can mark it.

        Examples
        --------
        >>> Motif.parse('"close":"reply"').in_words()
        [('close', True), (', and directly after it ', False), ('reply', True)]
        """
        return list(pattern_in_words(self.steps, self.gaps, self.times, self.ignored))

    def embedding(self, string: String) -> tuple[int, ...] | None:
        symbols = list(map(symbol_text, string))
        if self.ignored is None and self.times == 1:
            return self._leftmost(symbols, 0)
        seen = [i for i, s in enumerate(symbols) if not (self.ignored and self.ignored.covers(s))]
        symbols, start, matched = [symbols[index] for index in seen], 0, set[int]()
        for _ in range(self.times):
            if (found := self._leftmost(symbols, start)) is None:
                return None
            start = min(found, default=0) + 1
            matched.update(found)
        return tuple(seen[index] for index in sorted(matched))

    def _leftmost(self, symbols: list[str], earliest: int) -> tuple[int, ...] | None:
        if not self.steps:
            return () if self.gaps[0] in (None, len(symbols)) else None
        indices: list[int] = []
        while len(indices) < len(self.steps):
            # A run of tied steps moves as one block, and its leftmost place leaves the most room.
            first, offsets = len(indices), [0]
            while (last := first + len(offsets)) < len(self.steps) and self.gaps[last] is not None:
                offsets.append(offsets[-1] + 1 + (self.gaps[last] or 0))
            low, high = indices[-1] + 1 if indices else earliest, len(symbols) - 1 - offsets[-1]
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
        if not self.is_plain:
            return match_all([self], strings)[0]
        encoded = encode(strings)
        code = {symbol: index for index, symbol in enumerate(encoded.alphabet)}
        advances = np.zeros((len(self) + 1, len(code) + 1), np.uint8)
        for state, step in enumerate(self.steps):
            for symbol in code.keys() & step:
                advances[state, code[symbol]] = 1
        accepted = np.empty(len(encoded), np.bool_)
        _match_plain(advances, encoded.codes, encoded.offsets, accepted)
        return accepted

    def automaton(self, alphabet: Iterable[str] = ()) -> Automaton:
        """The smallest deterministic automaton that accepts a plain pattern's strings.

        Parameters
        ----------
        alphabet : iterable of str, default=()
            Symbols besides the pattern's own.

        Returns
        -------
        Automaton
            It has an `alphabet`, and `transitions`: for each state, a dict from symbols to states.
            State 0 starts, and the last state accepts.
        """
        symbols = tuple(sorted(self.symbols.union(map(symbol_text, alphabet))))
        transitions = tuple(
            {symbol: state + (symbol in step) for symbol in symbols}
            for state, step in enumerate((*self.pattern, ()))
        )
        return Automaton(symbols, transitions)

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
        elif len(separator) != 1 or any(separator in s or not s for s in self.symbols):
            raise InputError("The separator must be one character that is in no token.")
        return pattern_regex(self.steps, self.gaps, self.times, self.ignored, separator)

    def to_json(self) -> dict[str, Any]:
        if self.is_plain:
            return {"kind": "ideal", "pattern": [list(step) for step in self.steps]}
        version = {"version": NOTATION_VERSION} if notation_version([self]) > 1 else {}
        return {"kind": "motif", **version, "pattern": str(self)}


ShuffleIdeal = Motif


def _as_step(step: Any) -> tuple[str, ...]:
    if isinstance(step, str) or not isinstance(step, Iterable):
        return (symbol_text(step),)
    return tuple(sorted(set(map(symbol_text, step))))


def notation_version(motifs: Iterable[Motif]) -> int:
    """The oldest version of the saved form that can hold these patterns."""
    return NOTATION_VERSION if any(motif.times > 1 or motif.ignored for motif in motifs) else 1


def on_tier(strings: EncodedStrings, ignored: Ignored) -> EncodedStrings:
    """The strings without the ignored symbols."""
    kept = tier_indices(strings, ignored)
    offsets = np.searchsorted(kept, strings.offsets)
    return EncodedStrings(strings.codes[kept], offsets, strings.alphabet)


def tier_indices(strings: EncodedStrings, ignored: Ignored) -> NDArray[np.intp]:
    """The indices in `strings.codes` of the symbols that are not ignored."""
    seen = np.array([*(not ignored.covers(s) for s in strings.alphabet), not ignored.all_but])
    return np.flatnonzero(seen[strings.codes])


def match_all(motifs: Sequence[Motif], strings: Strings) -> NDArray[np.bool_]:
    """Whether each motif (a row) is in each string (a column)."""
    encoded = encode(strings)
    code = {symbol: index for index, symbol in enumerate(encoded.alphabet)}
    tiers = {}
    for ignored in {motif.ignored for motif in motifs}:
        tier = on_tier(encoded, ignored) if ignored else encoded
        codes = tier.codes.astype(np.uint32, copy=False)
        tiers[ignored] = codes, tier.offsets[:-1], tier.offsets[1:]
    held, no_places = np.empty((len(motifs), len(encoded)), np.bool_), np.empty((0, 0), np.int64)
    for motif, row in zip(motifs, held, strict=True):
        allowed, gaps = as_arrays(motif, code)
        match_spans(allowed, gaps, motif.times, *tiers[motif.ignored], row, no_places)
    return held


def as_arrays(motif: Motif, code: dict[str, int]) -> tuple[NDArray[np.bool_], NDArray[np.int64]]:
    """The codes that each step allows, and the gaps. The last code is for unknown symbols."""
    allowed = np.zeros((len(motif), len(code) + 1), np.bool_)
    for index, step in enumerate(motif.steps):
        allowed[index, [code[s] for s in step if s in code] if step else slice(None)] = True
    return allowed, np.array([FREE if gap is None else gap for gap in motif.gaps], np.int64)


@lean_loop
def match_spans(
    allowed: NDArray[np.bool_],
    gaps: NDArray[np.int64],
    times: int,
    codes: NDArray[np.uint32],
    starts: NDArray[np.int64],
    stops: NDArray[np.int64],
    held: NDArray[np.bool_],
    places: NDArray[np.int64],
) -> None:
    """`Motif.embedding` for spans of `codes`. Unless `places` is empty, it gets the indices."""
    steps = len(allowed)
    for row in range(len(held)):
        low, stop, first = starts[row], stops[row], 0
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
                place = starts[row] + gaps[first]
                low, high = max(low, place), min(high, place)
            missing = times
            while low <= high and missing:
                if allowed[np.uint64(first), codes[np.uint64(low)]]:
                    at, step = low, first + 1
                    while step < last and allowed[step, codes[at + gaps[step] + 1]]:
                        at += gaps[step] + 1
                        step += 1
                    if len(places) and step == last:
                        for index in range(last - 1, first - 1, -1):
                            places[row, (times - missing) * steps + index] = at
                            at -= gaps[index] + 1
                    missing -= step == last
                low += 1
            low, first, found = low + span, last, not missing
        held[row] = found


@lean_loop
def _match_plain(
    advances: NDArray[np.uint8],
    codes: NDArray[Any],
    offsets: NDArray[np.int64],
    accepted: NDArray[np.bool_],
) -> None:
    """Without ties the loop needs no branch."""
    for row in range(len(accepted)):
        state = np.uint64(0)
        for code in codes[offsets[row] : offsets[row + 1]]:
            state += np.uint64(advances[state, code])
        accepted[row] = state == len(advances) - 1
