"""The entries of a study's `learners` list."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import prod
from typing import Annotated, Any, NamedTuple, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.records import Row
from shufflelab.common.sections import Axis, Count, Section, expand_names
from shufflelab.entries.metrics import Metric
from shufflelab.evaluation.registry import LEARNERS, RegisteredLearner, import_path
from shufflelab.evaluation.settings import TUNING_FOLDS, parameter_cell
from shufflelab.experiments.learners.grid import DEFAULT_SIZE, TrainSize
from shufflelab.pipeline.study import grid_points

MAX_TUNED_CHOICES = 1000


class Variant(NamedTuple):
    """A learner at one point of its own grid."""

    columns: Row
    settings: dict[str, Any]
    """Fields of a run's settings. Those that are empty stay unset, and so out of the run's id."""
    modules: list[str]
    """All that fitting imports by name."""


class UpTo(Section):
    """The largest grid values at which a learner still runs."""

    n: Count | None = None
    train_size: TrainSize | None = None


def _named(value: object) -> object:
    return {"name": value} if isinstance(value, str) else value


class LearnerEntry(Section):
    """A built-in name, or the import path of a scikit-learn classifier over strings."""

    name: str
    id: Annotated[str, Field(min_length=1)] | None = None
    params: dict[str, JsonValue] = {}
    grid: dict[str, Axis[JsonValue]] = {}
    """Parameters to sweep: each combination is a run of its own."""
    tune: dict[str, Axis[JsonValue]] = {}
    """Parameters to choose within each run, by cross-validation on its training set."""
    tune_metric: Annotated[Metric, BeforeValidator(_named, str | Metric)] | None = None
    """What `tune` chooses by, written like an entry of `metrics`. By default the errors."""
    up_to: UpTo = UpTo()
    reads: Axis[Annotated[str, Field(min_length=1)]] | None = None
    """Files and folders that it reads where Python cannot see it, as compiled code does."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        module, _, name = import_path(self.name).partition(":")
        if not all(part.isidentifier() for part in (*module.split("."), name)):
            raise ValueError(
                f"unknown learner {self.name!r}. {suggestion(self.name, LEARNERS)} "
                "Your own is written module:Class"
            )
        for first, second in (("params", "grid"), ("params", "tune"), ("grid", "tune")):
            if twice := getattr(self, first).keys() & getattr(self, second).keys():
                raise ValueError(f"{min(twice)!r} is in both {first} and {second}; keep it in one")
        if self.tune_metric and not self.tune:
            raise ValueError("tune_metric needs tune, with the parameters to choose")
        if prod(map(len, self.tune.values())) > MAX_TUNED_CHOICES:
            raise ValueError(f"tune has over {MAX_TUNED_CHOICES:,} combinations; list fewer values")
        return self

    @property
    def label(self) -> str:
        return self.id or self.name

    @property
    def learner(self) -> RegisteredLearner:
        return LEARNERS.get(self.name) or RegisteredLearner(self.name, lambda n, size: 0.5)

    def cost(self, n: int, train_size: int) -> float:
        """The rough seconds of one run, with the fits that tuning takes."""
        tuning_fits = TUNING_FOLDS * prod(map(len, self.tune.values())) if self.tune else 0
        return self.learner.cost(n, train_size) * (1 + tuning_fits)

    def runs_at(self, n: int, train_size: int | float | None) -> bool:
        """No `train_size` stands for all of some labelled strings."""
        most = self.up_to.train_size
        train_size = train_size or (1.0 if isinstance(most, float) else DEFAULT_SIZE)
        if most and type(most) is not type(train_size):
            raise InputError(
                f"learners: {self.label}: up_to has train_size {most}, and the grid {train_size}. "
                "Write both as shares, or both as numbers of strings."
            )
        if n > (self.up_to.n or n) or train_size > (most or train_size):
            return False
        limit = self.learner.max_train_size
        if limit and train_size > limit:
            raise InputError(
                f"train_size: {train_size:,} is over the limit of {limit:,} strings for the Gram "
                f"matrix of {self.label}. Give that learner up_to: {{train_size: {limit}}}."
            )
        return True

    def setting_labels(self) -> Iterator[str]:
        """How tables name each point of its own grid. Nothing if it has no grid."""
        for swept in grid_points(self.grid) if self.grid else ():
            cells = {name: parameter_cell(value) for name, value in swept.items()}
            texts = (
                f"{k} = {v:.12g}" if type(v) is float else f"{k} = {v}" for k, v in cells.items()
            )
            yield f"{self.label} ({', '.join(texts)})"

    def variants(self, metrics: Sequence[Metric] = ()) -> Iterator[Variant]:
        """Which values of `tune_metric` are better may be said among the study's `metrics`."""
        metric = self.tune_metric
        if metric and not metric.prefer:
            stated = (each for each in metrics if each.name == metric.name and each.prefer)
            metric = next(stated, Metric(name=metric.name))
        path = import_path(self.name)
        optional = {"tune": self.tune, "tune_metric": metric, "reads": self.reads}
        given = {key: value for key, value in optional.items() if value}
        modules = [path.partition(":")[0], *([metric.module] if metric and metric.module else [])]
        for swept in grid_points(self.grid):
            columns = {f"param_{name}": parameter_cell(value) for name, value in swept.items()}
            settings = {"learner": path, "params": self.learner.params | self.params | swept}
            yield Variant({"learner": self.label, **columns}, settings | given, modules)


def _distinct_ids(entries: list[LearnerEntry]) -> list[LearnerEntry]:
    label, count = Counter(entry.label for entry in entries).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{label!r} is listed twice; give each entry an id of its own")
    return entries


class CorpusLearnerEntry(LearnerEntry):
    """A learner in a study that may have several corpora."""

    corpora: Axis[str] | None = None
    """The names of the corpora on which it runs. By default all."""


Entry = TypeVar("Entry", bound=LearnerEntry)
Learners = Annotated[
    list[Entry], Field(min_length=1), BeforeValidator(expand_names), AfterValidator(_distinct_ids)
]
