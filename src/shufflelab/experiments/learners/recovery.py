"""Whether a fitted model has found its target exactly."""

from collections.abc import Iterable
from typing import Any

from shufflelab.common.records import Row
from shufflelab.experiments.learners.splits.base import Split
from shufflelab.language.hypotheses import Hypothesis, parse_hypothesis
from shufflelab.language.product import TooLargeError, same_language


def recovery_columns(model: Any, split: Split, alphabet: str, *, errs: bool) -> Row:
    """How the model compares with the split's target, if it has one."""
    if not isinstance(target := split.columns.get("target"), str):
        return {}
    return {"recovered": is_recovered(model, target, alphabet, errs=errs)}


def is_recovered(
    model: Any,
    target: str | Hypothesis,
    alphabet: Iterable[str],
    *,
    errs: bool,
    complement: bool = False,
) -> int | None:
    """1 if the model's hypothesis is the same language as the target, and otherwise 0.

    None if it has no hypothesis, or one too large to compare. `errs` says that a string is already
    known on which they differ. With `complement`, the hypothesis is to reject the target's strings.
    """
    hypothesis = getattr(model, "hypothesis_", None)
    if not isinstance(hypothesis, Hypothesis):
        return None
    if errs:
        return 0
    if str(hypothesis) == str(target) and not complement:
        return 1
    language = parse_hypothesis(target) if isinstance(target, str) else target
    try:
        same = same_language(hypothesis, language, alphabet, complement=complement)
    except TooLargeError:
        return None
    return int(same)
