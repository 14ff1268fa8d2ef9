"""Verdicts on made-up result tables for which the right one is known."""

import numpy as np
import pandas as pd
import pytest

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import (
    Claim,
    decide,
    mean_interval,
    mean_within,
    without_exception,
)
from shufflelab.experiments.claims import claims_frame

RNG = np.random.default_rng(0)


def verdicts(name, rows, axes=None):
    provenance = {"name": name, "notes": {"axes": {"": axes}}}
    claims = claims_frame([Results(pd.DataFrame(rows), provenance)])
    return dict(zip(claims["claim"], claims["verdict"], strict=True))


def baseline_rows(margins):
    """Targets differ far more than learners do, so only a paired comparison sees the margin."""
    for n, margin in margins.items():
        for repeat in range(30):
            shared, wobble = RNG.uniform(0.1, 0.4), 0.005 * (-1) ** repeat
            errors = {
                "greedy": 0,
                "greedy-cv": -0.01,
                "kernel": margin + wobble,
                "kernel-capped": -0.02,
            }
            for learner, error in errors.items():
                point = {"n": n, "repeat": repeat, "learner": learner, "status": "ok"}
                yield point | {"test_error": shared + error, "fit_seconds": 1.0}


def test_accuracy_is_judged_at_each_n():
    found = verdicts("baselines", baseline_rows({16: 0.01, 24: -0.01, 32: 0}))
    claim = "Greedy is more accurate than the {} at n = {}."
    against_kernel = [found[claim.format("kernel machine", n)] for n in (16, 24, 32)]
    assert against_kernel == ["holds", "fails", "undecided"]
    assert found[claim.format("capped kernel", 16)] == "fails"
    assert found["A cross-validated ratio is better than #(-)/#(+), over all n."] == "holds"


def test_a_missing_run_leaves_its_claim_undecided():
    rows = list(baseline_rows({16: 0.1}))
    rows[2] |= {"status": "timeout", "test_error": np.nan}
    found = verdicts("baselines", rows)
    assert found["Greedy is more accurate than the kernel machine at n = 16."] == "undecided"


@pytest.mark.parametrize(
    ("exponents", "verdict"), [([1, 1.05], "holds"), ([2, 2.1], "fails"), ([0.7, 1.7], "undecided")]
)
def test_growth_is_judged_by_the_fitted_exponent(exponents, verdict):
    rows = [
        {"learner": "greedy", "status": "ok", "repeat": repeat, "train_size": size}
        | {"fit_seconds": 1e-6 * size ** exponents[repeat % 2]}
        for repeat in range(10)
        for size in (100, 200, 400, 800)
    ]
    assert list(verdicts("scaling", rows, ["train_size"]).values()) == [verdict]


def test_more_comparisons_need_more_evidence():
    claim = Claim("", "", "", mean_within(np.tile([-0.55, 1.45], 15), "margin", above=0))
    assert decide([claim])[0].verdict == "holds"
    assert decide([claim] * 20)[0].verdict == "undecided"


def test_the_interval_covers_the_mean_at_about_its_level():
    intervals = [mean_interval(sample, 0.1) for sample in RNG.normal(size=(300, 10))]
    assert 0.85 < np.mean([low < 0 < high for low, high in intervals]) < 0.95


def test_one_counterexample_refutes_a_theorem():
    found = [without_exception(*counts, "cases", missing) for *counts, missing in
             [(0, 200, 0), (1, 200, 5), (0, 200, 5)]]  # fmt: skip
    assert [finding.verdict for finding in found] == ["holds", "fails", "undecided"]
