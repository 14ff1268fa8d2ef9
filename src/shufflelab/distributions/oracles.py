"""Oracles that answer statistical queries: from a distribution, or from labelled strings."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.common.errors import InputError
from shufflelab.distributions.queries import Contrast, Event, Query
from shufflelab.distributions.sources import Number, Source
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.notation import Pattern
from shufflelab.language.progress import progress_table
from shufflelab.language.strings import Alphabet, Strings, encode

Weights = NDArray[Any]
Symbols = tuple[str, ...]

_TABLES_KEPT = 128
_ANSWERS_KEPT = 8192


class Oracle:
    """All that an algorithm may know: the alphabet, the greatest length n, and `ask`."""

    def __init__(self, alphabet: Alphabet, n: int) -> None:
        self.alphabet, self.n = alphabet, n
        self.queries = 0
        """How many queries it has answered."""

    def ask(self, query: Query | Contrast) -> Number:
        """Answer a statistical query, and count it in `queries`.

        Parameters
        ----------
        query : Query
            Such as `positive_given` makes.

        Returns
        -------
        float or Fraction
        """
        self.queries += 1
        return self._answer(query)

    def _answer(self, query: Query | Contrast) -> Number:
        raise NotImplementedError


class UnconditionalOracle(Oracle):
    """Answers a conditional query by two unconditional ones to another oracle, which counts them.

    The second form of each theorem gives the tolerance that the other oracle needs.

    Parameters
    ----------
    oracle : Oracle
        The oracle that is asked.

    Attributes
    ----------
    queries : int
        How many queries it has answered.

    Examples
    --------
    >>> plain = SampledOracle(["ab", "aa", "bb", "ba"], [True, False, False, False])
    >>> starts_with_a = Event(followed_by=("a",))
    >>> query = Query(starts_with_a._replace(positive=True), given=starts_with_a)
    >>> UnconditionalOracle(plain).ask(query), plain.queries
    (0.5, 2)
    """

    def __init__(self, oracle: Oracle) -> None:
        super().__init__(oracle.alphabet, oracle.n)
        self._oracle = oracle

    def _answer(self, query: Query | Contrast) -> Number:
        if isinstance(query, Contrast) or query.given is None:
            return self._oracle.ask(query)
        part = self._oracle.ask(Query(query.event, serves=query))
        whole = self._oracle.ask(Query(query.given, serves=query))
        return part / whole if whole > 0 else 0 * whole


class _TableOracle(Oracle):
    """Reads each probability from a table of where a pattern ends and what follows it."""

    def __init__(self, alphabet: Alphabet, n: int) -> None:
        super().__init__(alphabet, n)
        self._codes = {symbol: code for code, symbol in enumerate(alphabet)}
        self._table = lru_cache(_TABLES_KEPT)(self._tabulate)
        self._probability = lru_cache(_ANSWERS_KEPT)(self._sum)

    def _answer(self, query: Query | Contrast) -> Number:
        return query.value(self._probability, self.alphabet)

    def _sum(self, event: Event) -> Number:
        if event.or_unfollowed:
            plain = event._replace(or_unfollowed=False)
            followed = plain._replace(ends_at=None, followed_by=self.alphabet)
            anywhere = followed._replace(contains=(), followed_by=None)
            return self._sum(plain) + self._sum(anywhere) - self._sum(followed)
        table = self._table(event.contains, event.length, event.avoids)[..., int(event.positive)]
        columns = list(range(len(self.alphabet) + 1))
        if event.followed_by is not None:
            columns = self._coded(event.followed_by)
        if event.ends_at == "last":
            columns = [column for column in columns if column == len(self.alphabet)]
        elif event.ends_at is not None:
            table = table[event.ends_at : event.ends_at + 1]
        return self._share(table[:, columns].sum())

    def _coded(self, symbols: Iterable[str]) -> list[int]:
        return [self._codes[symbol] for symbol in symbols if symbol in self._codes]

    def _tabulate(self, pattern: Pattern, length: int | None, avoids: Symbols) -> Weights:
        """Weights by the embedding's end, the next symbol (last: none), and all or positive."""
        raise NotImplementedError

    def _share(self, weight: Any) -> Number:
        raise NotImplementedError


class ExactOracle(_TableOracle):
    """True answers for a source and a target, in time linear in n.

    A forward pass follows the progress in the pattern, the progress in the target and the last
    symbol up to the end of the embedding. A backward pass gives the chance of a positive after.

    Parameters
    ----------
    source : Source
        The distribution of the strings.
    target : ShuffleIdeal
        The pattern that labels them.

    Attributes
    ----------
    queries : int
        How many queries it has answered.

    Examples
    --------
    >>> oracle = ExactOracle(Source.uniform("ab", 3, exact=True), ShuffleIdeal("ab"))
    >>> oracle.ask(Query(Event(positive=True)))
    Fraction(1, 2)
    """

    def __init__(self, source: Source, target: ShuffleIdeal) -> None:
        super().__init__(source.alphabet, source.n)
        self._source, self._total = source, source.total_weight
        self._target = progress_table(target.pattern, source.alphabet)
        self._before = lru_cache(_TABLES_KEPT)(self._forward)
        self._after = lru_cache(_TABLES_KEPT)(self._backward)

    def _share(self, weight: Any) -> Number:
        return self._source.ratio(weight, self._total)

    def _tabulate(self, pattern: Pattern, length: int | None, avoids: Symbols) -> Weights:
        before, after = self._before(pattern, avoids), self._after(length, avoids)
        return (before[: len(after), ..., None] * after).sum(axis=1)

    def _without(self, symbols: Symbols) -> Source:
        steps = self._source.steps.copy()
        steps[..., self._coded(symbols)] = 0
        return replace(self._source, steps=steps)

    def _forward(self, pattern: Pattern, avoids: Symbols) -> Weights:
        """Weights by the embedding's end, the target's state there, and the next symbol."""
        source, states, size = self._without(avoids), len(self._target), len(self.alphabet)
        # The pattern's last state leads to a sink, so that it holds only the strings just arrived.
        ours = np.vstack([progress_table(pattern, self.alphabet), np.empty(size, np.intp)])
        ours[-2:] = len(pattern) + 1
        both = (ours[:, None] * states + self._target).reshape(-1, size)
        walked = source.walk(both, self.n)
        arrived = np.array([weights[-2 * states : -states] for weights in walked])
        steps = source.steps[np.arange(self.n + 1) % len(source.steps)]
        return np.concatenate([arrived @ steps, arrived.sum(axis=2, keepdims=True)], axis=2)

    def _backward(self, length: int | None, avoids: Symbols) -> Weights:
        """The weight of all ways to finish, and of the positive ones, on `_forward`'s axes."""
        source, stopping = self._without(avoids), self._source.stopping_weights
        if length is not None:
            stopping = np.where(np.arange(self.n + 1) == length, stopping, 0)[: length + 1]
        labels = np.zeros((len(self._target), 2), stopping.dtype)
        labels[:, 0] = labels[-1, 1] = 1
        after = np.zeros((len(stopping), len(labels), len(self.alphabet) + 1, 2), labels.dtype)
        after[:, :, -1] = stopping[:, None, None] * labels
        contexts = source.contexts
        for end in range(len(stopping) - 1, 0, -1):
            finishing = source.step(end) @ after[end, :, :-1] + after[end, :, -1:]
            after[end - 1, :, :-1] = finishing[self._target, contexts]
        return after


class SampledOracle(_TableOracle):
    """Frequencies in one sample of strings, whose labels are true for the positives.

    Parameters
    ----------
    strings : sequence of str
        The sample.
    positive : iterable of bool
        Each string's label; 1 and 0, or +1 and -1, also serve.

    Attributes
    ----------
    queries : int
        How many queries it has answered.

    Examples
    --------
    >>> oracle = SampledOracle(["ab", "ba", "bb", "aab"], [True, False, False, True])
    >>> oracle.ask(Query(Event(followed_by=("a",))))
    0.5
    """

    def __init__(self, strings: Strings, positive: Iterable[Any]) -> None:
        self._strings, labels = encode(strings), np.array(list(positive))
        if not len(labels) or labels.shape != (len(self._strings),):
            raise InputError("Expected one or more strings, and one label for each.")
        if not np.isin(labels, (-1, 0, 1)).all():
            raise InputError("Labels must be True and False, 1 and 0, or +1 and -1.")
        self._positive = labels == 1
        super().__init__(self._strings.alphabet, int(self._strings.lengths.max()))

    def _share(self, weight: Any) -> Number:
        return int(weight) / len(self._positive)

    def _tabulate(self, pattern: Pattern, length: int | None, avoids: Symbols) -> Weights:
        strings, banned = self._strings, np.zeros(len(self.alphabet), np.uint8)
        banned[self._coded(avoids)] = 1
        rows = np.arange(len(strings))
        if length is not None:
            rows = rows[strings.lengths == length]
        table = np.zeros((self.n + 1, len(self.alphabet) + 1, 2), np.int64)
        automaton = progress_table(pattern, self.alphabet)
        _count(strings.codes, strings.offsets, rows, self._positive, automaton, banned, table)
        return table


@compiled
def _count(
    codes: NDArray[Any],
    offsets: NDArray[np.int64],
    rows: NDArray[np.int64],
    positive: NDArray[np.bool_],
    automaton: NDArray[np.intp],
    banned: NDArray[np.uint8],
    table: NDArray[np.int64],
) -> None:
    last = len(automaton) - 1
    for row in rows:
        string = codes[offsets[row] : offsets[row + 1]]
        state = end = bans = 0
        for code in string:
            end += state < last
            state = automaton[state, code]
            bans += int(banned[code])
        if state == last and not bans:
            following = np.int64(string[end]) if end < len(string) else len(banned)
            table[end, following, 0] += 1
            table[end, following, 1] += positive[row]
