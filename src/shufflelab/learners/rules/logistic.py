"""Penalised logistic regression on which patterns each string holds."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from shufflelab.common.compiled import compiled_with
from shufflelab.learners.rules.sample import WeightedSample
from shufflelab.learners.rules.text import Floats, Indices

# A floor on the curvature keeps Newton's step bounded where a probability is near 0 or 1.
_LEAST_CURVE = 0.002
_LONGEST_STEP = 2.0
_TINY, _LARGEST_POWER = 1e-300, 600


class Columns:
    """The strings that hold each of some patterns, end to end."""

    def __init__(self, rows: list[Indices]) -> None:
        self.rows = np.concatenate([np.empty(0, np.int32), *rows])
        self.offsets = np.cumsum([0, *map(len, rows)])


class Regression:
    """The scores of the training strings. Two classes need only one output, for the second."""

    def __init__(self, sample: WeightedSample, weights: Floats) -> None:
        self._weights = weights
        self.outputs = sample.classes if sample.classes > 2 else 1
        is_class = sample.labels == np.arange(sample.classes)[:, None]
        self.targets = is_class[-self.outputs :].astype(np.float64)
        logs = np.log(is_class @ weights + 0.5 / sample.classes)
        self.intercepts = logs - logs.mean() if self.outputs > 1 else logs[-1:] - logs[0]
        self.scores = np.repeat(self.intercepts[:, None], len(sample), axis=1)

    def shares(self) -> Floats:
        """For each output and string, the probability."""
        if self.outputs > 1:
            return softmax(self.scores, axis=0)
        return 0.5 + 0.5 * np.tanh(self.scores / 2)

    def derivatives(self) -> tuple[Floats, Floats]:
        """For each output and string, the slope and the curvature of the log-likelihood."""
        return self._derivatives(self.shares(), self.targets)

    def _derivatives(self, shares: Floats, targets: Floats) -> tuple[Floats, Floats]:
        curves = np.maximum(shares * (1 - shares), _LEAST_CURVE)
        return (targets - shares) * self._weights, curves * self._weights

    def loss(self) -> float:
        """The negative log-likelihood of the labels, in nats."""
        scores = self.scores if self.outputs > 1 else np.vstack([0 * self.scores, self.scores])
        own = (self.scores * self.targets).sum(axis=0)
        top = scores.max(axis=0)
        return float(self._weights @ (top + np.log(np.exp(scores - top).sum(axis=0)) - own))

    def doubtful_share(self) -> float:
        """The share of the strings whose own class has a probability under a half."""
        is_doubtful = (np.abs(self.targets - self.shares()) > 0.5).any(axis=0)
        return float(np.average(is_doubtful, weights=self._weights))

    def gains(self, columns: Columns, ridge: float) -> Floats:
        """The loss that one Newton step on each pattern would save, by output."""
        slopes, curves = self.derivatives()
        return np.array(
            [
                newton_gains(columns.rows, columns.offsets, slope, curve, ridge)
                for slope, curve in zip(slopes, curves, strict=True)
            ]
        )

    def improve(
        self, columns: Columns, ridges: Floats, prices: Floats, coefficients: Floats, steps: int
    ) -> None:
        """Take Newton steps on `coefficients`, which has a row for each output, in place."""
        for _ in range(steps):
            # One output moves at a time, so the softmax is kept up to date and not made anew.
            top = self.scores.max(axis=0, initial=0)
            powers = np.exp(self.scores - top)
            totals = powers.sum(axis=0) + (np.exp(-top) if self.outputs == 1 else 0)
            for output in range(self.outputs):
                slopes, curves = self._derivatives(powers[output] / totals, self.targets[output])
                # Badly fitted strings have little curvature, and would make the step overshoot.
                curves = np.maximum(curves, np.abs(slopes) / _LONGEST_STEP)
                self.intercepts[output] += descend(
                    columns.rows,
                    columns.offsets,
                    slopes,
                    curves,
                    ridges,
                    prices,
                    coefficients[output],
                    self.scores[output],
                )
                others = np.maximum(totals - powers[output], _TINY)
                totals = others + np.exp(np.minimum(self.scores[output] - top, _LARGEST_POWER))

    def remove(self, rows: Indices, coefficients: Floats) -> None:
        """Take a pattern out of the scores, and let the intercepts make up for it on average."""
        shift = coefficients * self._weights[rows].sum() / self._weights.sum()
        self.scores[:, rows] -= coefficients[:, None]
        self.scores += shift[:, None]
        self.intercepts += shift


@compiled_with(error_model="numpy", fastmath={"reassoc"})
def newton_gains(
    rows: Indices, offsets: NDArray[np.int64], slopes: Floats, curves: Floats, ridge: float
) -> Floats:
    """For each pattern, the loss saved by a Newton step on its weight and the intercept."""
    all_slope = all_curve = 0.0
    for row in range(len(slopes)):
        all_slope += slopes[row]
        all_curve += curves[row]
    gains = np.empty(len(offsets) - 1)
    for column in range(len(gains)):
        slope = curve = 0.0
        for row in rows[offsets[column] : offsets[column + 1]]:
            slope += slopes[np.uint32(row)]
            curve += curves[np.uint32(row)]
        share = curve / all_curve
        gains[column] = (slope - share * all_slope) ** 2 / (curve * (1 - share) + ridge) / 2
    return gains


@compiled_with(error_model="numpy", fastmath={"reassoc"})
def descend(
    rows: Indices,
    offsets: NDArray[np.int64],
    slopes: Floats,
    curves: Floats,
    ridges: Floats,
    prices: Floats,
    coefficients: Floats,
    scores: Floats,
) -> float:
    """One sweep of coordinate descent on the quadratic model of the loss.

    Each weight moves together with the intercept, whose change is returned. A weight stops short
    where what is left to gain equals its pattern's price, which is a lasso penalty, and so is 0 if
    the pattern does not pay.
    """
    all_slope = all_curve = 0.0
    for row in range(len(slopes)):
        all_slope += slopes[row]
        all_curve += curves[row]
    shift = all_slope / all_curve
    for column in range(len(coefficients)):
        members = rows[offsets[column] : offsets[column + 1]]
        slope = curve = 0.0
        for row in members:
            slope += slopes[np.uint32(row)]
            curve += curves[np.uint32(row)]
        old, spread = coefficients[column], curve * (1 - curve / all_curve)
        ridge = ridges[column]
        pull = slope - shift * curve + spread * old
        size = max(abs(pull) - np.sqrt(2 * prices[column] * max(spread, 0.0)), 0.0)
        change = (size if pull > 0 else -size) / (spread + ridge) - old
        if change:
            coefficients[column] += change
            shift -= change * curve / all_curve
            for row in members:
                slopes[np.uint32(row)] -= change * curves[np.uint32(row)]
                scores[np.uint32(row)] += change
    for row in range(len(scores)):
        scores[row] += shift
    return shift
