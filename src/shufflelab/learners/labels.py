"""A learner's labels: their classes, which of two is the positive one, and their weights."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError

KNOWN_PAIRS = (("1", "0"), ("1", "-1"), ("true", "false"), ("yes", "no"), ("+", "-"))


def spelling(label: Any) -> str:
    """One spelling for labels that mean the same: `+1` and `1.0` give `1`, `YES` gives `yes`."""
    text = str(label).strip().lower()
    try:
        number = float(text)
    except ValueError:
        return text
    return str(int(number)) if number in (1, 0, -1) else text


def label_array(y: Any) -> NDArray[Any]:
    labels = np.asarray(y if hasattr(y, "__len__") or y is None else list(y))
    if labels.ndim == 2 and labels.shape[1] == 1:
        return labels[:, 0]
    if labels.ndim != 1:
        raise InputError("Expected one label for each string, in a flat collection.")
    return labels


def classes_of(labels: NDArray[Any]) -> NDArray[Any]:
    """The distinct labels, sorted. Numbers with fractions are measurements, and are refused."""
    try:
        classes = np.unique(labels)
    except TypeError:
        raise InputError("Some labels are missing, or of another type than the rest.") from None
    for label in classes.tolist():
        if label is None or label != label:
            raise InputError("Some labels are missing.")
        if isinstance(label, float) and not label.is_integer():
            raise InputError(
                f"Unknown label type: continuous. A classifier needs classes, not numbers such as "
                f"{label:g}. Cut them into classes first."
            )
    return classes


def known_positive(classes: Sequence[Any]) -> list[bool] | None:
    """For each class, whether it is the positive of a known pair; None for other labels."""
    spelt = [spelling(label) for label in classes]
    for pair in KNOWN_PAIRS:
        if set(spelt) <= set(pair) and len(set(spelt)) == len(spelt):
            return [text == pair[0] for text in spelt]
    return None


def positive_class(classes: list[Any], positive_label: Any) -> int | None:
    """The index of the class named, or of the positive of a known pair, or of the second of two.

    None if there are more than two classes, or the only one is not positive.
    """
    if positive_label is None:
        flags = known_positive(classes) or [False, True]
        return flags.index(True) if len(flags) == len(classes) and any(flags) else None
    if len(classes) > 2:
        raise InputError(f"positive_label needs two classes, but there are {len(classes)}.")
    if positive_label in classes:
        return classes.index(positive_label)
    if len(classes) == 2:
        raise InputError(f"positive_label is {positive_label!r}, but the labels are {classes}.")
    return None


def class_weights(
    class_weight: Mapping[Any, float] | str | None, classes: list[Any], sizes: NDArray[Any]
) -> NDArray[np.float64]:
    """The weight of a string of each class, as scikit-learn defines `class_weight`."""
    if isinstance(class_weight, str):
        return sizes.sum() / len(sizes) / np.where(sizes > 0, sizes, 1)
    weights, spelt, unmatched = np.full(len(classes), np.nan), list(map(spelling, classes)), []
    for key, weight in (class_weight or {}).items():
        # A study file can only have text as keys, so the same spelling counts as a match.
        if key in classes or spelling(key) in spelt:
            weights[classes.index(key) if key in classes else spelt.index(spelling(key))] = weight
        else:
            unmatched.append(key)
    # A fold may lack a class. A key that fits no label is a slip only if some label has no key.
    if unmatched and np.isnan(weights).any():
        raise InputError(f"class_weight has {unmatched[0]!r}, but the labels are {classes}.")
    if not (weights := np.nan_to_num(weights, nan=1.0)) @ sizes:
        raise InputError("class_weight gives every string the weight 0.")
    return weights
