"""What the workflow adds to a small study, in processor time with that of all child processes."""

import resource
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from benchmarks.harness import Ratio
from shufflelab.common.bundle import BUNDLE

ROUNDS = 3

# Each has 120 runs: the corpus, the learners and the repeats.
ONE_LEARNER = "{kind: uniform, alphabet: abcdefgh}", ["search"], 10
TWO_LEARNERS = "{kind: builtin}", ["greedy", "search"], 5

STUDY = """
corpus: CORPUS
grid:
  n: [16, 32, 48]
  train_size: [128, 256]
  noise: [0, 0.05]
test_size: 256
repeats: REPEATS
learners: LEARNERS
tables:
  errors: {pool: [noise], digits: 3}
figures:
  custom:
    errors: {x: n, pool: [noise, train_size]}
"""

# The same 120 fits, with no record, no tests, no tables and no page.
PLAIN_SCRIPT = """
from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import shufflelab
from shufflelab import ShuffleIdeal

makers = [getattr(shufflelab, f"{name.title()}Learner") for name in LEARNERS]
random, letters, rows = np.random.default_rng(0), list("abcdefgh"), []
for n, size, noise, _ in product([16, 32, 48], [128, 256], [0, 0.05], range(REPEATS)):
    strings = ["".join(row) for row in random.choice(letters, (size + 256, n))]
    labels = ShuffleIdeal("".join(random.choice(letters, n // 8))).accepts(strings)
    noisy = labels[:size] ^ (random.random(size) < noise)
    for learner in (make() for make in makers):
        predicted = learner.fit(strings[:size], noisy).predict(strings[size:])
        rows.append((type(learner).__name__, n, np.mean(predicted != labels[size:])))
runs = pd.DataFrame(rows, columns=["learner", "n", "error"])
plt.plot(runs.pivot_table("error", "n", "learner"))
plt.savefig("errors.pdf")
"""


def processor_seconds(folder, *arguments):
    """Of a Python that gets these arguments, and of all the processes that it starts."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime - before.ru_utime + after.ru_stime - before.ru_stime


def one_round(corpus, learners, repeats):
    """The seconds of the script, of the study from an empty cache, and of an edit of `digits`."""

    def filled(text):
        text = text.replace("CORPUS", corpus).replace("REPEATS", str(repeats))
        return text.replace("LEARNERS", str(learners))

    with TemporaryDirectory() as folder:
        study, run = Path(folder, "small.yaml"), ("-m", "shufflelab", "run", "small.yaml")
        study.write_text(filled(STUDY))
        whole = processor_seconds(folder, *run)
        script = processor_seconds(folder, "-c", filled(PLAIN_SCRIPT))
        study.write_text(filled(STUDY).replace("digits: 3", "digits: 2"))
        return script, whole, processor_seconds(folder, *run)


def median_round(shape):
    return map(median, zip(*(one_round(*shape) for _ in range(ROUNDS)), strict=True))


def index_seconds():
    """The processor and the clock time of `plot results/all`, on results that have no page yet."""
    with TemporaryDirectory() as folder:
        shutil.copytree(BUNDLE / "results" / "reference", Path(folder, "results"))
        start = perf_counter()
        used = processor_seconds(folder, "-m", "shufflelab", "plot", "results/all", "--overwrite")
        return used, perf_counter() - start


def measure():
    one_round(*TWO_LEARNERS)  # Pays for compilation.
    script, whole, edit = median_round(ONE_LEARNER)
    yield Ratio("120 runs of one learner / a plain script", whole, script, at_most=2.5)
    yield Ratio("An edit of a table's `digits` / that script", edit, script, at_most=1.25)
    script, whole, _ = median_round(TWO_LEARNERS)
    what = "120 runs of two learners, on a corpus that must be built / a plain script"
    yield Ratio(what, whole, script, at_most=2.5)
    used, waited = index_seconds()
    yield Ratio("`plot results/all`: clock time / processor time", waited, used)
