"""Our own claims for the search learner. The paper makes none of them."""

from collections.abc import Iterator

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import Claim, mean_within

_SOURCE = "ours"
# For each study: a case, its rows of the result table, and the bound on their mean test error.
_BOUNDS = {
    "search-noise": (
        ("at n = 16 to 56, with no noise and with 10%", "noise <= 0.1", 0.002),
        ("at n = 56 with 20% noise", "n == 56 and noise == 0.2", 0.01),
    ),
    "search-long": (
        ("at n = 128 from 1,024 strings", "n == 128 and train_size == 1024 and noise == 0", 0.005),
        (
            "at n = 128 from 8,192 strings with 10% noise",
            "n == 128 and train_size == 8192 and noise == 0.1",
            0.005,
        ),
        ("at n = 256 from 8,192 strings", "n == 256 and train_size == 8192 and noise == 0", 0.01),
        ("over 26 letters at n = 256", "grid == 'letters' and noise == 0", 0.01),
    ),
    "search-sets": (
        ("on targets of 4 symbol sets", "target_length == 4 and noise == 0", 0.01),
        ("on targets of 8 symbol sets", "target_length == 8 and noise == 0", 0.01),
    ),
}
_MLREGTEST_BOUND = 0.01


def claims(results: Results) -> Iterator[Claim]:
    runs = results.runs[results.runs["learner"] == "search"]

    def bounded(case: str, errors: pd.Series, bound: float) -> Claim:
        evidence = mean_within(errors, "mean test error", at_most=bound)
        return Claim(f"Search errs on at most {bound:.1%} {case}.", _SOURCE, results.name, evidence)

    for case, rows, bound in _BOUNDS.get(results.name, ()):
        yield bounded(case, _by_target(runs.query(rows)), bound)
    if results.name == "search":
        clean = results.runs[results.runs["grid"] == "length"]
        errors = clean.pivot(index=["n", "repeat"], columns="learner", values="test_error")
        for rival in ("greedy", "kernel-capped"):
            margins = errors[rival] - errors["search"]
            evidence = mean_within(margins, f"{rival}'s error minus search's", above=0)
            statement = f"Search is more accurate than {rival}, over n = 16 to 56 without noise."
            yield Claim(statement, _SOURCE, results.name, evidence)
    if results.name == "mlregtest":
        for family, part in runs.groupby("family", sort=False):
            for test in ("short", "long"):
                case = f"of {test} test strings of MLRegTest's {family} languages"
                yield bounded(case, part[f"{test}_error"], _MLREGTEST_BOUND)


def _by_target(runs: pd.DataFrame) -> pd.Series:
    """Mean test errors. Noise levels share their target, so they count as one value."""
    return runs.groupby(["n", "repeat"])["test_error"].agg(lambda errors: errors.mean(skipna=False))
