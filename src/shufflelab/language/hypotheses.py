"""What pattern learners return: an ideal, a union of ideals, or one of those per length."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.ideal import ShuffleIdeal
from shufflelab.language.notation import (
    format_by_length,
    format_union,
    parse_by_length,
    parse_union,
)
from shufflelab.language.strings import String, Strings, encode


@dataclass(frozen=True)
class IdealUnion:
    """The strings in any of the ideals. The empty union rejects everything."""

    ideals: tuple[ShuffleIdeal, ...] = ()

    def __str__(self) -> str:
        return format_union([ideal.pattern for ideal in self.ideals])

    def __contains__(self, string: String) -> bool:
        return self.embedding(string) is not None

    def embedding(self, string: String) -> tuple[int, ...] | None:
        """The leftmost embedding of the first pattern that the string contains."""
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
class PatternPerLength:
    """A hypothesis for each string length. Strings of other lengths are rejected."""

    by_length: Mapping[int, ShuffleIdeal | IdealUnion]

    def __str__(self) -> str:
        return format_by_length({n: str(self.by_length[n]) for n in sorted(self.by_length)})

    def __contains__(self, string: String) -> bool:
        return self.embedding(string) is not None

    def embedding(self, string: String) -> tuple[int, ...] | None:
        return self.by_length.get(len(string), IdealUnion()).embedding(string)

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


Hypothesis = ShuffleIdeal | IdealUnion | PatternPerLength


def union_of(ideals: Iterable[ShuffleIdeal]) -> ShuffleIdeal | IdealUnion:
    """The union, as a plain ideal where it has one member."""
    members = tuple(ideals)
    return members[0] if len(members) == 1 else IdealUnion(members)


def parse_hypothesis(text: str) -> Hypothesis:
    """The inverse of `str` for any hypothesis."""
    if text.lstrip().startswith("{"):
        unions = parse_by_length(text)
        return PatternPerLength({n: union_of(map(ShuffleIdeal, unions[n])) for n in unions})
    return union_of(map(ShuffleIdeal, parse_union(text)))


def hypothesis_from_json(value: Any) -> Hypothesis:
    """The inverse of `to_json` for any hypothesis."""
    match value:
        case {"kind": "per-length", "by_length": dict(parts)} if all(map(str.isdecimal, parts)):
            return PatternPerLength({int(n): _union_from_json(parts[n]) for n in parts})
    return _union_from_json(value)


def _union_from_json(value: Any) -> ShuffleIdeal | IdealUnion:
    match value:
        case {"kind": "union", "ideals": list(ideals)}:
            return IdealUnion(tuple(map(_ideal_from_json, ideals)))
    return _ideal_from_json(value)


def _ideal_from_json(value: Any) -> ShuffleIdeal:
    match value:
        case {"kind": "ideal", "pattern": list(steps)} if all(
            isinstance(step, list) and all(isinstance(symbol, str) for symbol in step)
            for step in steps
        ):
            return ShuffleIdeal(steps)
    raise InputError(f"Not the JSON form of a pattern: {value!r:.80}")
