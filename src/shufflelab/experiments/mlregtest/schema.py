"""Studies on the languages of MLRegTest."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from shufflelab.common.fingerprint import digest
from shufflelab.common.sections import Axis, Count, Section, as_list
from shufflelab.experiments.learners.entries import LearnerEntry, Learners
from shufflelab.experiments.mlregtest.catalogue import AUTOMATA, BUILT, Family, names_at, widths_of
from shufflelab.experiments.mlregtest.settings import LanguagePoint, LanguageSettings
from shufflelab.pipeline.runs import Run
from shufflelab.pipeline.study import Study, check_run_count, grid_points

_LONGEST_TRAINING_STRING = 29
# Drawing the five sets of strings, and what a union costs beyond a single pattern.
_OVERHEAD_SECONDS = 0.25

Families = Axis[Family]
AlphabetSizes = Axis[Literal[4, 16, 64]]
Widths = Axis[Literal[0, 2, 3, 4, 5, 6]]
Variants = Axis[Annotated[int, Field(ge=0, le=9)]]
Languages = dict[str, dict[str, Any]]
"""By name, the value of each axis."""


class LanguageGrid(Section):
    """Each list is an axis. By default they cover the 90 coSP and the 90 SP languages."""

    family: Families = ["coSP", "SP"]
    alphabet_size: AlphabetSizes = [4, 16, 64]
    width: Widths = [2, 4, 6]
    """The length of a language's patterns, the modulus in Zp, and 0 in SF and Reg."""
    variant: Variants = list(range(10))
    train_size: Axis[Annotated[int, Field(ge=2, le=100_000)]] = [1000]
    per_family: Count | None = None
    """Keep this many languages of each family, drawn by the study's seed."""

    @model_validator(mode="before")
    @classmethod
    def _every_width(cls, data: Any) -> Any:
        if isinstance(data, dict) and "family" in data and "width" not in data:
            return data | {"width": widths_of(as_list(data["family"]))}
        return data


class LanguageSubset(Section):
    """Some of the grid's languages. An axis that is left out keeps all its values."""

    family: Families | None = None
    alphabet_size: AlphabetSizes | None = None
    width: Widths | None = None
    variant: Variants | None = None
    per_family: Count | None = None
    """Of the languages that are left, this many of each family, drawn by the study's seed."""

    def axes(self) -> dict[str, list[Any]]:
        return self.model_dump(exclude={"per_family"}, exclude_none=True)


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
    learners: Learners[LanguageEntry]

    @model_validator(mode="after")
    def _every_learner_has_a_language(self) -> Self:
        languages = self._languages()
        for family in sorted(set(self.grid.family) - {at["family"] for at in languages.values()}):
            raise ValueError(f"grid: no {family} language has these widths and variants")
        for entry in self.learners:
            for axis, values in entry.only.axes().items():
                if not set(values) & set(getattr(self.grid, axis)):
                    raise ValueError(
                        f"{entry.label} runs only at {axis} {values}, which the grid lacks; "
                        f"add it to grid.{axis}"
                    )
            if not self._subset(languages, entry.only):
                raise ValueError(f"{entry.label}: none of the study's languages fits its `only`")
        return self

    def _languages(self) -> Languages:
        points = grid_points(self.grid.model_dump(exclude={"train_size", "per_family"}))
        every = {name: point for point in points for name in names_at(**point)}
        return self._subset(every, LanguageSubset(per_family=self.grid.per_family))

    def _subset(self, languages: Languages, only: LanguageSubset) -> Languages:
        """The seed puts all languages in one order, so a smaller sample is part of a larger one."""
        axes, by_family = only.axes(), defaultdict(list)
        for name in sorted(languages, key=lambda name: digest([self.seed, "sample", name])):
            if all(languages[name][axis] in values for axis, values in axes.items()):
                by_family[languages[name]["family"]].append(name)
        kept = {name for names in by_family.values() for name in names[: only.per_family]}
        return {name: point for name, point in languages.items() if name in kept}

    def plan(self, folder: Path) -> Iterator[Run]:
        languages, sizes = self._languages(), self.grid.train_size
        variants = sum(prod(map(len, entry.grid.values())) for entry in self.learners)
        check_run_count(len(languages) * len(sizes) * variants * self.repeats)
        subsets = [(entry, self._subset(languages, entry.only)) for entry in self.learners]
        for name, size, repeat in product(languages, sizes, range(self.repeats)):
            entries = [entry for entry, subset in subsets if name in subset]
            point = languages[name] | {"train_size": size, "repeat": repeat}
            yield from self._runs_at(name, point, entries)

    def _runs_at(
        self, name: str, point: dict[str, Any], entries: list[LanguageEntry]
    ) -> Iterator[Run]:
        is_built = point["family"] in BUILT
        data = point | {"seed": self.seed, "test_size": self.test_size}
        data |= {} if is_built else {"language": name}
        shape = _LONGEST_TRAINING_STRING, point["train_size"]
        for entry in entries:
            if not entry.runs_at(*shape):
                continue
            for variant in entry.variants():
                yield Run(
                    columns={"language": name, **point, **variant.columns},
                    settings=LanguageSettings(
                        point=LanguagePoint.model_validate(data), **variant.settings
                    ),
                    modules=tuple(variant.modules),
                    recipe=None if is_built else AUTOMATA,
                    cost=entry.cost(*shape) + _OVERHEAD_SECONDS,
                    group=digest(data),
                )


SCHEMA = MLRegTestStudy
