"""The entries of a study's `learners` list."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from math import prod
from typing import Annotated, NotRequired, Self, TypedDict, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.records import Row
from shufflelab.common.sections import Axis, Count, Section, expand_names
from shufflelab.experiments.learners.registry import LEARNERS, RegisteredLearner, import_path
from shufflelab.experiments.learners.settings import TUNING_FOLDS, parameter_cell
from shufflelab.pipeline.study import grid_points

MAX_TUNED_CHOICES = 1000


class _FitKeys(TypedDict):
    learner: str
    params: dict[str, JsonValue]
    tune: NotRequired[dict[str, list[JsonValue]]]


@dataclass(frozen=True)
class Variant:
    """A learner at one point of its own grid."""

    columns: Row
    path: str
    params: dict[str, JsonValue]
    tune: dict[str, list[JsonValue]]

    @property
    def module(self) -> str:
        return self.path.partition(":")[0]

    @property
    def settings(self) -> _FitKeys:
        """The fields of `FitSettings`. An empty `tune` stays unset, and so out of the run's id."""
        keys = _FitKeys(learner=self.path, params=self.params)
        if self.tune:
            keys["tune"] = self.tune
        return keys

    @property
    def cost_factor(self) -> int:
        """How many times the learner is fitted in one run."""
        return 1 + TUNING_FOLDS * prod(map(len, self.tune.values())) * bool(self.tune)


class UpTo(Section):
    """The largest grid values at which a learner still runs."""

    n: Count | None = None
    train_size: Count | None = None


class LearnerEntry(Section):
    """A built-in name, or the import path of a scikit-learn classifier over strings."""

    name: str
    id: Annotated[str, Field(min_length=1)] | None = None
    params: dict[str, JsonValue] = {}
    grid: dict[str, Axis[JsonValue]] = {}
    """Parameters to sweep: each combination is a run of its own."""
    tune: dict[str, Axis[JsonValue]] = {}
    """Parameters to choose within each run, by cross-validation on its training set."""
    up_to: UpTo = UpTo()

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
        if prod(map(len, self.tune.values())) > MAX_TUNED_CHOICES:
            raise ValueError(f"tune has over {MAX_TUNED_CHOICES:,} combinations; list fewer values")
        return self

    @property
    def label(self) -> str:
        return self.id or self.name

    @property
    def learner(self) -> RegisteredLearner:
        return LEARNERS.get(self.name) or RegisteredLearner(self.name, lambda n, size: 0.5)

    def runs_at(self, n: int, train_size: int) -> bool:
        if n > (self.up_to.n or n) or train_size > (self.up_to.train_size or train_size):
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

    def variants(self) -> Iterator[Variant]:
        for swept in grid_points(self.grid):
            columns = {f"param_{name}": parameter_cell(value) for name, value in swept.items()}
            params = self.learner.params | self.params | swept
            path = import_path(self.name)
            yield Variant({"learner": self.label, **columns}, path, params, self.tune)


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
_Entries = Annotated[
    list[Entry], Field(min_length=1), BeforeValidator(expand_names), AfterValidator(_distinct_ids)
]
Learners = _Entries[LearnerEntry]
CorpusLearners = _Entries[CorpusLearnerEntry]
