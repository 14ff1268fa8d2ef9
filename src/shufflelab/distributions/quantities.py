"""The quantities Q, R and R_ℓ from which the paper derives its tolerances."""

from shufflelab.common.errors import InputError
from shufflelab.distributions.sources import Number, Source
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.notation import Pattern
from shufflelab.language.progress import progress_table


def q_values(source: Source, target: ShuffleIdeal, known: int, j: int, last: int) -> list[Number]:
    """Q(j, i) for i = 0 to `last`: the chance that i symbols match exactly j steps of U'.

    U' is the target with step `known` + 1 moved to its end and repeated for ever.

    Parameters
    ----------
    source : Source
        The distribution of the strings.
    target : ShuffleIdeal
        The pattern that labels them.
    known : int
        ℓ, the number of steps learned so far.
    j, last : int
        The first argument of the quantity, and the greatest value of its second.

    Examples
    --------
    >>> values = q_values(Source.uniform("ab", 3), ShuffleIdeal("ab"), 0, 1, 2)
    >>> list(map(float, values))
    [0.0, 0.5, 0.5]
    """
    return _occupancy(source, _rearranged(target, known, j + 1), j, last)


def r_values(source: Source, target: ShuffleIdeal, known: int, j: int, last: int) -> list[Number]:
    """R(j, i) for i = 0 to `last`: the chance that step j of U' is matched at symbol i.

    Parameters
    ----------
    source : Source
        The distribution of the strings.
    target : ShuffleIdeal
        The pattern that labels them.
    known : int
        ℓ, the number of steps learned so far.
    j, last : int
        The first argument of the quantity, and the greatest value of its second.

    Examples
    --------
    >>> values = r_values(Source.uniform("ab", 3), ShuffleIdeal("ab"), 0, 1, 2)
    >>> list(map(float, values))
    [0.0, 0.5, 0.25]
    """
    return _arrivals(source, _rearranged(target, known, j), last)


def markov_r_values(
    source: Source, target: ShuffleIdeal, known: int, j: int, last: int
) -> list[Number]:
    """R_ℓ(j, i) for i = 0 to `last` and ℓ = `known`.

    It is the chance that, after the target's symbol ℓ, its next j take exactly i symbols to match.

    Parameters
    ----------
    source : Source
        The distribution of the strings.
    target : ShuffleIdeal
        The pattern that labels them.
    known : int
        ℓ, the number of steps learned so far.
    j, last : int
        The first argument of the quantity, and the greatest value of its second.

    Examples
    --------
    >>> values = markov_r_values(Source.uniform("ab", 3), ShuffleIdeal("ab"), 0, 1, 2)
    >>> list(map(float, values))
    [0.0, 0.5, 0.25]
    """
    if not 0 <= known <= len(target) - j or any(len(step) > 1 for step in target.pattern):
        raise InputError(f"R_ℓ needs a principal target of at least {known + j} symbols.")
    context = source.contexts[source.alphabet.index(target.pattern[known - 1][0])] if known else 0
    return _arrivals(source, target.pattern[known : known + j], last, int(context))


def _rearranged(target: ShuffleIdeal, known: int, count: int) -> Pattern:
    if not 0 <= known < len(target):
        raise InputError(f"known must be from 0 to below the target's length, not {known}.")
    steps = target.pattern
    return (*steps[:known], *steps[known + 1 :], *[steps[known]] * count)[:count]


def _arrivals(source: Source, pattern: Pattern, last: int, context: int = 0) -> list[Number]:
    matched = _occupancy(source, pattern, len(pattern), last, context)
    return [now - before for before, now in zip([0, *matched], matched, strict=False)]


def _occupancy(
    source: Source, pattern: Pattern, state: int, last: int, context: int = 0
) -> list[Number]:
    if len(source.steps) > 1:
        raise InputError("Q and R need a source that is the same at every position.")
    walked = source.walk(progress_table(pattern, source.alphabet), last, context)
    return [source.ratio(weights[state].sum(), source.scale**i) for i, weights in enumerate(walked)]
