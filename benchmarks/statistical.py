"""The statistical-query learners beside greedy, and the growth of an exact query with n."""

from functools import partial

import numpy as np

from benchmarks.harness import Ratio, growth_seconds, sample, seconds
from shufflelab import (
    GreedyLearner,
    IIDLearner,
    MarkovLearner,
    ProductLearner,
    ShuffleIdeal,
    UniformLearner,
)
from shufflelab.distributions.oracles import ExactOracle
from shufflelab.distributions.queries import Event, positive_given
from shufflelab.distributions.sources import Source

LEARNERS = {
    "uniform": UniformLearner,
    "iid": IIDLearner,
    "product": ProductLearner,
    "markov": MarkovLearner,
}
# Ten times the work may take a little over ten times as long, once it outgrows the caches.
LINEAR = 12


def first_query_seconds(n):
    """With a new oracle each time, so that nothing is cached."""
    initial, *transitions = np.random.default_rng(0).dirichlet(np.ones(8), 9).tolist()
    source, target = Source.markov("abcdefgh", initial, transitions, [1 / n] * n), "badcafe"
    query = positive_given(Event(ShuffleIdeal(target[:3]).pattern, followed_by=("c",)))
    return seconds(lambda: ExactOracle(source, ShuffleIdeal(target)).ask(query))


def measure():
    strings, labels = sample(1_000_000)
    # No pattern fits noisy labels, so that no learner can stop early.
    noisy = labels ^ (np.random.default_rng(0).random(len(labels)) < 0.05)

    def fit_seconds(learner, strings, labels):
        return seconds(partial(learner().fit, strings, labels), rounds=3)

    sizes = strings, strings[:100_000]
    greedy = fit_seconds(GreedyLearner, strings, labels)
    for name, learner in LEARNERS.items():
        large, small = growth_seconds(*(partial(learner().fit, x, labels[: len(x)]) for x in sizes))
        yield Ratio(f"`{name}`: a million strings / 100,000", large, small, at_most=LINEAR)
        slower = max(fit_seconds(learner, strings, given) for given in (labels, noisy))
        what = f"`{name}`, the slower of clean and noisy labels / `greedy`, a million strings"
        yield Ratio(what, slower, greedy, at_most=10)
    short, long = map(first_query_seconds, (200, 2000))
    yield Ratio("An exact query: n = 2,000 / n = 200", long, short, at_most=LINEAR)
