from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab import IIDLearner, MarkovLearner, ProductLearner, ShuffleIdeal, UniformLearner
from shufflelab.distributions.error import exact_error
from shufflelab.distributions.sources import Source
from shufflelab.language.strings import encode
from shufflelab.learners.statistical.frontier import Frontier

ROWS = (0.05 + 0.8 * np.random.default_rng(0).dirichlet(np.ones(4), 20)).tolist()
ANY_LENGTH = [1 / 20] * 20
samples = st.lists(st.tuples(st.text("abc", max_size=5), st.booleans()), min_size=1, max_size=40)


@pytest.mark.parametrize(
    ("learner", "source", "target"),
    [
        (UniformLearner(), Source.uniform("abcd", 20), "dabbc"),
        (IIDLearner(), Source.iid("abcd", [0.05, 0.15, 0.2, 0.6], 20), "(a|c)db(a|b)c"),
        (IIDLearner(), Source.iid("abcd", ROWS[0], ANY_LENGTH), "b(a|b|c|d)(a|d)"),
        (IIDLearner(per_length=True), Source.uniform("abcd", [0, 0.2, 0.3, 0.5]), "(a|b)c"),
        (ProductLearner(), Source.product("abcd", ROWS), "(a|c)db(a|b)c"),
        (MarkovLearner(), Source.markov("abcd", ROWS[0], ROWS[1:5], ANY_LENGTH), "cabd"),
    ],
)
def test_each_learner_learns_its_own_kind_of_source(learner, source, target):
    target, strings = ShuffleIdeal.parse(target), source.sample(100_000, np.random.default_rng(0))
    labels = target.accepts(strings)
    assert 0.1 < labels.mean() < 0.9
    assert exact_error(source, learner.fit(strings, labels).hypothesis_, target) <= 0.01


@given(samples, st.sampled_from([UniformLearner, IIDLearner, ProductLearner, MarkovLearner]))
def test_no_prefix_and_no_constant_has_fewer_training_errors(sample, learner):
    strings, labels = map(list, zip(*sample, strict=True))
    learned = learner().fit(strings, labels).hypothesis_
    steps = getattr(learned, "pattern", ())
    rivals = [ShuffleIdeal(steps[:k]).accepts(strings) for k in range(len(steps) + 1)]
    fewest = min(np.not_equal(rival, labels).sum() for rival in [*rivals, False])
    assert (learned.accepts(strings) != labels).sum() == fewest


@given(samples, st.text("abc", max_size=2), st.booleans())
def test_the_compiled_statistics_equal_plain_ones(sample, prefix, by_position):
    strings, labels = zip(*sample, strict=True)
    frontier = Frontier(encode(strings, tuple("abc")), np.array(labels), by_position)
    for symbol in prefix:
        frontier.advance(np.array(["abc".index(symbol)]))
    evidence = frontier.evidence()
    variances = frontier.variances(evidence, np.arange(3))

    strata = defaultdict(list)
    for x, y in sample:
        if (embedding := ShuffleIdeal(prefix).embedding(x)) is not None:
            rest = x[max(embedding, default=-1) + 1 :]
            strata[len(rest), by_position and len(x)].append((rest[:1], y))
    assert frontier.count == sum(map(len, strata.values()))
    for code, symbol in enumerate("abc"):
        excess = variance = 0
        for rows in strata.values():
            size, rate = len(rows), np.mean([y for _, y in rows])
            excess += sum(y - rate for following, y in rows if following == symbol)
            taken = sum("a" <= following <= symbol for following, _ in rows)
            variance += rate * (1 - rate) * taken * (size - taken) / max(1, size - 1)
        assert evidence.excess[code] == pytest.approx(excess, abs=1e-9)
        assert variances[code] == pytest.approx(variance, abs=1e-9)
