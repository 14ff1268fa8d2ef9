"""A rule list on a million short strings."""

import numpy as np

from benchmarks.harness import Ratio, seconds_once
from benchmarks.rules import CUES
from shufflelab import RuleListLearner
from shufflelab.language.motif import Motif


def cued(size):
    """Uniform strings of 12 letters, whose labels are drawn from a scorecard of five patterns."""
    rng = np.random.default_rng(0)
    strings = rng.choice(list("abcdefgh"), (size, 12)).view("U12")[:, 0].tolist()
    scores = sum(weight * Motif.parse(cue).accepts(strings) for cue, weight in CUES.items())
    return strings, rng.random(size) < 1 / (1 + np.exp(scores.mean() - scores))


def measure():
    RuleListLearner().fit(*cued(1000))
    samples = cued(1_000_000), cued(100_000)
    large, small = (seconds_once(lambda d=d: RuleListLearner().fit(*d)) for d in samples)
    yield Ratio("`rules` fit, time: 1,000,000 / 100,000 strings", large, small, at_most=15)
    yield Ratio("`rules` fit of 1,000,000 strings / 3 minutes", large, 180, at_most=1)
