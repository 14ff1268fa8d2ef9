"""The dynamic programmes against enumeration of every string."""

from fractions import Fraction
from itertools import product
from math import prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab import ShuffleIdeal
from shufflelab.common.errors import InputError
from shufflelab.distributions.error import exact_error
from shufflelab.distributions.oracles import ExactOracle, SampledOracle, UnconditionalOracle
from shufflelab.distributions.perturbed import PerturbedOracle
from shufflelab.distributions.quantities import markov_r_values, q_values, r_values
from shufflelab.distributions.queries import Contrast, Event, Query, positive_given
from shufflelab.distributions.sources import Source
from shufflelab.language.hypotheses import IdealUnion, PatternPerLength

ABC, N = "abc", 4
STRINGS = ["".join(x) for k in range(1, N + 1) for x in product(ABC, repeat=k)]


def rows(size):
    weights = st.lists(st.integers(0, 4), min_size=size, max_size=size).filter(any)
    return weights.map(lambda row: [Fraction(weight, sum(row)) for weight in row])


@st.composite
def sources(draw):
    """A source in both arithmetics, and each string's probability, computed apart from it."""
    kind, lengths = draw(st.sampled_from(["iid", "product", "markov"])), draw(rows(N))
    table = [draw(rows(len(ABC))) for _ in range(N)]
    arguments = {"iid": [table[0]], "product": [table], "markov": [table[0], table[1:]]}[kind]

    def chance(x, i):
        row = {"iid": 0, "product": i, "markov": i and 1 + ABC.index(x[i - 1])}[kind]
        return table[row][ABC.index(x[i])]

    chances = {x: lengths[len(x) - 1] * prod(chance(x, i) for i in range(len(x))) for x in STRINGS}
    exact, rounded = (
        getattr(Source, kind)(ABC, *arguments, lengths, exact=e) for e in (True, False)
    )
    return exact, rounded, chances


symbol_sets = st.sets(st.sampled_from(ABC), min_size=1).map(lambda s: tuple(sorted(s)))
ideals = st.lists(symbol_sets, max_size=3).map(ShuffleIdeal)
unions = st.lists(ideals, max_size=2).map(lambda members: IdealUnion(tuple(members)))
hypotheses = ideals | unions | st.dictionaries(st.integers(1, N), ideals).map(PatternPerLength)
events = st.builds(
    Event,
    contains=ideals.map(lambda ideal: ideal.pattern),
    ends_at=st.none() | st.sampled_from(["last", *range(N + 2)]),
    followed_by=st.none() | symbol_sets,
    or_unfollowed=st.booleans(),
    length=st.none() | st.integers(0, N + 1),
    avoids=st.sampled_from([(), ("a",), ("b", "c")]),
    positive=st.booleans(),
).map(lambda event: event._replace(or_unfollowed=event.or_unfollowed and bool(event.followed_by)))


def end_of(pattern, x):
    embedding = ShuffleIdeal(pattern).embedding(x)
    return None if embedding is None else max(embedding, default=-1) + 1


def happens(event, x, target):
    if event.length not in (None, len(x)) or set(x) & set(event.avoids):
        return False
    if event.positive and x not in target:
        return False
    end = end_of(event.contains, x)
    if event.or_unfollowed and end in (None, len(x)):
        return True
    return (
        end is not None
        and (len(x) if event.ends_at == "last" else event.ends_at) in (None, end)
        and (event.followed_by is None or x[end : end + 1] in event.followed_by)
    )


@given(sources(), ideals, st.lists(events, min_size=8, max_size=8))
def test_exact_answers_equal_enumeration(drawn, target, asked):
    exact, rounded, chances = drawn
    oracles = ExactOracle(exact, target), ExactOracle(rounded, target)
    for event in asked:
        expected = sum(p for x, p in chances.items() if happens(event, x, target))
        assert oracles[0].ask(Query(event)) == expected
        assert oracles[1].ask(Query(event)) == pytest.approx(float(expected), abs=1e-12)
    assert oracles[0].queries == len(asked)


@given(st.lists(st.sampled_from(["", *STRINGS]), min_size=1, max_size=30), ideals, events)
def test_sampled_answers_equal_counts(strings, target, event):
    oracle = SampledOracle(strings, np.where(target.accepts(strings), 1, -1))
    expected = np.mean([happens(event, x, target) for x in strings])
    assert oracle.ask(Query(event)) == pytest.approx(expected)


@given(sources(), ideals, ideals, st.sampled_from(ABC))
def test_the_query_of_angluin_equals_its_definition(drawn, target, prefix, symbol):
    exact, _, chances = drawn

    def value(x):
        end, y = end_of(prefix.pattern, x[:-1]), 1 if x in target else -1
        return 0 if end is None else y if x[end] == symbol else Fraction(-y, len(ABC) - 1)

    expected = sum(p * value(x) for x, p in chances.items())
    assert ExactOracle(exact, target).ask(Contrast(prefix.pattern, symbol)) == expected


@given(sources(), hypotheses, hypotheses)
def test_exact_error_equals_enumeration(drawn, hypothesis, target):
    exact, _, chances = drawn
    expected = sum(p for x, p in chances.items() if (x in hypothesis) != (x in target))
    assert exact_error(exact, hypothesis, target) == expected


@given(rows(len(ABC)), ideals.filter(len), st.integers(0, 2), st.integers(0, 4))
def test_q_and_r_equal_their_definitions(row, target, known, j):
    known, steps = known % len(target), target.pattern
    moved = (*steps[:known], *steps[known + 1 :], *[steps[known]] * 9)
    chances = {x: prod(row[ABC.index(a)] for a in x) for x in STRINGS if len(x) == N}
    ends = [(p, end_of(moved[:j], x), end_of(moved[: j + 1], x)) for x, p in chances.items()]
    source = Source.iid(ABC, row, N, exact=True)
    q, r = (values(source, target, known, j, N) for values in (q_values, r_values))
    for i in range(N + 1):
        reached = range(i + 1)
        assert q[i] == sum(p for p, at, beyond in ends if at in reached and beyond not in reached)
        assert r[i] == sum(p for p, at, _ in ends if at == i)


@given(st.lists(rows(len(ABC)), min_size=4, max_size=4), st.text(ABC, min_size=3, max_size=3))
def test_markov_r_equals_its_definition(table, u):
    source = Source.markov(ABC, table[0], table[1:], N, exact=True)
    after = dict(zip(["", *ABC], table, strict=True))
    for known in range(len(u) + 1):
        expected = [0] * (N + 1)
        for x in product(ABC, repeat=N):
            if (end := end_of(u[known:], x)) is not None:
                pairs = zip([u[:known][-1:], *x], x, strict=False)
                expected[end] += prod(after[before][ABC.index(a)] for before, a in pairs)
        assert markov_r_values(source, ShuffleIdeal(u), known, len(u) - known, N) == expected


@given(sources())
def test_samples_follow_their_source_and_are_nested(drawn):
    _, source, chances = drawn
    small, large = (source.sample(size, np.random.default_rng(0)) for size in (10, 20_000))
    assert small.codes.tolist() == large.codes[: len(small.codes)].tolist()
    target = ShuffleIdeal("ab")
    oracle = SampledOracle(large, target.accepts(large))
    for event in Event(positive=True), Event(length=2), Event((("c",),), 2, ("a",)):
        expected = sum(p for x, p in chances.items() if happens(event, x, target))
        assert oracle.ask(Query(event)) == pytest.approx(float(expected), abs=0.02)


@pytest.fixture
def skewed():
    return Source.iid(ABC, [0.1, 0.1, 0.8], 7, exact=True), ShuffleIdeal("ab")


@pytest.mark.parametrize(
    ("as_printed", "expected"), [(True, [0.0198, 0.0810, 0.1009]), (False, [0.2439, 1, 0.2439])]
)
def test_the_printed_query_prefers_a_wrong_symbol(skewed, as_printed, expected):
    conditions = [Event((("a",),), followed_by=(a,), or_unfollowed=as_printed) for a in ABC]
    answers = [ExactOracle(*skewed).ask(positive_given(event)) for event in conditions]
    assert [round(float(answer), 4) for answer in answers] == expected


@pytest.mark.parametrize(
    ("query", "direction"),
    [
        (positive_given(Event((("a",),), followed_by=("b",))), -1),
        (positive_given(Event((("a",),), followed_by=("c",))), 1),
        (positive_given(Event((("a",),))), 1),
        (positive_given(Event((("a",), ("b",)))), -1),
        (positive_given(Event()), -1),
        (Contrast((), "a"), -1),
        (Contrast((), "b"), 1),
    ],
)
def test_the_adversary_misleads_by_the_whole_tolerance(skewed, query, direction):
    tolerance, truth = Fraction(1, 10**21), ExactOracle(*skewed).ask(query)
    adversary = PerturbedOracle(*skewed, tolerance)
    assert adversary.ask(query) - truth == direction * tolerance
    assert direction * (UnconditionalOracle(adversary).ask(query) - truth) >= tolerance
    at_random = PerturbedOracle(*skewed, tolerance, rng=np.random.default_rng(0))
    moves = [(at_random.ask(query) - truth) / tolerance for _ in range(30)]
    assert -1 <= min(moves) < 0 < max(moves) <= 1


def test_a_conditional_query_costs_two_unconditional_ones(skewed):
    inner, query = ExactOracle(*skewed), positive_given(Event((("a",),)))
    assert UnconditionalOracle(inner).ask(query) == ExactOracle(*skewed).ask(query)
    assert inner.queries == 2


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda: Source.iid("ab", [0.5, 0.6], 3), "sum to 1"),
        (lambda: Source.iid("ab", [1.5, -0.5], 3), "negative"),
        (lambda: Source.iid("ab", [1], 3), "one for each symbol"),
        (lambda: Source.uniform("aa", 3), "once each"),
        (lambda: Source.uniform("ab", 0), "at least 1"),
        (lambda: Source.product("ab", [[0.5, 0.5]], 2), "as many rows"),
        (lambda: Source.markov("ab", [1, 0], [[1, 0]], 2), "2 rows"),
        (lambda: PerturbedOracle(Source.uniform("ab", 3), ShuffleIdeal("a"), 1e-21), "exact=True"),
        (lambda: SampledOracle(["a", "b"], ["yes", "no"]), "Labels must be"),
        (lambda: SampledOracle(["a", "b"], [1]), "one label for each"),
        (lambda: q_values(Source.uniform("ab", 3), ShuffleIdeal("a"), 1, 1, 3), "known"),
    ],
)
def test_bad_input_is_refused(action, message):
    with pytest.raises(InputError, match=message):
        action()


def test_whole_floats_are_the_same_symbols_in_a_source_as_in_a_pattern():
    source = Source.uniform([1.0, 2.0], 2, exact=True)
    assert exact_error(source, IdealUnion(), ShuffleIdeal([1.0, 2.0])) == Fraction(1, 4)
