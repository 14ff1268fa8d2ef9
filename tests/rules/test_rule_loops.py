"""Each compiled routine of the pattern search, against a plain version."""

from math import lgamma, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from shufflelab.language.strings import encode
from shufflelab.learners.rules import chains
from shufflelab.learners.rules.chains import ANY, END, FIRST_SYMBOL, LATER, as_motif, reverse
from shufflelab.learners.rules.list_cost import ListCost
from shufflelab.learners.rules.logistic import Columns, Regression, newton_gains
from shufflelab.learners.rules.pool import Pool
from shufflelab.learners.rules.sample import WeightedSample

RNG = np.random.default_rng(0)
STRINGS = ["".join(RNG.choice(list("abc"), RNG.integers(9))) for _ in range(150)]
CODES = range(FIRST_SYMBOL, FIRST_SYMBOL + 3)

steps = st.lists(st.tuples(st.integers(0, 2), st.sampled_from(CODES)), max_size=3).map(tuple)
endings = st.sampled_from([(), ((1, END),), ((3, END),)])
whole_chains = st.builds(tuple.__add__, steps, endings).filter(bool)


def make_sample(classes=2, weights=(1.0,)):
    rng = np.random.default_rng(1)
    labels = rng.integers(classes, size=150) * (rng.random(150) < 0.6) + [
        "ab" in s for s in STRINGS
    ]
    return WeightedSample(encode(STRINGS), labels % classes, rng.choice(weights, 150), classes)


SAMPLE = make_sample()


def holders(chain, strings=STRINGS):
    motif = as_motif(chain, SAMPLE.symbols)
    return np.array([string in motif for string in strings])


def filled_pool(sample):
    pool = Pool(sample, ties=True)
    for first in CODES:
        for second in CODES:
            pool.add(((LATER, first), (first % 2, second)))
    return pool


@given(whole_chains)
def test_a_chain_matches_as_its_motif_does_in_both_directions(chain):
    expected = np.flatnonzero(holders(chain)).tolist()
    assert SAMPLE.rows(SAMPLE.state(chain)).tolist() == expected
    assert SAMPLE.rows(SAMPLE.state(reverse(chain), backwards=True)).tolist() == expected
    assert reverse(reverse(chain)) == chain


def plain_gain(held, slopes, curves, ridge):
    def side(rows):
        return (slopes[:, rows].sum(axis=1) ** 2 / (curves[:, rows].sum(axis=1) + ridge)).sum()

    return (side(held) + side(~held) - side(held | ~held)) / 2


@settings(max_examples=25)
@given(steps, st.sampled_from([(), ((LATER, FIRST_SYMBOL), (1, FIRST_SYMBOL + 1))]))
def test_every_extension_gets_the_gain_of_the_strings_that_it_matches(chain, suffix):
    pool, rng = Pool(SAMPLE, ties=True), np.random.default_rng(2)
    slopes, curves = rng.normal(size=(3, 150)), rng.random((3, 150))
    goal = pool.goal(slopes, curves, ridge=1.0, price_share=0.0)
    limits = dict(pool._limits(suffix, False))[0] if suffix else None
    found = pool._extend(goal, False, chain, SAMPLE.state(chain), 100, limits)
    options = [(LATER, code) for code in CODES]
    for distance in range(1, (chains.MAX_DISTANCE if chain else 9) + 1):
        options += [
            (distance, code) for code in (*CODES, *[END] * (not suffix), *[ANY] * (not chain))
        ]
    held = {(*chain, step): holders((*chain, step, *suffix)) for step in options}
    expected = {c: plain_gain(h, slopes, curves, 1.0) for c, h in held.items() if h.any()}
    assert {node.chain: node.score for node in found} == pytest.approx(expected)


def log_rising(start, count):
    """Between whole counts it is interpolated."""
    whole, part = divmod(count, 1)
    return lgamma(start + whole) - lgamma(start) + part * log(start + whole)


def plain_cost(pool, rules):
    sample, left, total = pool.sample, np.ones(150, bool), 0.0
    prior = 1 / sample.classes
    for rule in (*rules, ()):
        taken = left.copy()
        for index, has in rule:
            taken &= np.isin(np.arange(150), pool.rows[index]) == has
        counts = np.bincount(sample.labels[taken], sample.weights[taken], sample.classes)
        total += log_rising(1, counts.sum()) - sum(log_rising(prior, count) for count in counts)
        left &= ~taken
    return total


@pytest.mark.parametrize(("classes", "weights"), [(2, (1.0,)), (3, (1.0, 2.5))])
@pytest.mark.parametrize("tests", [(), ((4, False),)])
def test_the_best_insertion_is_the_best_of_all(classes, weights, tests):
    pool = filled_pool(make_sample(classes, weights))
    cost, rules = ListCost(pool), (((0, True), (5, False)), ((3, True),))
    cost.refresh()
    options = [
        (*rules[:place], tuple(sorted({*tests, (index, has)})), *rules[place:])
        for place in range(3)
        for index in range(len(pool))
        for has in (False, True)
        if (index, has) not in tests
    ]
    plain = [plain_cost(pool, option) + cost.price(option) for option in options]
    assert list(map(cost, options)) == pytest.approx(plain)
    assert cost(cost.insertions(rules, tests)[0][0]) == pytest.approx(min(map(cost, options)))


def design_of(pool):
    return np.array([np.isin(np.arange(150), rows) for rows in pool.rows], float).T


def test_a_newton_gain_is_what_weighted_least_squares_saves():
    pool, rng = filled_pool(SAMPLE), np.random.default_rng(3)
    slopes, curves, columns = rng.normal(size=150), rng.random(150) + 0.1, Columns(pool.rows)
    expected = [plain_gain(held > 0, slopes[None], curves[None], 0.0) for held in design_of(pool).T]
    assert newton_gains(columns.rows, columns.offsets, slopes, curves, 0.0) == pytest.approx(
        expected
    )


@pytest.mark.parametrize("classes", [2, 3])
def test_coordinate_descent_reaches_scikit_learns_optimum(classes):
    sample = make_sample(classes, (1.0, 2.5))
    pool, regression = filled_pool(sample), Regression(sample, sample.weights)
    coefficients, ones = np.zeros((regression.outputs, len(pool)), float), np.ones(len(pool))
    regression.improve(Columns(pool.rows), 2 * ones, 0 * ones, coefficients, steps=100)
    peer = LogisticRegression(C=0.5, tol=1e-8).fit(design_of(pool), sample.labels, sample.weights)
    assert coefficients == pytest.approx(peer.coef_, abs=1e-3)
