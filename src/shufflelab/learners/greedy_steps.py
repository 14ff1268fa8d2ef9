"""The record of a greedy fit, and its wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.strings import Alphabet

# With thousands of tokens, every reward of every step would outweigh the sample.
REWARDS_KEPT = 64
_REWARDS_SHOWN = 4

STOP_REASONS = {
    "no_positives": "the sample has no positive string",
    "no_negatives": "no negative string still matches",
    "no_symbols": "all the strings are empty",
    "lost_positive": "the last symbol lost a positive string",
    "no_better_prefix": "no longer prefix can make fewer training errors",
}


@dataclass(frozen=True)
class GreedyStep:
    """One symbol that the greedy learner tried.

    Attributes
    ----------
    symbol : str
        The symbol with the highest reward.
    ratio : float
        The r+/r- of this step.
    rewards : dict of str to float
        For each symbol, best first: the elements that it would consume in negative strings, less
        `ratio` times those in positive strings. Only the best 64 are kept.
    positives, negatives : int
        The training strings of each class that match the pattern up to this symbol.
    kept : bool
        Whether the symbol is in the hypothesis.

    Examples
    --------
    >>> from shufflelab import GreedyLearner
    >>> step = GreedyLearner().fit(["abc", "acb", "cba", "bca"], [1, 1, 0, 0]).steps_[-1]
    >>> step.symbol, step.positives, step.negatives, step.kept
    ('b', 2, 0, True)
    """

    symbol: str
    ratio: float
    rewards: dict[str, float]
    positives: int
    negatives: int
    kept: bool


class RawStep(NamedTuple):
    """A step as the fit leaves it. A reward is `(gain + offset) / reward`."""

    code: int
    penalty: float
    reward: float
    offset: float
    candidates: NDArray[np.intp]
    gains: NDArray[np.float64]
    positives: int
    negatives: int

    def spelt_out(self, alphabet: Alphabet, kept: bool) -> GreedyStep:
        order = np.lexsort((self.candidates, -self.gains))
        symbols = [alphabet[code] for code in self.candidates[order]]
        rewards = ((self.gains[order] + self.offset) / self.reward).tolist()
        return GreedyStep(
            alphabet[self.code],
            self.penalty / self.reward,
            dict(zip(symbols, rewards, strict=True)),
            self.positives,
            self.negatives,
            kept,
        )


def explanation(steps: Sequence[GreedyStep], stop_reason: str, hypothesis: str) -> str:
    """A table of the steps, and a sentence on how the fit ended."""
    rows = [("step", "symbol", "ratio", "positives", "negatives", "best rewards")]
    for number, step in enumerate(steps, 1):
        best = list(step.rewards.items())[:_REWARDS_SHOWN]
        rewards = ", ".join(f"{ShuffleIdeal([symbol])} {value:z.1f}" for symbol, value in best)
        symbol = f"{ShuffleIdeal([step.symbol])}{'' if step.kept else ' (dropped)'}"
        counts = str(step.positives), str(step.negatives)
        rows.append((str(number), symbol, f"{step.ratio:.3g}", *counts, rewards))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows] if steps else []
    ending = f"Stopped because {STOP_REASONS[stop_reason]}. The pattern is {hypothesis}."
    return "\n".join([*lines, ending])
