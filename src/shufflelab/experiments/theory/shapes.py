"""The two shapes on which Theorem 1's proof rests: two clusters of answers, and a unimodal R."""

from collections.abc import Sequence
from itertools import dropwhile, pairwise
from typing import Any

from shufflelab.distributions.oracles import ExactOracle
from shufflelab.distributions.quantities import r_values
from shufflelab.distributions.queries import Event, positive_given
from shufflelab.distributions.sources import Number, Source
from shufflelab.language.motif import ShuffleIdeal

_PROBABILITIES = {"a": 0.12, "b": 0.05, "c": 0.15, "d": 0.08, "e": 0.2, "f": 0.4}
_TARGET = "a(b|c)ef"
_N = 12
_HORIZONS = 3
"""R is followed for this many times n symbols."""


def is_log_concave(values: Sequence[Number]) -> bool:
    """Whether the values are log-concave with no inner zero, which is strong unimodality."""
    support = list(dropwhile(lambda value: not value, values))
    has_gap = any(after and not before for before, after in pairwise(support))
    triples = zip(support, support[1:], support[2:], strict=False)
    return not has_gap and all(left * right <= middle**2 for left, middle, right in triples)


def r_is_unimodal(source: Source, target: ShuffleIdeal) -> bool:
    """Whether R(L, ·), which the proof bounds, is strongly unimodal.

    Its steps' waiting times are independent, so their order, and hence ℓ, makes no difference.
    """
    return is_log_concave(r_values(source, target, 0, len(target), _HORIZONS * source.n))


def example() -> dict[str, Any]:
    """The values that the figures draw, for one instance and ℓ = 1."""
    source = Source.iid(_PROBABILITIES, list(_PROBABILITIES.values()), _N)
    target = ShuffleIdeal.parse(_TARGET)
    oracle, known = ExactOracle(source, target), target.pattern[:1]
    answers = {
        version: [
            round(oracle.ask(positive_given(Event(known, None, (a,), version == "printed"))), 5)
            for a in source.alphabet
        ]
        for version in ("printed", "corrected")
    }
    r = [r_values(source, target, 1, j, _HORIZONS * _N) for j in range(1, len(target) + 1)]
    return {
        "n": _N,
        "target": _TARGET,
        "known": str(ShuffleIdeal(known)),
        "right": target.pattern[1],
        "probabilities": _PROBABILITIES,
        "answers": answers,
        "r": [[round(value, 5) for value in row] for row in r],
    }
