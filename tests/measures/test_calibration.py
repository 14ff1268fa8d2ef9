"""A quick part of the calibration table, and that its shortcuts compute what the product does."""

import numpy as np
import pytest

from benchmarks.calibration import files
from benchmarks.calibration.__main__ import print_tables
from benchmarks.calibration.cells import CHANCE_CELLS, CROSSED, HARD_CELLS, rates
from shufflelab.analysis.estimates import ALPHA
from shufflelab.analysis.held_out import resampling_counts, with_bootstrap
from shufflelab.analysis.predictions import Predictions
from shufflelab.common.bundle import BUNDLE
from shufflelab.evaluation.metrics import score

MANUAL = BUNDLE / "docs" / "comparing.md"
TRIALS = 120
# 5%, and two and a half standard errors of a rate measured on this many trials.
HIGHEST_RATE = ALPHA + 2.5 * np.sqrt(ALPHA * (1 - ALPHA) / TRIALS)


@pytest.mark.parametrize(
    ("name", "least_power"),
    [
        ("10 hold-outs, 6 groups", 0.25),
        ("5 folds × 2, grouped: error", 0.4),
        ("2 periods of time × 5", 0.1),
        ("5 folds × 2, 10% positives, near the majority", 0.9),
        ("test file, 2% positives, balanced accuracy", 0.6),
        ("test file, 2% positives, ROC AUC", 0.6),
        ("test file, half in one group", 0.15),
        ("test file, heavy copies", 0),
        ("test file, a random learner, 5 repeats", 0.5),
        ("`learn` against chance, 2 folds", 0.9),
        ("`learn` against chance, 5 folds, 5% positives", 0.9),
    ],
)
def test_a_cell_holds_its_level(name, least_power):
    found = rates(name, TRIALS)
    assert found.tested > 0.9
    assert found.false_alarms <= HIGHEST_RATE
    assert name in CHANCE_CELLS or found.coverage >= 1 - HIGHEST_RATE
    assert found.power >= least_power


def test_the_manual_shows_every_row():
    rows = (*CROSSED, *HARD_CELLS, *CHANCE_CELLS)
    assert [name for name in rows if f"| {name} |" not in MANUAL.read_text("utf-8")] == []


@pytest.mark.slow
@pytest.mark.parametrize("words", ["half in one group", "12 data sets"])
def test_the_manual_has_the_rates_that_the_script_prints(words, capsys):
    print_tables(1000, words)
    printed = capsys.readouterr().out.splitlines()
    assert words in printed[-1]
    assert set(printed) <= set(MANUAL.read_text("utf-8").splitlines())


@pytest.mark.parametrize("name", ["balanced_accuracy", "roc_auc"])
def test_the_simulation_resamples_as_a_study_does(name):
    rng = np.random.default_rng(0)
    truth, groups = np.arange(60) % 2, np.arange(60) // 3
    decisions = rng.normal(truth - 0.5)
    labels = Predictions(truth, (decisions > 0).astype(int), 2, decisions, groups=groups)
    in_study = with_bootstrap(labels, {name: lambda each: score(name, each)}).resampled[name]
    times = np.array(list(resampling_counts(groups)), float)
    assert files.METRICS[f"test_{name}"](labels, times) == pytest.approx(in_study)
