"""What the columns of a result table mean. Planning imports this module, so it stays light.

Each kind of study declares its axes and measures once, as a `Kind`. Tests, tables and figures ask
that declaration, and read nothing into a column's name.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf
from typing import Literal, Self

from shufflelab.entries.metrics import Direction, Metric, direction_by_ending

CONFUSION_COUNTS = ("true_negatives", "false_positives", "false_negatives", "true_positives")
"""The confusion matrix of two classes, row by row."""
OWN_PREFIX = "model_"
"""Starts the name of each column that a learner adds."""
PARAMETER_PREFIX = "param_"
"""Starts the name of each parameter that a learner's own grid sweeps."""
STUDY = "study"
"""The column that names each run's folder, where several are read as one."""

Basis = Literal["strings", "classes", "positives", "predicted positives"]


@dataclass(frozen=True)
class Column:
    words: str = ""
    """Its heading in a table. By default its name, with spaces for underscores."""
    label: str = ""
    """Its words on a figure's axis, where there is more room. By default the heading."""


@dataclass(frozen=True)
class AxisColumn(Column):
    """A setting that tells runs apart."""

    setting: str = ""
    """One value in words, with `{}` for the value, as in `targets of length {}`."""
    has_own_data: bool = False
    """Whether each value draws its own data within a repeat. Otherwise the values share theirs."""
    is_implied: bool = False
    """Whether it usually follows from other axes, or only names them."""


@dataclass(frozen=True)
class Measure(Column):
    """A number that a run records."""

    better: Direction | None = None
    """None if nobody has said. Then nothing is bold, ranked or claimed to be better."""
    limits: tuple[float, float] = (-inf, inf)
    is_time: bool = False
    """Times differ from one run to the next, and span orders of magnitude."""
    is_flag: bool = False
    """Whether it is 0 or 1, so that only its mean says anything."""
    is_of_test_strings: bool = False
    """Whether it is taken on the test strings, and so depends on which those are."""
    counts_mistakes: bool = False
    """Whether it is just the share of test strings that are labelled wrongly, or rightly."""
    rests_on: Basis | None = None
    """For a score that counts strings: what it is a share of. `classes` is a mean over them."""
    is_of_unseen: bool = False
    """Whether it leaves out the test strings that training held too."""
    is_minor: bool = False
    """Whether it tells so little about one run that a page's table of runs leaves it out."""


SHARE = (0.0, 1.0)
ERROR = Measure(better="lower", limits=SHARE)
SCORE = Measure(better="higher", limits=SHARE)
TIME = Measure(better="lower", limits=(0.0, inf), is_time=True)
TEST_ERROR = replace(ERROR, is_of_test_strings=True, counts_mistakes=True)

_OF_POSITIVES = ("f1", "jaccard", "recall", "average_precision")
_AVERAGED = ("f1", "jaccard", "precision", "recall")
# The scorers of scikit-learn that go from 0 to 1.
_BASES: dict[str, Basis] = {
    "precision": "predicted positives",
    **dict.fromkeys(_OF_POSITIVES, "positives"),
    **dict.fromkeys(["balanced_accuracy", "roc_auc", "roc_auc_ovo", "roc_auc_ovr"], "classes"),
    **{f"{name}_macro": "classes" for name in _AVERAGED},
    **{f"{name}_micro": "strings" for name in _AVERAGED},
    **{f"{name}_weighted": "strings" for name in (*_AVERAGED, "roc_auc_ovo", "roc_auc_ovr")},
    **dict.fromkeys(["accuracy", "top_k_accuracy"], "strings"),
}
_CORRELATION = "matthews_corrcoef"


@dataclass(frozen=True)
class Kind:
    """What a kind of study says about its results."""

    axes: Mapping[str, AxisColumn] = field(default_factory=dict)
    measures: Mapping[str, Measure] = field(default_factory=dict)
    main_measure: str = ""
    """The one by which a page lists the worst runs first."""
    method: str | None = "learner"
    """The column that names what is compared, if anything is."""
    required: Collection[str] = ()
    """The columns that every release has written. Results that lack one have lost something."""
    has_grids: bool = False
    """Whether it sweeps learners over grids, so that users can shape figures and replay runs."""
    table_axes: Sequence[str] = ()
    """Without grids: the axes that get rows of their own in a table. The others are pooled."""
    fetches_files: bool = False
    """Whether it downloads data files that the study does not name."""

    def with_metrics(self, metrics: Iterable[Metric]) -> Self:
        """The declaration with the columns that a study's `metrics` add, and their unseen twins."""
        measures = dict(self.measures)
        for metric in metrics:
            known = measures.get(metric.column, Measure(is_of_test_strings=True))
            if metric.name in _BASES:
                known = replace(known, limits=SHARE, rests_on=_BASES[metric.name])
            elif metric.name == _CORRELATION:
                known = replace(known, limits=(-1.0, 1.0), rests_on="classes")
            measures[metric.column] = replace(known, better=metric.direction)
        for column, measure in list(measures.items()):
            if measure.is_of_test_strings:
                twin = unseen_column(column)
                measures[twin] = replace(
                    measure, words=self.words(twin), label="", is_of_unseen=True
                )
        return replace(self, measures=measures)

    def axis(self, column: str) -> AxisColumn:
        return self.axes.get(column, AxisColumn())

    def measure(self, column: str) -> Measure:
        """A learner declares a column of its own by the endings that the manual lists."""
        if column in self.measures:
            return self.measures[column]
        if not column.startswith(OWN_PREFIX):
            return Measure(is_minor=True)
        better = direction_by_ending(column.removeprefix(OWN_PREFIX))
        return Measure(better=better, is_time=column.endswith("seconds"), is_minor=not better)

    def words(self, column: str) -> str:
        """The column's heading."""
        plain = column.removeprefix(PARAMETER_PREFIX).replace("_", " ")
        return self._column(column).words or plain

    def label(self, column: str) -> str:
        """The column's words on a figure's axis."""
        return self._column(column).label or self.words(column)

    def headings(self, columns: Iterable[str]) -> dict[str, str]:
        return {column: self.words(column) for column in columns}

    def _column(self, column: str) -> Column:
        return self.axes.get(column) or self.measure(column)


def is_of_learner(column: str) -> bool:
    """Whether an axis tells a learner's variants apart, and has no bearing on their data."""
    return column.startswith(PARAMETER_PREFIX) or column == STUDY


def unseen_column(column: str) -> str:
    """The column that has this measure on the test strings which training did not hold.

    >>> unseen_column("test_error"), unseen_column("recall")
    ('unseen_error', 'unseen_recall')
    """
    return f"unseen_{column.removeprefix('test_')}"


def no_direction(column: str) -> str:
    """Why a measure cannot be bold, ranked or better, and what would mend that."""
    return f"nothing says whether a higher or a lower {column} is better; add prefer"
