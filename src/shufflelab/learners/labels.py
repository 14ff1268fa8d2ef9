"""Which of two labels is the positive one."""

from collections.abc import Sequence
from typing import Any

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


def known_positive(classes: Sequence[Any]) -> list[bool] | None:
    """For each class, whether it is the positive of a known pair; None for other labels."""
    spelt = [spelling(label) for label in classes]
    for pair in KNOWN_PAIRS:
        if set(spelt) <= set(pair) and len(set(spelt)) == len(spelt):
            return [text == pair[0] for text in spelt]
    return None


def positive_flags(classes: Sequence[Any], positive_label: Any) -> list[bool]:
    """For each of a sample's one or two classes, whether it is the positive one."""
    if len(classes) > 2:
        raise InputError(
            f"Only binary classification is supported, but there are {len(classes)} labels: "
            f"{', '.join(map(repr, classes[:5]))}{', …' * (len(classes) > 5)}"
        )
    if positive_label is None:
        flags = known_positive(classes)
        if flags is None:
            raise InputError(f"Which of {list(classes)} is positive? Set positive_label.")
        return flags
    flags = [bool(label == positive_label) for label in classes]
    if len(classes) == 2 and not any(flags):
        raise InputError(f"positive_label is {positive_label!r}, but the labels are {classes}.")
    return flags
