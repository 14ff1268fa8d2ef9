"""The names of columns that runs write and analyses read. A change here computes all runs again."""

CONFUSION_COUNTS = ("true_negatives", "false_positives", "false_negatives", "true_positives")
"""The confusion matrix of two classes, row by row."""
OWN_PREFIX = "model_"
"""Starts the name of each column that a learner adds."""


def metric_column(name: str) -> str:
    """The column of a scorer's name, or of `module:function`."""
    return f"test_{name.split(':', 1)[-1]}"
