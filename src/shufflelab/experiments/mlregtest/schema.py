"""Studies on MLRegTest's subsequence languages: the coSP, SP and PT families."""

from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, model_validator

from shufflelab.common.fingerprint import digest
from shufflelab.common.sections import Axis, Count, Section
from shufflelab.experiments.learners.entries import LearnerEntry, Learners
from shufflelab.experiments.mlregtest.settings import LanguagePoint, LanguageSettings
from shufflelab.pipeline.runs import Run
from shufflelab.pipeline.study import Study, check_run_count, grid_points

_LONGEST_TRAINING_STRING = 29
# Drawing the five sets of strings, and what a union costs beyond a single pattern.
_OVERHEAD_SECONDS = 0.25

Families = Axis[Literal["coSP", "SP", "PT"]]
AlphabetSizes = Axis[Literal[4, 16, 64]]
Widths = Axis[Literal[2, 4, 6]]
Variants = Axis[Annotated[int, Field(ge=0, le=9)]]


class LanguageGrid(Section):
    """Each list is an axis. By default they cover the 90 coSP and the 90 SP languages."""

    family: Families = ["coSP", "SP"]
    alphabet_size: AlphabetSizes = [4, 16, 64]
    width: Widths = [2, 4, 6]
    """The length of a language's patterns."""
    variant: Variants = list(range(10))
    train_size: Axis[Annotated[int, Field(ge=2, le=100_000)]] = [1000]


class LanguageSubset(Section):
    """Some of the grid's languages. An axis that is left out keeps all its values."""

    family: Families | None = None
    alphabet_size: AlphabetSizes | None = None
    width: Widths | None = None
    variant: Variants | None = None

    def holds(self, point: dict[str, Any]) -> bool:
        return all(values is None or point[axis] in values for axis, values in self)


class LanguageEntry(LearnerEntry):
    """A learner, which `only` may restrict to some of the languages."""

    only: LanguageSubset = LanguageSubset()


class MLRegTestStudy(Study):
    """A comparison of learners on strings drawn after MLRegTest's protocol."""

    kind: Literal["mlregtest"] = "mlregtest"
    repeats: Count = 1
    grid: LanguageGrid = LanguageGrid()
    test_size: Annotated[int, Field(ge=2, le=100_000)] = 1000
    """The strings in each of the four tests."""
    learners: Annotated[list[LanguageEntry], *get_args(Learners)[1:]]

    @model_validator(mode="after")
    def _every_learner_has_a_language(self) -> Self:
        for entry in self.learners:
            for axis, values in entry.only:
                if values and not set(values) & set(getattr(self.grid, axis)):
                    raise ValueError(
                        f"{entry.label} runs only at {axis} {values}, which the grid lacks; "
                        f"add it to grid.{axis}"
                    )
        return self

    def plan(self, folder: Path) -> Iterator[Run]:
        axes = dict(self.grid)
        variants = sum(prod(map(len, entry.grid.values())) for entry in self.learners)
        check_run_count(prod(map(len, axes.values())) * variants * self.repeats)
        for point in grid_points(axes):
            for repeat in range(self.repeats):
                yield from self._runs_at(point | {"repeat": repeat})

    def _runs_at(self, point: dict[str, Any]) -> Iterator[Run]:
        name = "{alphabet_size:02}.{alphabet_size:02}.{family}.{width}.1.{variant}".format(**point)
        data = point | {"seed": self.seed, "test_size": self.test_size}
        shape = _LONGEST_TRAINING_STRING, point["train_size"]
        for entry in self.learners:
            if not (entry.only.holds(point) and entry.runs_at(*shape)):
                continue
            for variant in entry.variants():
                yield Run(
                    columns={"language": name, **point, **variant.columns},
                    settings=LanguageSettings(
                        point=LanguagePoint.model_validate(data), **variant.settings
                    ),
                    modules=(variant.module,),
                    cost=entry.learner.cost(*shape) * variant.cost_factor + _OVERHEAD_SECONDS,
                    group=digest(data),
                )


SCHEMA = MLRegTestStudy
