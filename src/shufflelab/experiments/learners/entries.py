"""The entries of a study's `learners` list."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, model_validator

from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.records import Cell, Row
from shufflelab.common.sections import Axis, Count, Section, expand_names
from shufflelab.experiments.learners.registry import LEARNERS, RegisteredLearner, import_path
from shufflelab.pipeline.study import grid_points


@dataclass(frozen=True)
class Variant:
    """A learner at one point of its own grid."""

    columns: Row
    path: str
    params: dict[str, JsonValue]

    @property
    def module(self) -> str:
        return self.path.partition(":")[0]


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
    up_to: UpTo = UpTo()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        module, _, name = import_path(self.name).partition(":")
        if not all(part.isidentifier() for part in (*module.split("."), name)):
            raise ValueError(
                f"unknown learner {self.name!r}. {suggestion(self.name, LEARNERS)} "
                "Your own is written module:Class"
            )
        if twice := self.params.keys() & self.grid.keys():
            raise ValueError(f"{min(twice)!r} is in both params and grid; keep it in one")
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

    def variants(self) -> Iterator[Variant]:
        for swept in grid_points(self.grid):
            columns = {f"param_{name}": _cell(value) for name, value in swept.items()}
            params = self.learner.params | self.params | swept
            yield Variant({"learner": self.label, **columns}, import_path(self.name), params)


def _cell(value: JsonValue) -> Cell:
    # An empty cell means that the learner has no such axis, so null is spelt out.
    return value if isinstance(value, str | int | float) else json.dumps(value)


def _distinct_ids(entries: list[LearnerEntry]) -> list[LearnerEntry]:
    label, count = Counter(entry.label for entry in entries).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{label!r} is listed twice; give each entry an id of its own")
    return entries


Learners = Annotated[
    list[LearnerEntry],
    Field(min_length=1),
    BeforeValidator(expand_names),
    AfterValidator(_distinct_ids),
]
