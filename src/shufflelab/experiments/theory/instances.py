"""Random sources and targets that meet a statement's assumptions."""

import json
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_lowercase
from typing import Any

import numpy as np

from shufflelab.common.errors import InputError
from shufflelab.distributions.error import positive_rate
from shufflelab.distributions.sources import Source, rational
from shufflelab.language.motif import ShuffleIdeal

# Fine enough for symbols below the threshold of rarity, ε/(2sn).
_UNITS = 10_000
# Dirichlet concentrations, from lopsided rows to nearly even ones.
_CONCENTRATIONS = (0.3, 1.0, 5.0)
_SHARE_OF_ZEROS = 0.3
_MAX_DRAWS = 5_000
_MARKOV = ("theorem-2", "lemma-3", "corollary-2")


@dataclass(frozen=True)
class Instance:
    kind: str
    arguments: dict[str, Any]
    """Those of `Source.KIND`."""
    target: ShuffleIdeal
    epsilon: Fraction

    def source(self, exact: bool = True) -> Source:
        return getattr(Source, self.kind)(**self.arguments, exact=exact)

    def source_text(self) -> str:
        return json.dumps({"kind": self.kind, **self.arguments}, separators=(",", ":"))


def draw_instance(
    statement: str, choices: dict[str, list[Any]], rng: np.random.Generator
) -> Instance:
    """An instance with ε < Pr[+] < 1 - ε, so that no constant hypothesis will do."""
    n, s, epsilon = (rng.choice(choices[key]).item() for key in ("n", "alphabet_size", "epsilon"))
    alphabet = ascii_lowercase[:s]
    has_sets = statement not in ("uniform", *_MARKOV)
    for _ in range(_MAX_DRAWS):
        sizes = rng.integers(1, s if has_sets else 2, size=rng.integers(1, n + 1))
        target = ShuffleIdeal(rng.choice(list(alphabet), size, replace=False) for size in sizes)
        kind, arguments = _draw_source(statement, s, n, rng)
        instance = Instance(kind, {"alphabet": alphabet, **arguments}, target, rational(epsilon))
        # Floats turn most candidates away, at less cost than fractions.
        rates = (positive_rate(instance.source(exact), target) for exact in (False, True))
        is_balanced = all(instance.epsilon < rate < 1 - instance.epsilon for rate in rates)
        if is_balanced and (kind != "markov" or least_on_path(instance.source(), target)):
            return instance
    raise InputError(
        f"None of {_MAX_DRAWS:,} instances had {epsilon} < Pr[+] < 1 - {epsilon} with n = {n} and "
        f"{s} symbols. Lower epsilon or alphabet_size, or raise n."
    )


def least_on_path(source: Source, target: ShuffleIdeal) -> Fraction:
    """Corollary 2's c: the least chance of each of the target's symbols after the one before."""
    codes = [source.alphabet.index(symbol) for (symbol,) in target.pattern]
    contexts = [0, *source.contexts[codes[:-1]]]
    return Fraction(source.step(0)[contexts, codes].min(), source.scale)


def _draw_source(
    statement: str, s: int, n: int, rng: np.random.Generator
) -> tuple[str, dict[str, Any]]:
    concentration = rng.choice(_CONCENTRATIONS)

    def rows(count: int, size: int, share_of_zeros: float = 0) -> list[list[float]]:
        possible = rng.random((count, size)) >= share_of_zeros
        possible[np.arange(count), rng.integers(size, size=count)] = True
        shares = rng.gamma(concentration, size=possible.shape) * possible
        shares /= shares.sum(axis=1, keepdims=True)
        units = possible + np.floor(shares * (_UNITS - size))
        units[np.arange(count), shares.argmax(axis=1)] += _UNITS - units.sum(axis=1)
        return (units / _UNITS).tolist()

    if statement == "uniform":
        return "uniform", {"lengths": n}
    if statement == "product":
        return "product", {"probabilities": rows(n, s)}
    if statement in _MARKOV:
        initial, *transitions = rows(s + 1, s, _SHARE_OF_ZEROS * (statement == "corollary-2"))
        return "markov", {"initial": initial, "transitions": transitions, "lengths": rows(1, n)[0]}
    lengths = rows(1, n)[0] if statement == "corollary-1" else n
    return "iid", {"probabilities": rows(1, s)[0], "lengths": lengths}
