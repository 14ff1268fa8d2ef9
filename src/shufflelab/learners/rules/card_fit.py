"""The stages of fitting a scorecard. A large one is the mean of fits to parts of the sample."""

from collections.abc import Callable
from math import ceil

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.scorecard import Scorecard, Term
from shufflelab.learners.rules.card_search import CardSearch
from shufflelab.learners.rules.chains import as_motif
from shufflelab.learners.rules.logistic import Regression
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.text import Floats

_ROUNDS, _ROUNDS_PER_PART = 20, 10
_PARTS = 4
# The parts share many patterns, so each may have this much of the limit.
_PART_SIZE = 0.7
_LEAST_TO_AVERAGE = 100
# Labels count as more than chance if one pattern saves this many nats beyond its price, or if the
# scores of left-out strings agree with their labels by this many standard errors.
_CLEAR_SAVING, _CLEAR_AGREEMENT = 7.0, 3.0
_TRIMMED_RIDGE = 0.02
_DECIMALS = 4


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
    # A tiny sample has few nats to save.
    is_clear, parts = whole.open() > min(_CLEAR_SAVING, sample.entropy / 5), []
    # Dealt out class by class, so that each part has its share of every class.
    folds = np.argsort(np.lexsort((rng.random(len(sample)), sample.labels))) % _PARTS
    if most >= _LEAST_TO_AVERAGE or not is_clear:
        for fold in range(_PARTS):
            regression = Regression(sample, sample.weights * (folds != fold))
            parts.append(CardSearch(Pool(sample, ties), regression, ceil(most * _PART_SIZE), rng))
            parts[-1].open()
            parts[-1].run(
                ceil(_ROUNDS_PER_PART * effort),
                lambda words: progress(f"fit {len(parts)} of {_PARTS}, {words}"),
            )
    if is_clear or _agreement(whole.regression, parts, folds) > _CLEAR_AGREEMENT:
        if most >= _LEAST_TO_AVERAGE:
            _average(parts, whole)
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


def _average(parts: list[CardSearch], whole: CardSearch) -> None:
    """Make `whole` the mean of the parts. If that is too large, the rest imitate what is cut."""
    sums: dict[int, Floats] = {}
    for part in parts:
        for member, column in zip(part.members, part.coefficients.T, strict=True):
            index = whole.pool.add(part.pool.chains[member])
            sums[index] = sums.get(index, 0) + column / len(parts)
    regression, whole.members = whole.regression, list(sums)
    whole.coefficients = np.array(list(sums.values())).reshape(-1, regression.outputs).T
    regression.intercepts = np.mean([part.regression.intercepts for part in parts], axis=0)
    regression.scores = np.mean([part.regression.scores for part in parts], axis=0)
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
