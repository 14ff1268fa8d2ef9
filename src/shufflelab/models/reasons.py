"""Why each of many strings gets its label."""

from collections.abc import Iterator, Sequence
from functools import singledispatch
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.models import Match
from shufflelab.language.motif import match_all
from shufflelab.language.places import places
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard
from shufflelab.language.strings import EncodedStrings, Strings, encode

_CELLS_AT_ONCE = 1 << 21
_TERMS_NAMED = 5

Held = NDArray[np.bool_]
"""Whether each of a hypothesis's motifs (a row) is in each string (a column)."""


class Reason(NamedTuple):
    """Why a string gets its label, and the indices from 0 of the symbols that matched."""

    text: str
    positions: list[int]


class _Grounds(NamedTuple):
    """Each string's reason, and how much each motif counts in it. One that does not has -1."""

    texts: list[str]
    weights: NDArray[np.float64]


def reasons(hypothesis: Hypothesis, strings: Strings) -> Iterator[Reason]:
    for part, (texts, weights) in _in_parts(hypothesis, strings):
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
    for part, (texts, weights) in _in_parts(hypothesis, strings):
        found = [iter(each.tolist()) for each in places(motifs, part, weights >= 0)]
        for text, own in zip(texts, weights.T, strict=True):
            order = np.argsort(-own, kind="stable")[: np.count_nonzero(own >= 0)].tolist()
            yield text, tuple(Match(motifs[i], tuple(sorted(set(next(found[i]))))) for i in order)


def _in_parts(
    hypothesis: Hypothesis, strings: Strings
) -> Iterator[tuple[EncodedStrings, _Grounds]]:
    encoded, motifs = encode(strings), hypothesis.motifs
    rows = np.arange(len(encoded))
    for some in np.array_split(rows, 1 + len(rows) * len(motifs) // _CELLS_AT_ONCE):
        part = encoded.take(some)
        yield part, _grounds(hypothesis, part, match_all(motifs, part))


@singledispatch
def _grounds(hypothesis: Hypothesis, strings: EncodedStrings, held: Held) -> _Grounds:
    """Of patterns of which any will do, the first that a string holds is the reason."""
    texts, weights = np.empty(len(strings), object), np.full(held.shape, -1.0)
    if not hypothesis.motifs:
        return _Grounds(
            np.where(hypothesis.accepts(strings), "accepted", "otherwise").tolist(), weights
        )
    index = {motif: row for row, motif in enumerate(hypothesis.motifs)}
    lengths = strings.lengths if hypothesis.special_lengths else np.zeros(len(strings), int)
    for length in np.unique(lengths).tolist():
        motifs, left = hypothesis.at_length(length).motifs, lengths == length
        for motif in motifs:
            taken = left & held[index[motif]]
            texts[taken], weights[index[motif], taken], left = f"has {motif}", 1, left & ~taken
        texts[left] = " and ".join(f"lacks {motif}" for motif in motifs) or "otherwise"
    return _Grounds(texts.tolist(), weights)


@_grounds.register
def _by_rules(model: RuleList, strings: EncodedStrings, held: Held) -> _Grounds:
    first, texts = model.first_rules(held), list(map(str, model.rules))
    weights = np.full((len(held), len(texts)), -1.0)
    for column, rule in enumerate(model.rules):
        for weight, (motif, has) in enumerate(reversed(rule.conditions)):
            weights[model.motifs.index(motif), column] = weight if has else -1
    return _Grounds([texts[rule] for rule in first.tolist()], weights[:, first])


@_grounds.register
def _by_points(model: Scorecard, strings: EncodedStrings, held: Held) -> _Grounds:
    """Each pattern's weight is what it adds to the winner's lead over the runner-up."""
    base = np.array(model.intercepts)
    points = np.array([term.weights for term in model.terms]).reshape(len(held), len(base))
    ranked = np.argsort(-(held.T @ points + base), axis=1, kind="stable")[:, :2]
    winner, second = ranked[:, 0], ranked[:, -1]
    leads = points[:, winner] - points[:, second]
    weights = np.where(held, abs(leads), -1.0)
    named = np.argsort(-weights.T, axis=1, kind="stable")[:, :_TERMS_NAMED]
    named_leads = np.take_along_axis(leads.T, named, axis=1)
    unnamed = held.T.copy()
    np.put_along_axis(unnamed, named, False, axis=1)
    fired, rest = held.sum(axis=0), (leads.T * unnamed).sum(axis=1)
    columns = named, named_leads, fired, rest, base[winner] - base[second]
    names, rows = list(map(str, model.motifs)), zip(*(c.tolist() for c in columns), strict=True)
    return _Grounds([_sum_in_words(names, *row) for row in rows], weights)


def _sum_in_words(
    names: Sequence[str], named: list[int], leads: list[float], fired: int, rest: float, base: float
) -> str:
    parts = [f"{names[term]} {lead:+.2f}" for term, lead in zip(named[:fired], leads, strict=False)]
    if fired > len(named):
        parts.append(f"{fired - len(named)} more {rest:+.2f}")
    return "; ".join([*parts, f"base {base:+.2f}"])
