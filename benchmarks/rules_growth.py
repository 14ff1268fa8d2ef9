"""How the cost of a rule list and of a scorecard grows with the classes and with the length."""

import numpy as np

from benchmarks.harness import Ratio, peak_megabytes, seconds, seconds_once
from shufflelab import RuleListLearner, ScorecardLearner

ROWS = 2000


def marked(classes):
    """Strings of 20 tokens, one of which names the class."""
    rng = np.random.default_rng(0)
    strings, labels = rng.integers(100, size=(ROWS, 20)), rng.integers(classes, size=ROWS)
    strings[np.arange(ROWS), rng.integers(20, size=ROWS)] = 1000 + labels
    return strings.tolist(), labels


def ten_each(classes, share):
    """Ten strings of 20 letters in each class. This share of them hold their class's run of 4."""
    rng, letters = np.random.default_rng(0), list("abcdefghijklmnopqrst")
    runs, labels = rng.choice(letters, (classes, 4)), np.arange(10 * classes) % classes
    rows = rng.choice(letters, (len(labels), 20))
    for row, label, place in zip(rows, labels, rng.integers(16, size=len(labels)), strict=True):
        if rng.random() < share:
            row[place : place + 4] = runs[label]
    return ["".join(row) for row in rows], labels


def dna(length):
    """Every other string has a site of 8 bases, each of which is redrawn one time in ten."""
    rng = np.random.default_rng(0)
    bases, labels = rng.choice(list("ACGT"), (ROWS, length)), np.arange(ROWS) % 2
    for row, place in zip(bases[1::2], rng.integers(length - 8, size=ROWS // 2), strict=True):
        site = row[place : place + 8]
        site[:] = np.where(rng.random(8) < 0.1, site, list("TGACGTCA"))
    return ["".join(row) for row in bases], labels


def measure():
    pairs = {"50 / 5 classes": (marked(50), marked(5)), "length 500 / 50": (dna(500), dna(50))}
    for name, learner in {"rules": RuleListLearner, "scorecard": ScorecardLearner}.items():
        for what, samples in pairs.items():
            large, small = (lambda d=d, make=learner: make().fit(*d) for d in samples)
            small()
            times = seconds_once(large), seconds_once(small)
            yield Ratio(f"`{name}` fit, time: {what}", *times, at_most=15)
            peaks = peak_megabytes(large), peak_megabytes(small)
            yield Ratio(f"`{name}` fit, memory: {what}", *peaks, at_most=12, unit="MB")
    for kind, share in {"exact": 1, "noisy": 0.8}.items():
        samples = ten_each(100, share), ten_each(10, share)
        times = (seconds(lambda d=d: RuleListLearner().fit(*d), rounds=1) for d in samples)
        what = f"`rules` fit, time: 100 / 10 classes of ten strings each, {kind} labels"
        yield Ratio(what, *times, at_most=30)
