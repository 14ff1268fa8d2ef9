"""Whether a model's labels have anything to do with the true ones."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from shufflelab.analysis.estimates import MIN_GROUPS, Floats, two_tails
from shufflelab.analysis.grouped import GroupedValues
from shufflelab.analysis.predictions import Predictions

# Each string helps to label those of the other folds, which can double the variance.
_VARIANCE_OF_FOLDS = 2


def association_p_value(strata: Sequence[Predictions], is_cross_validated: bool) -> float:
    """The two-sided p-value of the labels' agreement with the truth; 1 if it is below chance.

    Chance is to give out the same labels at random within each of the `strata`, such as periods
    whose classes differ in frequency. The statistic is the numerator of Cohen's kappa.
    """
    if not (strata := [stratum for stratum in strata if len(stratum.truth)]):
        return 1.0
    by_stratum, variances = zip(*map(_agreement, strata), strict=True)
    groups = np.concatenate([np.asarray(stratum.groups) for stratum in strata])
    agreement = GroupedValues.of(np.concatenate(by_stratum), groups)
    excess = round(float(agreement.values.sum()), 9)
    if excess <= 0 or agreement.count < MIN_GROUPS:
        return 1.0
    # Bernstein's term: a few lucky hits in a rare class are far likelier than a normal law says.
    variance = sum(variances) + excess * agreement.values.max() / 3
    variance *= agreement.size / agreement.effective_size
    if is_cross_validated:
        variance *= _VARIANCE_OF_FOLDS
    return two_tails(excess / sqrt(variance), agreement.freedom)


def _agreement(labels: Predictions) -> tuple[Floats, float]:
    """What each string adds to the agreement beyond chance, and the sum's variance by chance."""
    size = len(labels.truth)
    true = np.bincount(labels.truth, minlength=labels.classes) / size
    given = np.bincount(labels.predicted, minlength=labels.classes) / size
    chance = float(true @ given)
    by_string = ~labels.mistakes - true[labels.predicted] - given[labels.truth] + chance
    return by_string, size * (chance + chance**2 - float((true * given) @ (true + given)))
