"""The entries of a study's `metrics` list. Planning imports this module, so it stays light."""

import ast
import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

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
Needs = Literal["labels", "scores", "model"]

_TAKEN_COLUMNS = ("test_error", "test_n", "test_size", "test_strings")


class Metric(Section):
    """The name of a scikit-learn scorer, or `module:function` for one's own."""

    name: str
    prefer: Literal["higher", "lower"] | None = None
    """By default higher is better, unless a plain function's name ends in `error` or `loss`."""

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
        return f"test_{self.function}"

    @property
    def lower_is_better(self) -> bool:
        if self.prefer:
            return self.prefer == "lower"
        is_cost = self.function.endswith(("error", "loss")) and not self.function.startswith("neg_")
        return is_cost and self.module is not None

    def needs(self, folder: Path | None = None) -> Needs:
        """What it is computed from: the predicted labels, the model's scores, or the model.

        An own metric is judged by its source, since planning runs none of the user's code.
        """
        if self.module is None:
            return "scores" if self.name in SCORERS_OF_SCORES else "labels"
        roots = [*([folder, Path.cwd()] if folder else []), *map(Path, sys.path)]
        files = (module_file(self.module, root) for root in roots)
        path = next(filter(None, files), None)
        try:
            statements = ast.parse(path.read_bytes()).body if path else []
        except (SyntaxError, ValueError):
            return "labels"  # Importing it will name the line.
        return next(filter(None, (_needs(line, self.function) for line in statements)), "labels")


def _check_scorer_name(name: str) -> None:
    if name not in SCORERS_OF_LABELS | SCORERS_OF_SCORES:
        from sklearn.metrics import get_scorer_names

        if name not in get_scorer_names():
            hint = suggestion(name, SCORERS_OF_LABELS | SCORERS_OF_SCORES)
            raise ValueError(f"unknown metric {name!r}. {hint} Your own is written module:function")


def _needs(statement: ast.stmt, name: str) -> Needs | None:
    """Tells `def name(model, strings, labels)`, and a scorer with a `response_method`."""
    match statement:
        case ast.FunctionDef(name=defined, args=given) if defined == name:
            required = len(given.posonlyargs) + len(given.args) - len(given.defaults)
            return "model" if required == 3 else None
        case ast.Assign(targets=[ast.Name(id=defined)], value=ast.Call() as call) if (
            defined == name
        ):
            return "scores" if "response_method" in [word.arg for word in call.keywords] else None
    return None


def _distinct_columns(metrics: list[Metric]) -> list[Metric]:
    for column, count in Counter(metric.column for metric in metrics).items():
        if count > 1:
            raise ValueError(f"two metrics would fill the column {column}; remove or rename one")
    return metrics


Metrics = Annotated[list[Metric], BeforeValidator(expand_names), AfterValidator(_distinct_columns)]
