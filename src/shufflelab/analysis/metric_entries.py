"""The entries of a study's `metrics` list. Planning imports this module, so it stays light."""

import ast
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from shufflelab.analysis.run_columns import metric_column
from shufflelab.common.errors import suggestion
from shufflelab.common.fingerprint import module_file
from shufflelab.common.sections import Section, expand_names

_AVERAGES = ("", "_macro", "_micro", "_weighted")
# The usual scorers are listed here so that planning seldom has to import scikit-learn.
SCORERS_OF_LABELS = frozenset(
    ["accuracy", "balanced_accuracy", "matthews_corrcoef"]
    + [name + average for name in ("f1", "jaccard", "precision", "recall") for average in _AVERAGES]
)
SCORERS_OF_SCORES = frozenset(
    ["average_precision", "roc_auc", "top_k_accuracy", "neg_brier_score", "neg_log_loss"]
    + ["d2_brier_score", "d2_log_loss_score"]
    + [f"roc_auc_{pairing}{weight}" for pairing in ("ovo", "ovr") for weight in ("", "_weighted")]
)
_TAKEN_COLUMNS = ("test_error", "test_size", "test_strings")


class Metric(Section):
    """The name of a scikit-learn scorer, or `module:function` for one's own."""

    name: str
    prefer: Literal["higher", "lower"] | None = None
    """By default higher values are better, unless an own function ends in `error` or `loss`."""

    @model_validator(mode="after")
    def _known(self) -> Self:
        if self.module is None:
            _check_scorer_name(self.name)
        elif not all(part.isidentifier() for part in (*self.module.split("."), self.function)):
            raise ValueError(f"write your own metric as module:function, not {self.name!r}")
        if self.column in _TAKEN_COLUMNS:
            raise ValueError(f"the column {self.column} is taken; rename the function")
        return self

    @property
    def module(self) -> str | None:
        """None for a scorer of scikit-learn."""
        return self.name.partition(":")[0] if ":" in self.name else None

    @property
    def function(self) -> str:
        return self.name.split(":", 1)[-1]

    @property
    def column(self) -> str:
        return metric_column(self.name)

    @property
    def lower_is_better(self) -> bool:
        if self.prefer:
            return self.prefer == "lower"
        is_cost = self.function.endswith(("error", "loss")) and not self.function.startswith("neg_")
        return is_cost and self.module is not None

    def needs_model(self, folder: Path | None = None) -> bool:
        """Whether it asks the fitted model for more than its predicted labels.

        An own metric is judged by its source, since planning runs none of the user's code.
        """
        if self.module is None:
            return self.name in SCORERS_OF_SCORES
        roots = [*([folder, Path.cwd()] if folder else []), *map(Path, sys.path)]
        files = (module_file(self.module, root) for root in roots)
        path = next(filter(None, files), None)
        try:
            statements = ast.parse(path.read_bytes()).body if path else []
        except (SyntaxError, ValueError):
            return False  # Importing it will name the line.
        return any(_defines_scorer(statement, self.function) for statement in statements)


def _check_scorer_name(name: str) -> None:
    if name not in SCORERS_OF_LABELS | SCORERS_OF_SCORES:
        from sklearn.metrics import get_scorer_names

        if name not in get_scorer_names():
            hint = suggestion(name, SCORERS_OF_LABELS | SCORERS_OF_SCORES)
            raise ValueError(f"unknown metric {name!r}. {hint} Your own is written module:function")


def _defines_scorer(statement: ast.stmt, name: str) -> bool:
    """`def name(model, strings, labels)`, or `name = make_scorer(..., response_method=...)`."""
    match statement:
        case ast.FunctionDef(name=defined, args=given) if defined == name:
            return len(given.posonlyargs) + len(given.args) - len(given.defaults) == 3
        case ast.Assign(targets=[ast.Name(id=defined)], value=ast.Call(keywords=keywords)):
            return defined == name and any(word.arg == "response_method" for word in keywords)
    return False


def _distinct_columns(metrics: list[Metric]) -> list[Metric]:
    for column, count in Counter(metric.column for metric in metrics).items():
        if count > 1:
            raise ValueError(f"two metrics would fill the column {column}; remove or rename one")
    return metrics


Metrics = Annotated[list[Metric], BeforeValidator(expand_names), AfterValidator(_distinct_columns)]
