"""The columns of a run that need its fitted model."""

from collections.abc import Iterable, Sequence
from typing import Any

from shufflelab.analysis.run_columns import metric_column
from shufflelab.common.records import Row
from shufflelab.experiments.learners.fitting import Predictions
from shufflelab.language.hypotheses import Hypothesis, parse_hypothesis
from shufflelab.language.product import TooLargeError, same_language
from shufflelab.language.strings import String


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


def scores(names: list[str], model: Any, strings: Sequence[String], test: Predictions) -> Row:
    """The metrics that do not follow from the predicted labels."""
    if not names:
        return {}
    from shufflelab.analysis.metrics import from_model

    classes = len(test.confusion)
    return {
        metric_column(name): from_model(name, model, strings, test.truth, classes) for name in names
    }
