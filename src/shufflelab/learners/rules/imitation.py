"""More strings for a rule list to learn from, labelled by a scorecard.

Each rule of a list sees fewer strings than the one before, so a small sample soon runs out. A
scorecard uses every string for every pattern, and is the more accurate. A list fitted to its labels
on many more strings inherits some of that.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.rules.card_fit import fit_scorecard
from shufflelab.learners.rules.sample import WeightedSample

_MOST_STRINGS = 1500
_MOST_PER_STRING = 10
_MOST_SYMBOLS = 200_000
_TEACHER_PATTERNS, _TEACHER_EFFORT = 500, 0.5


def enlarged(
    sample: WeightedSample, ties: bool, effort: float, seed: int, progress: Callable[[str], object]
) -> WeightedSample:
    """The sample, and crosses between its strings."""
    rng, strings = np.random.default_rng(seed), sample.strings
    affordable = _MOST_SYMBOLS * len(sample) // len(strings.codes)
    count = min(_MOST_STRINGS, _MOST_PER_STRING * len(sample), max(affordable, 1))
    hosts = rng.integers(len(sample), size=count)
    crosses = _crosses(sample, hosts, rng)
    names = tuple(map(str, range(sample.classes)))
    teacher = fit_scorecard(
        sample, names, 1, _TEACHER_PATTERNS, ties, effort * _TEACHER_EFFORT, rng, progress
    )
    both = EncodedStrings(
        np.append(strings.codes, crosses.codes),
        np.append(strings.offsets, strings.offsets[-1] + crosses.offsets[1:]),
        strings.alphabet,
    )
    labels = np.append(sample.labels, teacher.classify(crosses))
    # A cross is one string, however many copies its host has.
    weights = np.append(sample.weights, (sample.weights / sample.repeats)[hosts])
    return WeightedSample(both, labels, weights, sample.classes)


def _crosses(
    sample: WeightedSample, hosts: NDArray[np.int64], rng: np.random.Generator
) -> EncodedStrings:
    """Each host with a stretch replaced by the same stretch, in proportion, of one of its class."""
    codes, offsets = sample.strings.codes, sample.strings.offsets
    by_class = [np.flatnonzero(sample.labels == label) for label in range(sample.classes)]
    crosses = []
    for row, cuts in zip(hosts, np.sort(rng.random((len(hosts), 2))), strict=True):
        kin = by_class[sample.labels[row]]
        host, donor = (
            codes[offsets[r] : offsets[r + 1]] for r in (row, kin[rng.integers(len(kin))])
        )
        start, stop = (round(cut * len(host)) for cut in cuts)
        low, high = (round(cut * len(donor)) for cut in cuts)
        crosses.append(np.concatenate([host[:start], donor[low:high], host[stop:]]))
    ends = np.cumsum([0, *map(len, crosses)])
    return EncodedStrings(np.concatenate(crosses), ends, sample.strings.alphabet)
