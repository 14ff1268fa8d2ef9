"""Uniform, i.i.d., product and Markov distributions over strings."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.common.errors import InputError
from shufflelab.language.strings import Alphabet, EncodedStrings, symbol_text

Number = float | Fraction
Probabilities = Sequence[Number]
Lengths = int | Probabilities
"""One length n, or the probabilities of the lengths 1 to n."""

_SUM_TOLERANCE = 1e-4
_DRAWS_AT_ONCE = 1 << 20


@dataclass(frozen=True, eq=False)
class Source:
    """A distribution over strings whose length is independent of their symbols.

    Make one with `uniform`, `iid`, `product` or `markov`. With `exact=True` every probability
    computed from it is a `Fraction`, and 0.1 stands for 1/10.

    Attributes
    ----------
    alphabet : tuple of str
        The symbols.
    n : int
        The greatest length.
    is_exact : bool
        Whether its probabilities are fractions.

    Examples
    --------
    >>> source = Source.iid("ab", [0.25, 0.75], 8)
    >>> source.sample(3, np.random.default_rng(0)).lengths
    array([8, 8, 8])
    """

    alphabet: Alphabet
    steps: NDArray[Any]
    """Weights by position, context and symbol. An axis that does not matter has one entry."""
    lengths: NDArray[Any]
    """The weights of the lengths 0 to n."""
    scale: int = 1
    """What a row of `steps` sums to. Exact weights are integers, which outrun fractions."""

    @classmethod
    def uniform(cls, alphabet: Iterable[str], lengths: Lengths, *, exact: bool = False) -> "Source":
        """Independent symbols that are all equally likely.

        Parameters
        ----------
        alphabet : iterable of str
            The symbols.
        lengths : int or sequence of float
            One length n, or the probabilities of the lengths 1 to n.
        exact : bool, default=False
            Compute in fractions, not floats.

        Examples
        --------
        >>> Source.uniform("ab", [0.5, 0.5]).n
        2
        """
        symbols = tuple(alphabet)
        return cls.iid(symbols, [Fraction(1, len(symbols)) for _ in symbols], lengths, exact=exact)

    @classmethod
    def iid(
        cls,
        alphabet: Iterable[str],
        probabilities: Probabilities,
        lengths: Lengths,
        *,
        exact: bool = False,
    ) -> "Source":
        """Independent symbols with the same probabilities at every position.

        Parameters
        ----------
        alphabet : iterable of str
            The symbols.
        probabilities : sequence of float
            One for each symbol.
        lengths : int or sequence of float
            One length n, or the probabilities of the lengths 1 to n.
        exact : bool, default=False
            Compute in fractions, not floats.

        Examples
        --------
        >>> Source.iid("ab", [0.1, 0.9], 5, exact=True).is_exact
        True
        """
        return _source(alphabet, [[probabilities]], lengths, exact)

    @classmethod
    def product(
        cls,
        alphabet: Iterable[str],
        probabilities: Sequence[Probabilities],
        lengths: Lengths | None = None,
        *,
        exact: bool = False,
    ) -> "Source":
        """Independent symbols whose probabilities depend on the position.

        Parameters
        ----------
        alphabet : iterable of str
            The symbols.
        probabilities : sequence of sequences of float
            A row for each position.
        lengths : int or sequence of float, default=None
            As for `iid`. By default every string uses every row.
        exact : bool, default=False
            Compute in fractions, not floats.

        Examples
        --------
        >>> Source.product("ab", [[1, 0], [0.5, 0.5], [0, 1]]).n
        3
        """
        rows = [[row] for row in probabilities]
        source = _source(alphabet, rows, len(rows) if lengths is None else lengths, exact)
        if source.n > len(rows):
            raise InputError(f"Strings of length {source.n} need as many rows, not {len(rows)}.")
        return source

    @classmethod
    def markov(
        cls,
        alphabet: Iterable[str],
        initial: Probabilities,
        transitions: Sequence[Probabilities],
        lengths: Lengths,
        *,
        exact: bool = False,
    ) -> "Source":
        """Symbols whose probabilities depend on the symbol before.

        Parameters
        ----------
        alphabet : iterable of str
            The symbols.
        initial : sequence of float
            The probabilities of the first symbol.
        transitions : sequence of sequences of float
            A row for each current symbol; the paper's M is the transpose.
        lengths : int or sequence of float
            One length n, or the probabilities of the lengths 1 to n.
        exact : bool, default=False
            Compute in fractions, not floats.

        Examples
        --------
        >>> Source.markov("ab", [1, 0], [[0, 1], [1, 0]], 4).alphabet
        ('a', 'b')
        """
        if len(transitions) != len(initial):
            raise InputError(f"Expected {len(initial)} rows of transitions, one for each symbol.")
        return _source(alphabet, [[initial, *transitions]], lengths, exact)

    @property
    def n(self) -> int:
        """The greatest length."""
        return len(self.lengths) - 1

    @property
    def is_exact(self) -> bool:
        return self.steps.dtype == object

    @property
    def contexts(self) -> NDArray[np.intp]:
        """The context that each symbol leaves behind. A string starts in context 0."""
        return np.arange(1, len(self.alphabet) + 1) * (self.steps.shape[1] > 1)

    @property
    def stopping_weights(self) -> NDArray[Any]:
        """For each length, the factor that puts `walk`'s weights over `total_weight`."""
        padding = [self.scale ** (self.n - length) for length in range(self.n + 1)]
        return self.lengths * np.array(padding, self.lengths.dtype)

    @property
    def total_weight(self) -> Any:
        return self.lengths.sum() * self.scale**self.n

    def step(self, position: int) -> NDArray[Any]:
        """The weights, by context and symbol, of the symbol at this index."""
        return self.steps[position % len(self.steps)]

    def walk(self, table: NDArray[Any], symbols: int, context: int = 0) -> Iterator[NDArray[Any]]:
        """The weight of each state of an automaton, by context, after 0, 1, … `symbols` symbols.

        `table` has the next state by state and symbol, and state 0 starts. After i symbols, a
        weight over `scale ** i` is a probability.
        """
        shape = (len(table), self.steps.shape[1])
        destinations = (table * shape[1] + self.contexts).ravel()
        weights = np.zeros(shape, self.steps.dtype)
        weights[0, context] = 1
        yield weights
        for position in range(symbols):
            moved = np.zeros(weights.size, weights.dtype)
            np.add.at(moved, destinations, (weights @ self.step(position)).ravel())
            weights = moved.reshape(shape)
            yield weights

    def ratio(self, part: Any, whole: Any) -> Number:
        """One weight over another, as a fraction if the source is exact; 0 over nothing."""
        part, whole = (part, whole) if whole else (0, 1)
        return Fraction(part, whole) if self.is_exact else float(part / whole)

    def sample(self, count: int, rng: np.random.Generator) -> EncodedStrings:
        """Draw strings. From equal generators, a smaller sample is the start of a larger one.

        Parameters
        ----------
        count : int
            The number of strings.
        rng : numpy.random.Generator

        Returns
        -------
        EncodedStrings
            Learners and hypotheses take it in place of a list of strings.
        """
        steps, lengths = _cumulative(self.steps), _cumulative(self.lengths)
        empty: NDArray[Any] = np.empty(0, np.uint8 if len(self.alphabet) < 256 else np.uint32)
        codes, sizes = [empty], [np.zeros(1, np.int64)]
        rows = max(1, _DRAWS_AT_ONCE // (self.n + 1))
        for first in range(0, count, rows):
            draws = rng.random((min(rows, count - first), self.n + 1))
            sizes.append(np.searchsorted(lengths, draws[:, -1], side="right"))
            codes.append(np.empty(sizes[-1].sum(), empty.dtype))
            _spell(steps, self.contexts, draws, sizes[-1], codes[-1])
        offsets = np.concatenate(sizes).cumsum()
        return EncodedStrings(np.concatenate(codes), offsets, self.alphabet)


def rational(value: Number) -> Fraction:
    """The number as it is written, so that 0.1 is 1/10."""
    return value if isinstance(value, Fraction) else Fraction(str(value))


def _source(
    alphabet: Iterable[str], steps: Sequence[Sequence[Probabilities]], lengths: Any, exact: bool
) -> Source:
    symbols = tuple(map(symbol_text, alphabet))
    if not symbols or len(set(symbols)) < len(symbols):
        raise InputError(f"The alphabet must list one or more symbols once each, not {symbols}.")
    if not steps or any(len(row) != len(symbols) for rows in steps for row in rows):
        raise InputError(f"Expected rows of {len(symbols)} probabilities, one for each symbol.")
    if isinstance(lengths, Integral):
        if int(lengths) < 1:
            raise InputError(f"The length must be at least 1, not {lengths}.")
        lengths = [0] * (int(lengths) - 1) + [1]
    weights, scale = _weights(steps, exact)
    return Source(symbols, weights, _weights([0, *lengths], exact)[0], scale)


def _weights(rows: Any, exact: bool) -> tuple[NDArray[Any], int]:
    """Rows of probabilities as weights that all have one sum, and that sum."""
    values = np.array(rows, float)
    sums = values.sum(axis=-1, keepdims=True)
    if not ((values >= 0).all() and (abs(sums - 1) <= _SUM_TOLERANCE).all()):
        raise InputError("Probabilities must not be negative, and each row must sum to 1.")
    if not exact:
        return values / sums, 1
    fractions = np.frompyfunc(rational, 1, 1)(np.array(rows, object))
    fractions = fractions / fractions.sum(axis=-1, keepdims=True)
    scale = lcm(*(value.denominator for value in fractions.flat))
    return np.frompyfunc(int, 1, 1)(fractions * scale), scale


def _cumulative(weights: NDArray[Any]) -> NDArray[np.float64]:
    # Dividing by the last sum ends each row at exactly 1, so no draw falls beyond it.
    sums = weights.cumsum(axis=-1)
    return (sums / sums[..., -1:]).astype(float)


@compiled
def _spell(
    cumulative: NDArray[np.float64],
    contexts: NDArray[np.intp],
    draws: NDArray[np.float64],
    sizes: NDArray[np.int64],
    codes: NDArray[Any],
) -> None:
    written = 0
    for row in range(len(sizes)):
        context = 0
        for position in range(sizes[row]):
            step = position if len(cumulative) > 1 else 0
            code = 0
            for symbol in range(cumulative.shape[2]):
                code += cumulative[step, context, symbol] <= draws[row, position]
            codes[written], context = code, contexts[code]
            written += 1
