"""Shuffle ideals."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import lean_loop
from shufflelab.common.errors import InputError
from shufflelab.language.automaton import Automaton
from shufflelab.language.base import Hypothesis
from shufflelab.language.motif import Motif
from shufflelab.language.notation import Pattern, format_pattern, parse_union
from shufflelab.language.strings import String, Strings, encode, symbol_text


@dataclass(frozen=True, init=False, repr=False)
class ShuffleIdeal(Hypothesis):
    """The strings that contain a pattern as a subsequence.

    Parameters
    ----------
    pattern : iterable, default=()
        The steps. Each is a symbol, or a collection of symbols of which any will do.

    Attributes
    ----------
    pattern : tuple of tuple of str
        The symbols of each step, sorted.

    Examples
    --------
    >>> ideal = ShuffleIdeal.parse("(a|b|d)a(b|c)")
    >>> "dcac" in ideal, ideal.embedding("dcac")
    (True, (0, 2, 3))
    >>> ideal == ShuffleIdeal([{"a", "b", "d"}, "a", {"b", "c"}])
    True
    """

    pattern: Pattern

    def __init__(self, pattern: Iterable[Any] = ()) -> None:
        steps = tuple(map(_as_step, pattern))
        if not all(steps):
            raise InputError("A step of a pattern needs at least one symbol.")
        object.__setattr__(self, "pattern", steps)

    @classmethod
    def parse(cls, text: str) -> "ShuffleIdeal":
        """Read a pattern, as `str` writes it.

        Parameters
        ----------
        text : str
            Such as `abc`, `(a|b)c` or `"log in" "pay"`.

        Returns
        -------
        ShuffleIdeal
        """
        patterns = parse_union(text)
        if len(patterns) != 1:
            raise InputError(f'{text!r} is a union, not one pattern. Write the symbol + as "+".')
        return cls(patterns[0])

    def __str__(self) -> str:
        return format_pattern(self.pattern)

    def __repr__(self) -> str:
        return f"ShuffleIdeal.parse({str(self)!r})"

    def __len__(self) -> int:
        return len(self.pattern)

    @property
    def motifs(self) -> tuple[Motif, ...]:
        return (Motif.plain(self.pattern),)

    def embedding(self, string: String) -> tuple[int, ...] | None:
        symbols = enumerate(map(symbol_text, string))
        indices = []
        for step in self.pattern:
            index = next((index for index, symbol in symbols if symbol in step), None)
            if index is None:
                return None
            indices.append(index)
        return tuple(indices)

    def accepts(self, strings: Strings) -> NDArray[np.bool_]:
        encoded = encode(strings)
        code = {symbol: index for index, symbol in enumerate(encoded.alphabet)}
        advances = np.zeros((len(self) + 1, len(code) + 1), np.uint8)
        for state, step in enumerate(self.pattern):
            for symbol in code.keys() & step:
                advances[state, code[symbol]] = 1
        accepted = np.empty(len(encoded), np.bool_)
        _run(advances, encoded.codes, encoded.offsets, accepted)
        return accepted

    def automaton(self, alphabet: Iterable[str] = ()) -> Automaton:
        """The smallest deterministic automaton that accepts the ideal.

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
        symbols = tuple(sorted(set(alphabet).union(*self.pattern)))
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
        return self.motifs[0].to_regex(separator)

    def to_json(self) -> dict[str, Any]:
        return {"kind": "ideal", "pattern": [list(step) for step in self.pattern]}


def _as_step(step: Any) -> tuple[str, ...]:
    if isinstance(step, str) or not isinstance(step, Iterable):
        return (symbol_text(step),)
    return tuple(sorted(set(map(symbol_text, step))))


@lean_loop
def _run(
    advances: NDArray[np.uint8],
    codes: NDArray[Any],
    offsets: NDArray[np.int64],
    accepted: NDArray[np.bool_],
) -> None:
    for row in range(len(accepted)):
        state = np.uint64(0)
        for code in codes[offsets[row] : offsets[row + 1]]:
            state += np.uint64(advances[state, code])
        accepted[row] = state == len(advances) - 1
