"""Unions of ideals, one of those per length, and the readers of every kind of hypothesis."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.automaton import automaton_from_json
from shufflelab.language.base import Hypothesis
from shufflelab.language.motif import Motif, ShuffleIdeal
from shufflelab.language.notation import EMPTY_UNION, MAX_DIGITS, parse_by_length, parse_union
from shufflelab.language.strings import String, Strings, encode


@dataclass(frozen=True)
class IdealUnion(Hypothesis[Motif]):
    """The strings that hold any of some patterns. The empty union rejects everything.

    Parameters
    ----------
    ideals : tuple of ShuffleIdeal, default=()
        The members. They are also an attribute of this name.

    Examples
    --------
    >>> union = IdealUnion((ShuffleIdeal("ab"), ShuffleIdeal("c")))
    >>> print(union, union.accepts(["axb", "c", "ba"]))
    ab + c [ True  True False]
    """

    ideals: tuple[ShuffleIdeal, ...] = ()

    def __str__(self) -> str:
        return " + ".join(map(str, self.ideals)) or EMPTY_UNION

    @property
    def motifs(self) -> tuple[Motif, ...]:
        return tuple(self.ideals)

    def embedding(self, string: String) -> tuple[int, ...] | None:
        found = (ideal.embedding(string) for ideal in self.ideals)
        return next((indices for indices in found if indices is not None), None)

    def accepts(self, strings: Strings) -> NDArray[np.bool_]:
        encoded = encode(strings)
        accepted = np.zeros(len(encoded), np.bool_)
        for ideal in self.ideals:
            accepted |= ideal.accepts(encoded)
        return accepted

    def to_json(self) -> dict[str, Any]:
        return {"kind": "union", "ideals": [ideal.to_json() for ideal in self.ideals]}


@dataclass(frozen=True)
class PatternPerLength(Hypothesis[Motif]):
    """A hypothesis for each string length. Strings of other lengths are rejected.

    Parameters
    ----------
    by_length : mapping of int to ShuffleIdeal or IdealUnion
        The hypothesis for each length. It is also an attribute of this name.

    Examples
    --------
    >>> patterns = PatternPerLength({2: ShuffleIdeal("a"), 3: ShuffleIdeal("ab")})
    >>> print(patterns, patterns.accepts(["ba", "bba", "abab"]))
    {2: a; 3: ab} [ True False False]
    """

    by_length: Mapping[int, ShuffleIdeal | IdealUnion]

    def __str__(self) -> str:
        return "{" + "; ".join(f"{n}: {self.by_length[n]}" for n in sorted(self.by_length)) + "}"

    @property
    def motifs(self) -> tuple[Motif, ...]:
        return tuple(motif for part in self.by_length.values() for motif in part.motifs)

    @property
    def special_lengths(self) -> frozenset[int]:
        return frozenset(self.by_length)

    def at_length(self, length: int) -> ShuffleIdeal | IdealUnion:
        return self.by_length.get(length, IdealUnion())

    def embedding(self, string: String) -> tuple[int, ...] | None:
        return self.at_length(len(string)).embedding(string)

    def accepts(self, strings: Strings) -> NDArray[np.bool_]:
        encoded = encode(strings)
        accepted = np.zeros(len(encoded), np.bool_)
        for length, hypothesis in self.by_length.items():
            rows = encoded.lengths == length
            accepted[rows] = hypothesis.accepts(encoded.take(rows))
        return accepted

    def to_json(self) -> dict[str, Any]:
        by_length = {str(n): self.by_length[n].to_json() for n in sorted(self.by_length)}
        return {"kind": "per-length", "by_length": by_length}


def union_of(ideals: Iterable[ShuffleIdeal]) -> ShuffleIdeal | IdealUnion:
    """The union, as a plain ideal where it has one member."""
    members = tuple(ideals)
    return members[0] if len(members) == 1 else IdealUnion(members)


def parse_hypothesis(text: str) -> Hypothesis:
    """The inverse of `str` for any hypothesis but a rule list, scorecard or automaton."""
    if text.lstrip().startswith("{"):
        unions = parse_by_length(text)
        return PatternPerLength({n: union_of(starmap(Motif, unions[n])) for n in unions})
    return union_of(starmap(Motif, parse_union(text)))


def hypothesis_from_json(value: Any) -> Hypothesis:
    """Read any pattern or model back from what its `to_json` gave.

    Parameters
    ----------
    value : dict
        The plain data.

    Returns
    -------
    Hypothesis
        A `Motif`, `IdealUnion`, `PatternPerLength`, `RuleList`, `Scorecard` or `Automaton`.

    Examples
    --------
    >>> hypothesis_from_json(ShuffleIdeal("ab").to_json())
    ShuffleIdeal.parse('ab')
    """
    match value:
        case {"kind": "rule-list" | "scorecard"}:
            # Loaded late, so that an edit to those models discards no runs of other learners.
            from shufflelab.language.model_json import model_from_json

            return model_from_json(value)
        case {"kind": "automaton"}:
            return automaton_from_json(value)
        case {"kind": "per-length", "by_length": dict(parts)} if all(
            n.isdecimal() and len(n) <= MAX_DIGITS for n in parts
        ):
            return PatternPerLength({int(n): _union_from_json(parts[n]) for n in parts})
    return _union_from_json(value)


def _union_from_json(value: Any) -> ShuffleIdeal | IdealUnion:
    match value:
        case {"kind": "union", "ideals": list(ideals)}:
            return IdealUnion(tuple(map(_ideal_from_json, ideals)))
    return _ideal_from_json(value)


def _ideal_from_json(value: Any) -> ShuffleIdeal:
    match value:
        case {"kind": "motif", "pattern": str(text)}:
            return Motif.parse(text)
        case {"kind": "ideal", "pattern": list(steps)} if all(
            isinstance(step, list) and all(isinstance(symbol, str) for symbol in step)
            for step in steps
        ):
            return ShuffleIdeal(steps)
    raise InputError(f"Not the JSON form of a pattern: {value!r:.80}")
