"""Results in rational arithmetic, and the compiled chain against them."""

from collections import Counter
from fractions import Fraction as F
from itertools import permutations, product
from math import prod
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats

from shufflelab.toric import Grammar, kernel_estimate, log_probabilities, merge, shuffle_pairs
from shufflelab.toric.chain import Chain
from shufflelab.toric.exact import CASES, ExactChain, all_merges, audit
from shufflelab.toric.slides import recursive_example


def ab(m):
    return ("a",) * m + ("b",)


def text(*lengths):
    return tuple(sorted(map(ab, lengths)))


def test_the_independent_pair():
    truth = {(x, y): F(x + 1, 3) * F(2 * y + 1, 4) for x in (0, 1) for y in (0, 1)}
    mean, errors = Counter(), Counter()
    for sample in product(truth, repeat=3):
        mass, counts = prod(map(truth.get, sample)), Counter()
        for order in permutations(range(3)):
            counts.update(shuffle_pairs(sample, SimpleNamespace(permutation=lambda _, o=order: o)))
        xs, ys = zip(*sample, strict=True)
        for (x, y), true in truth.items():
            estimate = F(counts[x, y], 18)
            assert estimate == F(xs.count(x) * ys.count(y), 9)
            mean[x, y] += mass * estimate
            errors["kernel"] += mass * (estimate - true) ** 2
            errors["empirical"] += mass * (F(sample.count((x, y)), 3) - true) ** 2
    assert mean == truth
    assert errors == {"kernel": F(13, 72), "empirical": F(47, 216)}


def test_the_estimate_of_a_pair_tends_to_the_product_of_the_marginals():
    estimate = kernel_estimate([(0, "a"), (1, "b"), (1, "b")], shuffle_pairs, steps=5000)
    expected = {(0, "a"): 1 / 9, (0, "b"): 2 / 9, (1, "a"): 2 / 9, (1, "b"): 4 / 9}
    assert estimate == pytest.approx(expected, abs=0.01)


def test_the_estimate_leaves_out_the_starting_sample():
    estimate = kernel_estimate([0], lambda sample, _: [sample[0] + 1], steps=4)
    assert estimate == dict.fromkeys([1, 2, 3, 4], 0.25)


def test_the_recursive_example():
    chain = ExactChain(recursive_example())
    assert chain.probability(ab(1)) == F(1, 4)
    for m in range(2, 51):
        assert chain.probability(ab(m)) == F(3, 2 ** (m + 1))
        posterior = {p[1][1]: w / chain.probability(ab(m)) for p, w in chain.derivations(ab(m))}
        assert posterior == {("b",): F(1, 3), ("a", "b"): F(2, 3)}
    assert chain.transition(text(1, 3))[text(2, 2)] == F(1, 3)
    assert chain.transition(text(2, 2))[text(1, 3)] == F(2, 9)
    assert chain.text_probability(text(1, 3)) == F(3, 32)
    assert chain.text_probability(text(2, 2)) == F(9, 64)


@pytest.mark.parametrize(
    ("case", "texts"), [("slides-2", 625), ("slides-3", 83), ("layered", 304), ("cyclic", 44)]
)
def test_reversible_and_unbiased(case, texts):
    found = audit(CASES[case])
    assert found.texts == texts
    assert found.moves > 40
    assert found.irreversible_moves == 0
    assert set(found.bias.values()) == {0}


def test_a_wrong_posterior_is_neither():
    found = audit(CASES["control"])
    assert found.irreversible_moves > 0
    # The texts left out, with over 50 letters a, have less mass than this.
    assert abs(F(1, 4) + found.bias[ab(1)] - F(67, 256)) < F(1, 2**40)


CYCLES = Grammar.parse("[0 A ]1\n [0 B ]1\n [1 x\n [1 y\n 2 [1 ]1 too")


def test_half_the_merges_have_a_cycle_and_the_rest_are_uniform():
    reached = Counter(all_merges([piece for piece in CYCLES for _ in range(CYCLES[piece])]))
    # The two equal pieces make 12 distinct orders of the 24.
    assert reached.pop(None) == 6
    assert list(reached.values()) == [1] * 6
    rng = np.random.default_rng(0)
    drawn = Counter(tuple(sorted(merge(CYCLES, seed=rng))) for _ in range(600))
    assert drawn.keys() == reached.keys()
    assert stats.chisquare(list(drawn.values())).pvalue > 1e-3


TWO_COMPONENTS = Grammar.parse(
    "[0 ]1 ]2\n [1 a\n [1 ]1 ]2 c\n [2 b\n 2 [2 d\n [2 ]2 b", balanced=False
)


@pytest.mark.parametrize(
    ("grammar", "start"),
    [
        (recursive_example(), ["ab", "aaab", "aaaab"]),
        (CASES["layered"].truth, ["abbc", "aab", "bb"]),
        (CASES["cyclic"].truth, ["abcc", "aabc"]),
        (TWO_COMPONENTS, ["abbcd", "adb"]),
    ],
    ids=["slides", "layered", "cyclic", "two components"],
)
def test_the_compiled_step_draws_from_the_exact_kernel(grammar, start):
    exact, start = ExactChain(grammar), tuple(sorted(map(tuple, start)))
    true = [float(exact.probability(sentence)) for sentence in start]
    np.testing.assert_allclose(np.exp(log_probabilities(start, grammar)), true, rtol=1e-12)
    law, chain, rng = exact.transition(start), Chain(grammar), np.random.default_rng(0)
    vocabulary, draws = chain.parser.vocabulary, 4000
    coded = list(map(vocabulary.encode, start))
    drawn = Counter(
        tuple(sorted(map(vocabulary.decode, chain.step(coded, rng)))) for _ in range(draws)
    )
    assert len(law) > 2
    assert drawn.keys() <= law.keys()
    expected = [float(share) * draws for share in law.values()]
    assert stats.chisquare([drawn[each] for each in law], expected).pvalue > 1e-3
