from fractions import Fraction
from math import log

import numpy as np
import pytest

from shufflelab import ShuffleIdeal
from shufflelab.common.errors import InputError
from shufflelab.distributions.error import exact_error
from shufflelab.distributions.oracles import ExactOracle, SampledOracle
from shufflelab.distributions.perturbed import PerturbedOracle
from shufflelab.distributions.quantities import q_values
from shufflelab.distributions.queries import Event, Query, positive_given
from shufflelab.distributions.sources import Source
from shufflelab.experiments.theory.adversary import Contest
from shufflelab.experiments.theory.instances import draw_instance
from shufflelab.experiments.theory.shapes import is_log_concave
from shufflelab.experiments.theory.statements import STATEMENTS
from shufflelab.language.hypotheses import IdealUnion
from shufflelab.learners.statistical import guarantees
from shufflelab.learners.statistical.algorithms import (
    learn_iid,
    learn_iid_by_length,
    learn_markov,
    learn_product,
    learn_uniform,
)

CHOICES = {"n": [3, 5, 8], "alphabet_size": [2, 3, 4], "epsilon": [0.02, 0.1]}
CHAIN = [0.5, 0.3, 0.2], [[0.2, 0.5, 0.3], [0.6, 0.1, 0.3], [0.3, 0.3, 0.4]]


@pytest.mark.parametrize("statement", STATEMENTS)
def test_each_statement_holds_against_the_adversary_and_fails_at_a_larger_tolerance(statement):
    rng, breakable = np.random.default_rng(1), 0
    for _ in range(12):
        instance = draw_instance(statement, CHOICES, rng)
        trial = Contest(statement, STATEMENTS[statement].versions[-1], instance)
        for constant in IdealUnion(), ShuffleIdeal():
            assert exact_error(trial.source, constant, instance.target) > instance.epsilon
        for unconditional in {False, bool(trial.guarantee.unconditional_tolerance)}:
            outcome = trial.run(unconditional)
            assert outcome.error <= trial.allowed
            assert 0 < outcome.queries <= trial.guarantee.queries * (1 + unconditional)
        if doublings := trial.doublings_to_fail(False):
            before, after = (trial.run(False, count).error for count in (doublings - 1, doublings))
            assert before <= trial.allowed < after
            breakable += 1
    assert breakable >= 9


@pytest.mark.parametrize(
    ("learn", "source", "target"),
    [
        (learn_uniform, Source.uniform("abc", 6), "cab"),
        (learn_iid, Source.iid("abc", [0.2, 0.3, 0.5], 6), "a(a|b)c"),
        (learn_product, Source.product("abc", [*CHAIN[1], *CHAIN[1]]), "a(a|b)c"),
        (learn_markov, Source.markov("abc", *CHAIN, [1 / 6] * 6), "cab"),
    ],
)
def test_one_algorithm_serves_every_oracle(learn, source, target):
    target, rng = ShuffleIdeal.parse(target), np.random.default_rng(0)
    strings = source.sample(200_000, rng)
    for oracle in (
        ExactOracle(source, target),
        PerturbedOracle(source, target, 0.001, rng=rng),
        SampledOracle(strings, target.accepts(strings)),
    ):
        assert learn(oracle, 0.05, 0.01) == target


def test_theorem_1_as_printed_fails_even_on_true_answers():
    source, target = Source.iid("abc", [0.1, 0.1, 0.8], 7, exact=True), ShuffleIdeal("ab")
    oracle, tolerance = ExactOracle(source, target), guarantees.theorem_1(3, 7, 0.05).tolerance
    assert learn_iid(oracle, 0.05, tolerance) == target
    printed = learn_iid(oracle, 0.05, tolerance, as_printed=True)
    assert printed.pattern[:2] == (("a",), ("b", "c"))
    assert exact_error(source, printed, target) > 0.05


def test_the_printed_query_gets_the_benefit_of_the_largest_gap():
    # b and c are both right, but their answers differ by far more than twice the tolerance.
    source = Source.iid("abc", [0.4, 0.25, 0.35], 4, exact=True)
    target, tolerance = ShuffleIdeal.parse("a(b|c)"), guarantees.theorem_1(3, 4, 0.01).tolerance
    oracle = PerturbedOracle(source, target, tolerance)
    assert learn_iid(oracle, 0.01, tolerance, as_printed=True) == target


@pytest.mark.parametrize("known", range(3))
def test_the_gap_of_the_corrected_query_is_the_q_of_lemma_2(known):
    source = Source.iid("abcd", [0.1, 0.2, 0.3, 0.4], 6, exact=True)
    target = ShuffleIdeal.parse("(a|b)ca")
    oracle, prefix = ExactOracle(source, target), target.pattern[:known]
    right, wrong = (
        oracle.ask(positive_given(Event(prefix, followed_by=(symbol,))))
        for symbol in (target.pattern[known][0], "d")
    )
    is_followed = oracle.ask(Query(Event(prefix, followed_by=tuple("abcd"))))
    assert (right - wrong) * is_followed == q_values(source, target, known, 2, 5)[-1]


def test_the_printed_stopping_query_halts_early_at_the_tolerance_of_lemma_2():
    source, target = Source.iid("ab", [0.9, 0.1], 4, exact=True), ShuffleIdeal("aa")
    tolerance = guarantees.lemma_2(source, target).tolerance
    assert tolerance == Fraction(27, 5000)
    assert str(learn_iid(ExactOracle(source, target), 0, tolerance, as_printed=True)) == "a"
    assert learn_iid(PerturbedOracle(source, target, tolerance), 0, tolerance) == target


def test_corollary_2_as_printed_drops_a_transition_of_exactly_c():
    c, target = Fraction(1, 1000), ShuffleIdeal("a")
    chain = [c, 0.5, 0.5 - c], [[1, 0, 0], [0.5, 0.5, 0], [0.5, 0, 0.5]]
    source = Source.markov("abc", *chain, [0.25] * 4, exact=True)
    tolerance = guarantees.corollary_2(3, 4, 0.1, c, 0.25).tolerance
    assert tolerance == c / 3
    oracle = PerturbedOracle(source, target, tolerance)
    assert learn_markov(oracle, 0.1, tolerance, least_transition=c) == target
    printed = learn_markov(oracle, 0.1, tolerance, least_transition=c, as_printed=True)
    assert exact_error(source, printed, target) > 0.1
    inside = oracle.at(tolerance * Fraction(999, 1000))
    assert learn_markov(inside, 0.1, tolerance, least_transition=c, as_printed=True) == target


def test_a_rare_symbol_is_left_out():
    source = Source.iid("abc", [0.3, 0.6999, 0.0001], 5, exact=True)
    tolerance = guarantees.theorem_1(3, 5, 0.1).tolerance
    oracle = PerturbedOracle(source, ShuffleIdeal.parse("(a|c)ba"), tolerance)
    assert learn_iid(oracle, 0.1, tolerance) == ShuffleIdeal("aba")


def test_a_negligible_length_is_left_out():
    source, target = Source.uniform("ab", [0.3, 0.001, 0.3, 0.399], exact=True), ShuffleIdeal("ab")
    tolerance = guarantees.corollary_1(2, 4, 0.1).tolerance
    learned = learn_iid_by_length(PerturbedOracle(source, target, tolerance), 0.1, tolerance)
    assert learned.by_length == {1: IdealUnion(), 3: target, 4: target}


def test_the_product_algorithm_skips_an_interval_that_says_nothing():
    # The third symbol is nearly always a, and b nearly never comes before it, so a is free.
    tiny = Fraction(1, 10**9)
    early, third, late = [0.5, tiny, 0.5 - tiny], [1 - 2 * tiny, tiny, tiny], [0.3, 0.3, 0.4]
    source = Source.product("abc", [early, early, third, late, late], exact=True)
    target, tolerance = ShuffleIdeal("ab"), guarantees.section_3_4(3, 5, 0.05).tolerance
    learned = learn_product(PerturbedOracle(source, target, tolerance), 0.05, tolerance)
    assert str(learned) == "(a|b|c)b"
    assert exact_error(source, learned, target) < 10 * tiny


@pytest.mark.parametrize("learn", [learn_uniform, learn_iid, learn_product, learn_markov])
@pytest.mark.parametrize(("target", "expected"), [("a" * 12, IdealUnion()), ("a", ShuffleIdeal())])
def test_a_nearly_constant_target_takes_a_shortcut(learn, target, expected):
    assert learn(ExactOracle(Source.uniform("ab", 12), ShuffleIdeal(target)), 0.1, 1e-6) == expected


def test_the_stated_tolerances():
    # For s = 2, n = 3, ε = 1/10, c = 1/100 and t = 1/4, worked out from the paper's formulas.
    size = 2, 3, 0.1
    found = [
        guarantees.angluin(*size),
        guarantees.theorem_1(*size),
        guarantees.corollary_1(*size),
        guarantees.theorem_2(*size, 0.01, 0.25),
        guarantees.corollary_2(*size, 0.003, 0.25),
    ]
    assert [(g.tolerance, g.unconditional_tolerance) for g in found] == [
        (Fraction(1, 135), None),
        (Fraction(1, 72040), Fraction(3601, 3602) / (96 * 1801 * 1000)),
        (Fraction(1, 288080), Fraction(7201, 7202) / (9216 * 3601 * 10_000)),
        (Fraction(1, 350), Fraction(9, 400 * 350**2)),
        (Fraction(1, 1000), Fraction(9, 4 * 10**6 * 350)),
    ]
    source = Source.markov("ab", [0.5, 0.5], [[0.9, 0.1], [0.5, 0.5]], [0.2, 0.3, 0.5], exact=True)
    # After a, two more symbols hold b with a chance of 0.19.
    assert guarantees.lemma_3(source, ShuffleIdeal("ab")).tolerance == Fraction(19, 900)
    # With h = 1 only one symbol is left for b.
    assert guarantees.lemma_3(source, ShuffleIdeal("ab"), any_h=True).tolerance == Fraction(1, 60)


def test_the_sample_size_is_hoeffdings():
    size = guarantees.Guarantee(Fraction(1, 10), queries=5).sample_size(0.05)
    assert size == 5 * np.ceil(log(2 * 5 / 0.05) / (2 * 0.1**2))


@pytest.mark.parametrize(
    ("values", "expected"),
    [([0, 1, 3, 3, 1, 0], True), ([8, 4, 2], True), ([9, 2, 1], False), ([1, 0, 0, 1], False)],
)
def test_log_concavity(values, expected):
    assert is_log_concave(values) == expected


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda oracle: learn_uniform(oracle, 0, 0.01), "epsilon"),
        (lambda oracle: learn_iid(oracle, 0.5, 0.01), "epsilon"),
        (lambda oracle: learn_markov(oracle, 0.1, -1), "tolerance"),
        (lambda _: guarantees.angluin(1, 5, 0.1), "s must"),
        (lambda _: guarantees.theorem_2(2, 5, 0.1, 0, 0.1), "c must"),
        (lambda _: guarantees.lemma_2(Source.uniform("ab", 2), ShuffleIdeal("aaa")), "1 to 2"),
    ],
)
def test_bad_arguments_are_refused(action, message):
    with pytest.raises(InputError, match=message):
        action(ExactOracle(Source.uniform("ab", 3), ShuffleIdeal("a")))
