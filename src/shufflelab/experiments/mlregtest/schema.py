"""Studies on MLRegTest's subsequence languages: unions of ideals (coSP) and their complements."""

from collections.abc import Iterator
from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from shufflelab.common.fingerprint import digest
from shufflelab.common.sections import Axis, Count, Section
from shufflelab.experiments.learners.entries import Learners
from shufflelab.experiments.mlregtest.settings import LanguagePoint, LanguageSettings
from shufflelab.pipeline.runs import Run
from shufflelab.pipeline.study import Study, check_run_count, grid_points

_LONGEST_TRAINING_STRING = 29


class LanguageGrid(Section):
    """Each list is an axis. By default they cover all 90 languages of both families."""

    family: Axis[Literal["coSP", "SP"]] = ["coSP", "SP"]
    alphabet_size: Axis[Literal[4, 16, 64]] = [4, 16, 64]
    width: Axis[Literal[2, 4, 6]] = [2, 4, 6]
    """The length of a language's patterns."""
    variant: Axis[Annotated[int, Field(ge=0, le=9)]] = list(range(10))
    train_size: Axis[Annotated[int, Field(ge=2, le=100_000)]] = [1000]


class MLRegTestStudy(Study):
    """A comparison of learners on strings drawn after MLRegTest's protocol."""

    kind: Literal["mlregtest"] = "mlregtest"
    repeats: Count = 1
    grid: LanguageGrid = LanguageGrid()
    test_size: Annotated[int, Field(ge=2, le=100_000)] = 1000
    """The strings in each of the four tests."""
    learners: Learners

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
            for variant in entry.variants() if entry.runs_at(*shape) else ():
                yield Run(
                    columns={"language": name, **point, **variant.columns},
                    settings=LanguageSettings(
                        point=LanguagePoint.model_validate(data),
                        learner=variant.path,
                        params=variant.params,
                    ),
                    modules=(variant.module,),
                    cost=entry.learner.cost(*shape) + 0.1,
                    group=digest(data),
                )


SCHEMA = MLRegTestStudy
