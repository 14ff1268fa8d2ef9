"""What every kind of hypothesis can do."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.strings import EncodedStrings, String, Strings


class _HasSymbols(Protocol):
    @property
    def symbols(self) -> frozenset[str]: ...


AnyMotif = TypeVar("AnyMotif", bound=_HasSymbols, covariant=True)
"""The class of patterns, `Motif`, is itself a hypothesis, so this module cannot name it."""


class Grounds(NamedTuple):
    """Each string's reason, and how much each motif (a row) counts in it: -1 if not at all."""

    texts: list[str]
    weights: NDArray[np.float64]


class Hypothesis(ABC, Generic[AnyMotif]):
    """A set of strings, defined by which of some patterns a string holds, or by an automaton.

    `str` gives one line of text, and `string in hypothesis` tests one string.

    Attributes
    ----------
    motifs : tuple of Motif
        The patterns that it looks for.
    symbols : frozenset of str
        The symbols that those patterns name.
    size : int
        The number of distinct patterns.

    Examples
    --------
    >>> from shufflelab.language.hypotheses import parse_hypothesis
    >>> union = parse_hypothesis("ab + c")
    >>> "axb" in union, union.size, sorted(union.symbols)
    (True, 2, ['a', 'b', 'c'])
    """

    @abstractmethod
    def __str__(self) -> str: ...

    @property
    @abstractmethod
    def motifs(self) -> tuple[AnyMotif, ...]: ...

    @abstractmethod
    def accepts(self, strings: Strings) -> NDArray[np.bool_]:
        """For each string, whether it belongs to the set.

        Parameters
        ----------
        strings : iterable of str or of token sequences
            The strings.

        Returns
        -------
        ndarray of bool
        """

    @abstractmethod
    def embedding(self, string: String) -> tuple[int, ...] | None:
        """Find the symbols for which a string is accepted.

        Parameters
        ----------
        string : str or sequence of tokens
            One string.

        Returns
        -------
        tuple of int or None
            Their indices, from 0, or None if the string is rejected. A pattern gives its leftmost
            match, and a union that of its first pattern that matches.
        """

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The hypothesis as plain data, which `hypothesis_from_json` reads."""

    def __contains__(self, string: String) -> bool:
        return self.embedding(string) is not None

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset().union(*(motif.symbols for motif in self.motifs))

    @property
    def size(self) -> int:
        return len(set(self.motifs))

    # Reasons and automata are built from the rest. The defaults describe a union.

    def grounds(self, strings: EncodedStrings, held: NDArray[np.bool_]) -> Grounds:
        """Why each string gets its label, given which of `motifs` (the rows of `held`) it holds."""
        texts, weights = np.empty(len(strings), object), np.full(held.shape, -1.0)
        if not self.motifs:
            return Grounds(
                np.where(self.accepts(strings), "accepted", "otherwise").tolist(), weights
            )
        index = {motif: row for row, motif in enumerate(self.motifs)}
        lengths = strings.lengths if self.special_lengths else np.zeros(len(strings), int)
        for length in np.unique(lengths).tolist():
            motifs, left = self.at_length(length).motifs, lengths == length
            for motif in motifs:
                taken = left & held[index[motif]]
                texts[taken], weights[index[motif], taken], left = f"has {motif}", 1, left & ~taken
            texts[left] = " and ".join(f"lacks {motif}" for motif in motifs) or "otherwise"
        return Grounds(texts.tolist(), weights)

    def verdict(self, held: Sequence[bool]) -> bool:
        """Whether a string is accepted, given which of `motifs` it holds."""
        return any(held)

    def is_settled(self, held: Sequence[bool]) -> bool:
        """Whether the verdict would stand whichever further motifs the string held."""
        return any(held)

    @property
    def special_lengths(self) -> frozenset[int]:
        """The lengths of string that have patterns of their own."""
        return frozenset()

    def at_length(self, length: int) -> "Hypothesis":
        """A hypothesis without special lengths that agrees on the strings of this length."""
        return self
