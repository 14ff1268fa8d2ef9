"""Section 5's orders of growth, judged on our implementations."""

from collections.abc import Iterator

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import sweeps
from shufflelab.analysis.verdicts import Claim, mean_within
from shufflelab.experiments.learners.growth import growths

_ORDERS = {
    "greedy": ("Greedy's cost grows within O(snN)", {"N": 1, "n": 1, "s": 1}),
    "kernel": ("The kernel machine's cost grows within O(N³ + n²N²)", {"N": 3, "n": 2, "s": 0}),
}
# Processor caches bend a measured line, so a time that is exactly linear may fit a little above 1.
_ALLOWANCE = 0.2


def claims(results: Results) -> Iterator[Claim]:
    measured = [growth for sweep in sweeps(results) for growth in growths(sweep)]
    for learner, (order, exponents) in _ORDERS.items():
        for symbol, stated in exponents.items():
            fitted = [g for g in measured if (g.learner, g.symbol) == (learner, symbol)]
            if fitted:
                growth = max(fitted, key=lambda g: g.sizes[-1])
                span = f"{growth.sizes[0]:,} to {growth.sizes[-1]:,}"
                what = f"our code's exponent over {symbol} = {span}"
                yield Claim(
                    f"{order}: the exponent of {symbol} is at most {stated} (+ {_ALLOWANCE}).",
                    "Chen, section 5",
                    results.name,
                    mean_within(growth.exponents, what, at_most=stated + _ALLOWANCE),
                )
