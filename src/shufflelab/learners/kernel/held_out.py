"""Cross-validating an SVM's cost, with a solver made for that job.

It is libsvm's method and tolerance: sequential minimal optimisation with the second-order choice
of pairs of Fan, Chen and Lin. Unlike libsvm it starts each cost from the solution for the one
before, and works on the whole Gram matrix, with the held-out strings' weights pinned at zero. So
nothing is copied for a fold, and the held-out margins fall out of the gradient.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled_with
from shufflelab.learners.kernel.counting import Floats

_TOLERANCE = 1e-3
_LEAST_CURVATURE = np.float32(1e-12)
# About a twentieth of a second. Compiled code does not see Ctrl-C, so it must return this often.
_ENTRIES_AT_ONCE = 30_000_000
# A value and its index share one integer, since a vector can find a maximum but not its place.
_INDEX_MASK = 2**16 - 1
_SIGNLESS = 2**63 - 1


class Fold:
    """The SVM on the strings that are not held out, as its cost rises."""

    def __init__(
        self, gram: NDArray[np.float32], positive: NDArray[np.bool_], held_out: NDArray[np.bool_]
    ) -> None:
        self._gram, self._diagonal, self._held_out = gram, gram.diagonal().copy(), held_out
        self._signs = np.where(positive, 1.0, -1.0)
        self._weights = np.zeros(len(gram))
        self._gradient = self._signs.copy()
        self._cost = 0.0

    def margins(self, cost: float) -> Floats:
        """The held-out strings' margins. `cost` must be at least that of the call before."""
        self._stretch(cost)
        limits = np.where(self._held_out, 0, cost * self._signs)
        low, high = np.minimum(limits, 0), np.maximum(limits, 0)
        state = self._gram, self._diagonal, low, high, self._weights, self._gradient
        while not _optimise(*state, _ENTRIES_AT_ONCE // len(limits)):
            pass
        self._cost = cost
        can_rise, can_fall = self._weights < high, self._weights > low
        if (can_rise & can_fall).any():
            intercept = self._gradient[can_rise & can_fall].mean()
        else:
            intercept = (self._gradient[can_rise].max() + self._gradient[can_fall].min()) / 2
        return (self._signs - self._gradient + intercept)[self._held_out]

    def _stretch(self, cost: float) -> None:
        """Scale the weights by the factor that suits the new cost best."""
        scores = self._signs - self._gradient
        if (squared_norm := self._weights @ scores) > 0:
            factor = np.clip(abs(self._weights).sum() / squared_norm, 1, cost / self._cost)
            self._weights = np.clip(self._weights * factor, -cost, cost)
            self._gradient = self._signs - scores * factor


def held_out_errors(
    gram: Floats,
    positive: NDArray[np.bool_],
    folds: list[NDArray[np.bool_]],
    costs: Sequence[float],
    to_beat: int,
) -> NDArray[np.int64]:
    """The errors of each cost. Counting stops for a cost once it is past `to_beat`."""
    errors = np.zeros(len(costs), np.int64)
    if not folds:
        return errors
    # libsvm, too, keeps the kernel in single precision.
    single = gram.astype(np.float32)
    # Where many strings look alike, as under a low cap, the solver is slowest and cannot win.
    if to_beat < len(gram) and _unavoidable_errors(single, positive, folds) > to_beat:
        return errors + to_beat + 1
    for held_out in folds:
        fold = Fold(single, positive, held_out)
        for index in np.argsort(costs):
            if errors[index] <= to_beat:
                errors[index] += ((fold.margins(costs[index]) > 0) != positive[held_out]).sum()
    return errors


def _unavoidable_errors(
    gram: NDArray[np.float32], positive: NDArray[np.bool_], folds: list[NDArray[np.bool_]]
) -> int:
    """Strings of a fold with equal rows get one label, so those of the rarer class are wrong."""
    rows = np.unique([hash(row.tobytes()) for row in gram], return_inverse=True)[1]
    counts = np.zeros((len(folds), len(gram), 2), np.int64)
    np.add.at(counts, (np.argmax(folds, axis=0), rows, positive.astype(np.intp)), 1)
    return int(counts.min(axis=2).sum())


@compiled_with(error_model="numpy")
def _optimise(
    gram: NDArray[np.float32],
    diagonal: NDArray[np.float32],
    low: Floats,
    high: Floats,
    weights: Floats,
    gradient: Floats,
    steps: int,
) -> bool:
    """Move weight from one string to another, up to `steps` times. True once it is optimal.

    A weight is α times the label's sign, and the gradient is that sign less the string's score.
    """
    violations: Any
    size, rising, falling, moved = len(weights), 0, 0, 0.0
    for step in range(steps + 1):
        # Apply the last move, and find the steepest of the weights that can rise.
        best: Any = -_SIGNLESS
        for k in range(size):
            slope = gradient[k] - moved * (np.float64(gram[rising, k]) - gram[falling, k])
            gradient[k] = slope
            bits = np.float64(slope).view(np.int64)
            ordered = bits ^ ((bits >> 63) & _SIGNLESS)
            best = max(best, (ordered & ~_INDEX_MASK) | k if weights[k] < high[k] else -_SIGNLESS)
        if step == steps:
            break
        rising = best & _INDEX_MASK
        top, own, best, violations = gradient[rising], diagonal[rising], 0, 0
        for k in range(size):
            gap = np.float32(top - gradient[k] if weights[k] > low[k] else 0.0)
            violations += gap >= _TOLERANCE
            curvature = max(own + diagonal[k] - gram[rising, k] - gram[rising, k], _LEAST_CURVATURE)
            gain = np.float32(gap * abs(gap) / curvature).view(np.int32)
            best = max(best, np.int64(gain) << 16 | k)
        if not violations:
            return True
        falling = best & _INDEX_MASK
        curvature = np.float64(own) + diagonal[falling] - 2.0 * gram[rising, falling]
        wanted = (top - gradient[falling]) / max(curvature, _LEAST_CURVATURE)
        headroom, footroom = high[rising] - weights[rising], weights[falling] - low[falling]
        moved = min(wanted, min(headroom, footroom))
        weights[rising] = high[rising] if moved == headroom else weights[rising] + moved
        weights[falling] = low[falling] if moved == footroom else weights[falling] - moved
    return False
