"""What the search minimises: the nats that it takes to write down a pattern and its errors."""

from math import log
from typing import NamedTuple

from shufflelab.common.compiled import lean_loop

# However small the sample, a pattern of this many symbols that makes no error pays for itself.
_ALWAYS_AFFORDABLE = 6
# Any pattern but the empty one pays for this many more, which keeps chance findings rare.
_SURCHARGE = 2


class Objective(NamedTuple):
    """The whole sample's figures, also while one member of a union is sought on part of it."""

    positives: int
    negatives: int
    miss_weight: float
    alarm_weight: float
    """The weights of a false negative and of a false positive; their mean over strings is 1."""
    symbol_cost: float
    """The nats that it takes to name a symbol, or the end of the pattern."""
    other_alarms: int = 0
    """Negatives that the other members of a union accept."""
    other_symbols: int = 0
    error_cost: float = 0.0
    """If set, the fixed price of an error. Otherwise errors cost more the rarer they are."""


def objective_of(
    negatives: int, positives: int, alarm: float, miss: float, symbols: int
) -> Objective:
    """`alarm` and `miss` weigh an error on a negative and on a positive string."""
    mean = (miss * positives + alarm * negatives) / (positives + negatives)
    labels = nats(float(positives), float(negatives))
    price = min(log(symbols + 1), labels / (_ALWAYS_AFFORDABLE + _SURCHARGE))
    return Objective(positives, negatives, miss / mean, alarm / mean, price)


@lean_loop
def cost(objective: Objective, misses: int, alarms: int, symbols: int) -> float:
    """The description length of a pattern of so many symbols, with these errors."""
    positives, negatives = objective.positives, objective.negatives
    alarms += objective.other_alarms
    errors = objective.miss_weight * misses + objective.alarm_weight * alarms
    symbols += objective.other_symbols
    pattern = objective.symbol_cost * (symbols + _SURCHARGE) if symbols else 0.0
    if objective.error_cost:
        return pattern + objective.error_cost * errors
    size = float(positives + negatives)
    wrong = min(errors, size / 2)
    # The last term parts equal costs, and gives a slope where the pattern is worse than a coin.
    total = pattern + nats(wrong, size - wrong) + 0.01 * errors
    if objective.miss_weight != objective.alarm_weight:
        # Weights inflate chance findings, so a pattern must also pay for itself without them.
        accepted = nats(float(positives - misses), float(alarms))
        rejected = nats(float(misses), float(negatives - alarms))
        if pattern + accepted + rejected > nats(float(positives), float(negatives)) + 1e-6:
            total += size
    return total


@lean_loop
def nats(some: float, others: float) -> float:
    """The entropy of a two-way split, in nats, times its size."""
    if some <= 0 or others <= 0:
        return 0.0
    return some * log(1 + others / some) + others * log(1 + some / others)
