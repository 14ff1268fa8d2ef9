"""Which tokens of training a model lists, and what it can say of the others.

A rare token may be a name or a number that identifies someone, and a model is made to be sent on.
So a model lists only the tokens that it uses, or that many strings hold, and counts the rest.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence, Set
from math import ceil
from typing import NamedTuple

from shufflelab.common.sheets import shorten
from shufflelab.common.words import counted
from shufflelab.data.inputs.records import Records, Symbols
from shufflelab.data.inputs.unknown import confusable, unknown_warning
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import Hypothesis

_MANY_STRINGS = 10
_MANY_SHARE = 0.05
# The chance of a warning on new strings that are like those of training.
_FALSE_ALARMS = 0.001
_TOKENS_NAMED = 5


class Unlisted(NamedTuple):
    """Of the training `strings`: how many hold some token that is not listed, and only such."""

    strings: int
    with_some: int
    with_only: int
    has_slash: bool
    """Whether such a token has a slash, which some formats would read as the start of its data."""

    @classmethod
    def of(cls, strings: Sequence[Symbols], listed: frozenset[str]) -> "Unlisted":
        holders = [string for string in strings if not listed.issuperset(string)]
        with_only = sum(map(listed.isdisjoint, holders))
        has_slash = any("/" in token for token in set().union(*holders) - listed)
        return cls(len(strings), len(holders), with_only, has_slash)


def listed_symbols(
    strings: Sequence[Symbols], groups: Sequence[str] | None, used: Set[str]
) -> frozenset[str]:
    """The training symbols that a model may list. Single characters give nothing away."""
    symbols: set[str] = set().union(*strings)
    if all(len(symbol) == 1 for symbol in symbols):
        return frozenset(symbols)
    listed = (symbols & used) | _common(strings, groups)
    # Without these, a token of training could later be refused as a slip for listed ones.
    while more := confusable(symbols - listed, listed):
        listed |= more
    lone = {string[0] for string in strings if len(string) == 1}
    return frozenset(listed | {token for token in lone if set(token) <= listed})


def _common(strings: Sequence[Symbols], groups: Sequence[str] | None) -> set[str]:
    """The tokens that many strings hold. Copies count once, and so does a group."""
    tokens_of: dict[Hashable, set[str]] = defaultdict(set)
    for source, string in zip(groups or map(tuple, strings), strings, strict=True):
        tokens_of[source].update(string)
    holders = Counter(token for tokens in tokens_of.values() for token in tokens)
    many = max(_MANY_STRINGS, ceil(_MANY_SHARE * len(tokens_of)))
    # In a very small file, half the strings are many.
    many = min(many, max(2, ceil(len(tokens_of) / 2)))
    return {token for token, count in holders.items() if count >= many}


def used_symbols(hypothesis: Hypothesis) -> frozenset[str]:
    """The symbols that it treats otherwise than one that it never saw."""
    if not isinstance(hypothesis, Automaton) or hypothesis.missing != "stay":
        return hypothesis.symbols
    return frozenset(
        symbol
        for state, moves in enumerate(hypothesis.transitions)
        for symbol, following in moves.items()
        if following != state
    )


def without_idle_tokens(hypothesis: Hypothesis, listed: Set[str] = frozenset()) -> Hypothesis:
    """An automaton names every symbol of training, even one that never changes its state."""
    if not isinstance(hypothesis, Automaton) or all(len(s) == 1 for s in hypothesis.alphabet):
        return hypothesis
    kept = used_symbols(hypothesis) | listed
    alphabet = [symbol for symbol in hypothesis.alphabet if symbol in kept]
    moves = [{s: to for s, to in row.items() if s in kept} for row in hypothesis.transitions]
    return Automaton(alphabet, moves, hypothesis.accepting, hypothesis.missing)


def unlisted_warnings(records: Records, listed: frozenset[str], training: Unlisted) -> list[str]:
    """A token that is not listed may have been in training, so it is no cause for alarm alone."""
    unlisted = set().union(*records.strings) - listed
    # Any such token of training is listed, so these are new for certain.
    slips = confusable(unlisted, listed)
    warnings = unknown_warning(records, listed | (unlisted - slips))
    new = Unlisted.of(records.strings, listed | slips)
    for words, count, usual in (
        ("nothing but tokens", new.with_only, training.with_only),
        ("tokens", new.with_some, training.with_some),
    ):
        if _is_far_more(count, new.strings, usual, training.strings):
            uses = Counter(t for s in records.strings for t in s if t not in listed)
            commonest = ", ".join(shorten(token) for token, _ in uses.most_common(_TOKENS_NAMED))
            return [
                *warnings,
                f"{records.path}: there are {words} that were rare or absent in training in "
                f"{count:,} of {counted(new.strings, 'string')}, against {usual:,} of the "
                f"{training.strings:,} training strings. The commonest are {commonest}.",
            ]
    return warnings


def _is_far_more(count: int, total: int, usual: int, usual_total: int) -> bool:
    """Whether the first share is above the second by more than chance, by Fisher's exact test."""
    if count * usual_total <= usual * total:
        return False
    from scipy.stats import hypergeom  # Slow to load, and `predict` seldom gets here.

    return bool(hypergeom.sf(count - 1, total + usual_total, count + usual, total) < _FALSE_ALARMS)
