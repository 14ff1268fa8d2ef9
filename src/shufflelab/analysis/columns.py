"""What the columns of a result table mean. Planning imports this module, so it stays light."""

import re
from collections.abc import Mapping
from typing import Any

from shufflelab.analysis.metric_entries import Metric

FOLDER_FORMAT = 2
"""The version of the result folders that this release writes."""
CONFUSION_COUNTS = ("true_negatives", "false_positives", "false_negatives", "true_positives")
"""The confusion matrix of two classes, row by row."""
OWN_PREFIX = "model_"
"""Starts the name of each column that a learner adds."""
STUDY = "study"
"""The column that names each run's folder, where several are read as one."""

_HIGHER_IS_BETTER = re.compile(
    r"recovered|precision|recall|true_(posi|nega)tives|.*(accuracy|f1|auc|score|likelihood).*"
)
_LOWER_IS_BETTER = re.compile(
    r"(.*_)?(error|seconds|loss)|false_(posi|nega)tives|predicts_one_class|total_variation"
)


def lower_is_better(
    column: str, study: Mapping[str, Any], prefer: str | None = None
) -> bool | None:
    """Whether less of a measure is better. None unless `prefer`, the study or its name says."""
    if prefer:
        return prefer == "lower"
    for metric in map(Metric.model_validate, study.get("metrics", ())):
        if metric.column == column:
            return metric.lower_is_better
    if _LOWER_IS_BETTER.fullmatch(column):
        return True
    return False if _HIGHER_IS_BETTER.fullmatch(column) else None


def is_of_learner(column: str) -> bool:
    """Whether an axis tells a learner's variants apart, and has no bearing on their data."""
    return column.startswith("param_") or column == STUDY


def has_fixed_test_set(corpus: Mapping[str, Any]) -> bool:
    """Whether every repeat on a study's corpus is tested on the same strings."""
    return bool(corpus.get("test_file") or (corpus.get("time_column") and not corpus.get("folds")))


def label_of(entry: Mapping[str, Any]) -> str:
    """What the runs call an entry of a study's `learners`."""
    return entry.get("id") or entry["name"]


def in_words(column: str) -> str:
    """A column's name as a reader would say it."""
    special = {
        "fit_seconds": "seconds to fit",
        "predict_seconds": "seconds to predict",
        "train_error": "training error",
        "train_size": "training strings",
        "test_n": "test string length",
        "test_f1": "test F1",
        "test_roc_auc": "test ROC AUC",
        "unseen_error": "error on unseen strings",
        "positive_rate": "share of positives",
    }
    return special.get(column) or column.removeprefix("param_").replace("_", " ")
