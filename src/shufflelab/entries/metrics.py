"""The entries of a study's `metrics` list."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, model_validator

from shufflelab.common.errors import suggestion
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
Direction = Literal["higher", "lower"]

_TAKEN_COLUMNS = ("test_error", "test_n", "test_size", "test_strings")


class Metric(Section):
    """The name of a scikit-learn scorer, or `module:function` for one's own."""

    name: str
    prefer: Direction | None = None
    """Needed for a plain function, unless its name ends in `error` or `loss`."""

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
    def direction(self) -> Direction | None:
        """Which values are better, if anything says. Planning sets `prefer` for an own scorer."""
        if self.prefer or self.module is None:
            return self.prefer or "higher"
        return direction_by_ending(self.function)


def direction_by_ending(name: str) -> Direction | None:
    """The manual promises that less is better where a name of the user's ends in error or loss."""
    is_cost = name.endswith(("error", "loss")) and not name.startswith("neg_")
    return "lower" if is_cost else None


def _check_scorer_name(name: str) -> None:
    if name not in SCORERS_OF_LABELS | SCORERS_OF_SCORES:
        from sklearn.metrics import get_scorer_names

        if name not in get_scorer_names():
            hint = suggestion(name, SCORERS_OF_LABELS | SCORERS_OF_SCORES)
            raise ValueError(f"unknown metric {name!r}. {hint} Your own is written module:function")


def _distinct_columns(metrics: list[Metric]) -> list[Metric]:
    for column, count in Counter(metric.column for metric in metrics).items():
        if count > 1:
            raise ValueError(f"two metrics would fill the column {column}; remove or rename one")
    return metrics


Metrics = Annotated[list[Metric], BeforeValidator(expand_names), AfterValidator(_distinct_columns)]
