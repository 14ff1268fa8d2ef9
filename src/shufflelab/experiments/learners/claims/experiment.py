"""Section 5's comparison of the greedy learner with the kernel machine."""

from collections.abc import Iterator
from math import exp

import numpy as np
import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import Claim, mean_within

_SOURCE = "Chen, section 5"


def claims(results: Results) -> Iterator[Claim]:
    errors, times = (_paired(results, measure) for measure in ("test_error", "fit_seconds"))

    def claim(statement: str, margins: pd.Series, what: str, source: str = _SOURCE) -> Claim:
        return Claim(statement, source, results.name, mean_within(margins, what, above=0))

    if "kernel-capped" not in errors:
        # Ten repeats are too few to judge each n, so the plain experiment is judged as a whole.
        yield claim(
            "Greedy is more accurate than the kernel machine, over all n.",
            errors["kernel"] - errors["greedy"],
            "kernel's error minus greedy's",
        )
        speedups = np.log(times["kernel"] / times["greedy"]).unstack("n")
        least = speedups.min(axis="columns", skipna=False)
        evidence = mean_within(
            least, "times faster, at the n where it is least", above=0, shown=exp
        )
        yield Claim("Greedy fits faster than the kernel machine.", _SOURCE, results.name, evidence)
        return
    for rival, name, source in (
        ("kernel", "the kernel machine", _SOURCE),
        ("kernel-capped", "the capped kernel", f"{_SOURCE}, against a baseline of ours"),
    ):
        for n, at_n in errors.groupby("n"):
            statement = f"Greedy is more accurate than {name} at n = {n}."
            margins = at_n[rival] - at_n["greedy"]
            yield claim(statement, margins, f"{rival}'s error minus greedy's", source)
    yield claim(
        "A cross-validated ratio is better than #(-)/#(+), over all n.",
        errors["greedy"] - errors["greedy-cv"],
        "greedy's error minus greedy-cv's",
    )


def _paired(results: Results, measure: str) -> pd.DataFrame:
    """A column for each learner. Each n and repeat has its own target, so rows are independent."""
    return results.runs.pivot(index=["n", "repeat"], columns="learner", values=measure)
