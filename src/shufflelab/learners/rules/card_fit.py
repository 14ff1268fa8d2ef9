"""The stages of fitting a scorecard. A large one is the mean of fits to parts of the sample."""

from collections.abc import Callable
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from shufflelab.language.scorecard import Scorecard, Term
from shufflelab.learners.rules.card_search import CardSearch
from shufflelab.learners.rules.chains import as_motif
from shufflelab.learners.rules.logistic import Columns, Regression
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.text import Floats

_ROUNDS, _ROUNDS_PER_PART = 20, 10
_PARTS = 4
# The parts share many patterns, so each may have this much of the limit.
_PART_SIZE = 0.7
_LEAST_TO_AVERAGE = 100
# Labels count as more than chance if one pattern saves this many nats beyond its price, or if the
# scores of left-out strings agree with their labels by this many standard errors. Those are
# about 1.4 times too small, as the folds judge each other. So 1.4 times the usual 1.64 lets about
# 5% of random labellings through.
_CLEAR_SAVING, _CLEAR_AGREEMENT = 7.0, 2.3
_TRIMMED_RIDGE = 0.02
_DECIMALS = 4
# The fits of common runs: a ridge that grows with a run's length.
_RUN_RIDGE, _RUN_RIDGE_GROWTH, _RUN_STEPS = 2.0, 2.0, 4
# They join the model if that saves this many nats on the left-out strings, of which the search
# must have left this share in doubt.
_BLEND_SAVING, _FEW_ERRORS = 3.0, 0.02
_LEAST_SHARE, _MOST_SHARE = 0.25, 1.25


class _Part(NamedTuple):
    """A fit to the strings outside one fold. Its members index the pool of the whole."""

    members: list[int]
    coefficients: Floats
    regression: Regression


def fit_scorecard(
    sample: WeightedSample,
    classes: tuple[str, ...],
    positive: int | None,
    most: int,
    ties: bool,
    effort: float,
    rng: np.random.Generator,
    progress: Callable[[str], object],
) -> Scorecard:
    """A scorecard of at most `most` patterns, and of none if the labels look like chance."""
    whole = CardSearch(Pool(sample, ties), Regression(sample, sample.weights), most, rng)
    if np.count_nonzero(sample.class_weights) < 2 or not sample.symbols:
        return _as_scorecard(whole, classes, positive)
    wide = whole.wide_pairs(_CLEAR_SAVING)
    # A tiny sample has few nats to save.
    is_clear, parts = whole.open(wide) > min(_CLEAR_SAVING, sample.entropy / 5), []
    # Dealt out class by class, so that each part has its share of every class.
    folds = np.argsort(np.lexsort((rng.random(len(sample)), sample.labels))) % _PARTS
    if most >= _LEAST_TO_AVERAGE or not is_clear:
        for fold in range(_PARTS):
            regression = Regression(sample, sample.weights * (folds != fold))
            parts.append(CardSearch(Pool(sample, ties), regression, ceil(most * _PART_SIZE), rng))
            parts[-1].open(wide)
            parts[-1].run(
                ceil(_ROUNDS_PER_PART * effort),
                lambda words: progress(f"fit {len(parts)} of {_PARTS}, {words}"),
            )
    if is_clear or _agreement(whole.regression, parts, folds) > _CLEAR_AGREEMENT:
        if most >= _LEAST_TO_AVERAGE:
            _average(_blended(parts, whole, folds, most), whole)
        else:
            whole.run(max(ceil(_ROUNDS * effort), 2), progress)
    return _as_scorecard(whole, classes, positive)


def _agreement(empty: Regression, parts: list[CardSearch], folds: NDArray[np.intp]) -> float:
    """In standard errors, how well the scores of left-out strings go with their labels."""
    slopes, _ = empty.derivatives()
    products = np.zeros(len(folds))
    for fold in np.unique(folds):
        scores = parts[fold].regression.scores[:, folds == fold]
        centred = (scores - scores.mean(axis=1, keepdims=True)).round(9)
        products[folds == fold] = (centred * slopes[:, folds == fold]).sum(axis=0)
    return float(products.sum() / max(np.sqrt(products @ products), 1e-9))


def _blended(
    parts: list[CardSearch], whole: CardSearch, folds: NDArray[np.intp], most: int
) -> list[tuple[float, _Part]]:
    """The parts and as many fits of the commonest runs, each with its share of the model.

    A search keeps only what stands out, and so misses many runs that each tell a little. The shares
    are those that predict the left-out strings best.
    """
    pool, searched = whole.pool, []
    for part in parts:
        members = [pool.add(part.pool.chains[m], rows=part.pool.rows[m]) for m in part.members]
        searched.append(_Part(members, part.coefficients, part.regression))
    taken = {member for part in searched for member in part.members}
    unblended = [(1 / _PARTS, part) for part in searched]
    # Each distinct string has one vote, or one with many copies could decide alone.
    judge = Regression(pool.sample, pool.sample.weights / pool.sample.repeats)
    judge.scores = _left_out_scores(searched, folds)
    if not pool.ties or len(taken) >= most or judge.doubtful_share() < _FEW_ERRORS:
        return unblended
    plain = _fits_of_common_runs(pool, folds, taken, most)
    left_out = np.array([judge.scores, _left_out_scores(plain, folds)])

    def loss(shares: Floats) -> tuple[float, Floats]:
        judge.scores = np.tensordot(shares, left_out, 1)
        return judge.loss(), -np.tensordot(left_out, judge.derivatives()[0], 2)

    alone, both = (
        minimize(loss, [1, 0], jac=True, bounds=[(_LEAST_SHARE, _MOST_SHARE), (0, limit)])
        for limit in (0, _MOST_SHARE)
    )
    if alone.fun - both.fun < _BLEND_SAVING:
        return unblended
    kinds = zip(both.x / _PARTS, (searched, plain), strict=True)
    return [(share, part) for share, kind in kinds for part in kind]


def _left_out_scores(parts: list[_Part], folds: NDArray[np.intp]) -> Floats:
    return np.sum([p.regression.scores * (folds == fold) for fold, p in enumerate(parts)], axis=0)


def _fits_of_common_runs(
    pool: Pool, folds: NDArray[np.intp], taken: set[int], most: int
) -> list[_Part]:
    """For each fold, a ridge regression on runs that were chosen without a look at the labels."""
    sample, runs = pool.sample, pool.sample.counted_runs
    sizes, ridges = np.diff(runs.offsets), _RUN_RIDGE * _RUN_RIDGE_GROWTH ** (runs.lengths - 1)
    by_member: dict[int, float] = {}
    room = most - len(taken)
    for column in np.argsort(-sizes * (len(sample) - sizes) / ridges, kind="stable")[:most]:
        member = pool.add(runs.chain(column), rows=runs.holders(column))
        room -= member not in taken and member not in by_member
        by_member.setdefault(member, ridges[column])
        if not room:
            break
    members, ridges = list(by_member), np.array(list(by_member.values()))
    columns, parts = Columns([pool.rows[member] for member in members]), []
    for fold in range(_PARTS):
        regression = Regression(sample, sample.weights * (folds != fold))
        coefficients = np.zeros((regression.outputs, len(members)))
        regression.improve(columns, ridges, 0 * ridges, coefficients, _RUN_STEPS)
        parts.append(_Part(members, coefficients, regression))
    return parts


def _average(parts: list[tuple[float, _Part]], whole: CardSearch) -> None:
    """Make `whole` the sum of the shares. If it is too large, the rest imitate what is cut."""
    sums: dict[int, Floats] = {}
    for share, part in parts:
        for member, column in zip(part.members, share * part.coefficients.T, strict=True):
            sums[member] = sums.get(member, 0) + column
    regression, whole.members = whole.regression, list(sums)
    whole.coefficients = np.array(list(sums.values())).reshape(-1, regression.outputs).T
    regression.intercepts = np.sum([s * part.regression.intercepts for s, part in parts], axis=0)
    regression.scores = np.sum([s * part.regression.scores for s, part in parts], axis=0)
    regression.targets = regression.shares()
    if whole.trim():
        ridges = np.full(len(whole.members), _TRIMMED_RIDGE)
        regression.improve(whole.columns(), ridges, 0 * ridges, whole.coefficients, steps=3)


def _as_scorecard(search: CardSearch, classes: tuple[str, ...], positive: int | None) -> Scorecard:
    def by_class(outputs: Floats) -> tuple[float, ...]:
        weights = (outputs.round(_DECIMALS) + 0.0).tolist()
        if len(classes) != 2:
            return tuple(weights)
        return (0.0, weights[0]) if positive else (0.0 - weights[0], 0.0)

    pool, sample = search.pool, search.pool.sample
    shares = np.array([len(pool.rows[member]) for member in search.members]) / len(sample)
    variances = (search.coefficients**2).sum(axis=0) * shares * (1 - shares)
    terms = tuple(
        Term(
            as_motif(pool.chains[search.members[index]], sample.symbols),
            by_class(search.coefficients[:, index]),
            sample.counts(pool.rows[search.members[index]]),
        )
        for index in np.argsort(-variances, kind="stable")
    )
    return Scorecard(classes, positive, by_class(search.regression.intercepts), terms)
