"""Why each of many strings gets its label."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from shufflelab.language.base import Grounds, Hypothesis
from shufflelab.language.motif import Motif, match_all
from shufflelab.language.places import places
from shufflelab.language.strings import EncodedStrings, Strings, encode

_CELLS_AT_ONCE = 1 << 21


class Match(NamedTuple):
    """A pattern that a string holds, and the indices from 0 of the symbols that match it."""

    motif: Motif
    positions: tuple[int, ...]


class Reason(NamedTuple):
    """Why a string gets its label, and the indices from 0 of the symbols that matched."""

    text: str
    positions: list[int]


def reasons(hypothesis: Hypothesis, strings: Strings) -> Iterator[Reason]:
    for part, (texts, weights) in _grounds(hypothesis, strings):
        marks, holders = np.zeros(len(part.codes), np.bool_), weights >= 0
        for flags, found in zip(holders, places(hypothesis.motifs, part, holders), strict=True):
            marks[found + part.offsets[:-1][flags, None]] = True
        marked = np.flatnonzero(marks)
        ends = np.searchsorted(marked, part.offsets)
        positions = (marked - np.repeat(part.offsets[:-1], np.diff(ends))).tolist()
        yield from map(Reason, texts, (positions[a:b] for a, b in pairwise(ends.tolist())))


def matches(hypothesis: Hypothesis, strings: Strings) -> Iterator[tuple[str, tuple[Match, ...]]]:
    """Each string's reason, and the patterns that count in it, the weightiest first."""
    motifs = hypothesis.motifs
    for part, (texts, weights) in _grounds(hypothesis, strings):
        found = [iter(each.tolist()) for each in places(motifs, part, weights >= 0)]
        for text, own in zip(texts, weights.T, strict=True):
            order = np.argsort(-own, kind="stable")[: np.count_nonzero(own >= 0)].tolist()
            yield text, tuple(Match(motifs[i], tuple(sorted(set(next(found[i]))))) for i in order)


def in_parts(motifs: int, strings: Strings) -> Iterator[EncodedStrings]:
    """So few strings at a time that a table of which hold each motif stays small."""
    encoded = encode(strings)
    rows = np.arange(len(encoded))
    return map(encoded.take, np.array_split(rows, 1 + len(rows) * motifs // _CELLS_AT_ONCE))


def _grounds(hypothesis: Hypothesis, strings: Strings) -> Iterator[tuple[EncodedStrings, Grounds]]:
    for part in in_parts(len(hypothesis.motifs), strings):
        yield part, hypothesis.grounds(part, match_all(hypothesis.motifs, part))
