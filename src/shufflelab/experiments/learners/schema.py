"""Studies that compare learners over a grid of corpora, string lengths and sample sizes."""

from collections.abc import Iterator
from math import ceil, prod
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from shufflelab.analysis.metric_entries import Metric, Metrics
from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import digest
from shufflelab.common.limits import MAX_STRING_LENGTH
from shufflelab.common.records import Row
from shufflelab.common.sections import (
    Axis,
    Count,
    Section,
    Share,
    existing_file,
    no_repeats,
)
from shufflelab.experiments.learners.corpora.base import Alphabet, CorpusSection, PlantedCorpus
from shufflelab.experiments.learners.corpora.kinds import AnyCorpus
from shufflelab.experiments.learners.entries import Learners
from shufflelab.experiments.learners.overlay import read_overlay
from shufflelab.experiments.learners.references import Names
from shufflelab.experiments.learners.settings import SPLITTERS, LearnerSettings, Point
from shufflelab.language.notation import format_union, parse_union
from shufflelab.pipeline.runs import Run
from shufflelab.pipeline.study import Study, check_run_count, grid_points
from shufflelab.reporting.options import Figures
from shufflelab.reporting.table_options import Tables

MAX_SYMBOLS_PER_RUN = 1_000_000_000
_DEFAULT_N = 32
_DEFAULT_SIZE = 1024
_PLANTED_AXES = ("n", "alphabet", "target_length", "target_kind", "target")

PatternText = Annotated[str, AfterValidator(lambda text: format_union(parse_union(text)))]


class Grid(Section):
    """Each list is an axis, and the study runs every combination."""

    corpus: Axis[AnyCorpus] | None = None
    alphabet: Axis[Alphabet] | None = None
    n: Axis[Annotated[int, Field(ge=1, le=MAX_STRING_LENGTH)]] | None = None
    train_size: Axis[Count] | None = None
    noise: Axis[Annotated[float, Field(ge=0, le=0.5)]] | None = None
    target_length: Axis[Count] | None = None
    target_kind: Axis[Literal["principal", "extended"]] | None = None
    target: Axis[PatternText] | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.target and (self.target_length or self.target_kind):
            raise ValueError("a given target has its own length and kind; remove those axes")
        labels = [corpus.label for corpus in self.corpus or ()]
        if len(set(labels)) < len(labels):
            raise ValueError("two corpora have the same name; give each a name of its own")
        no_repeats(["".join(sorted(alphabet)) for alphabet in self.alphabet or ()])
        return self

    def axes(self) -> dict[str, list[Any]]:
        return {name: values for name, values in self if values}


class LearnersStudy(Study):
    """A comparison of learners."""

    kind: Literal["learners"] = "learners"
    corpus: AnyCorpus | None = None
    grid: Grid = Grid()
    grids: dict[str, Grid] = {}
    """Named grids, each run by itself; they take the axes that they lack from `grid`."""
    test_size: Count | None = None
    positive_rate: Annotated[list[Share], Field(min_length=2, max_length=2)] | None = None
    """Random targets are drawn again until their share of positives is in this range."""
    learners: Learners
    baseline: str | None = None
    """The learner that the others are compared with. By default the first."""
    metrics: Metrics = []
    """Measures of the test set besides the error. Each fills the column `test_NAME`."""
    tables: Tables = {}
    figures: Figures = Figures()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.positive_rate and self.positive_rate[0] >= self.positive_rate[1]:
            raise ValueError("positive_rate: write [least, most], as in [0.1, 0.9]")
        if not all(self.corpus or "corpus" in axes for axes in self._grids().values()):
            raise ValueError("the key 'corpus' is missing; try corpus: {kind: builtin}")
        return self

    @model_validator(mode="after")
    def _known_names(self) -> Self:
        names = self._names()
        names.check_learners("baseline", filter(None, [self.baseline]))
        for index, claim in enumerate(self.claims):
            names.check_claim(f"claims[{index}]", claim)
        for name, table in self.tables.items():
            names.check_table(f"tables.{name}", table)
        return self

    def _names(self) -> Names:
        axes = {*Grid.model_fields} - {"corpus"} | {
            a for axes in self._grids().values() for a in axes
        }
        axes |= {f"param_{name}" for entry in self.learners for name in entry.grid}
        tuned = [f"tuned_{name}" for entry in self.learners for name in entry.tune]
        return Names(
            learners=[entry.label for entry in self.learners],
            settings=[name for entry in self.learners for name in entry.setting_labels()],
            axes=axes | ({"grid"} if self.grids else set()),
            metrics=[*(metric.column for metric in self.metrics), *tuned],
        )

    def check(self) -> None:
        for metric in self.metrics:
            from shufflelab.analysis.metrics import check_metric

            check_metric(metric.name, metric.needs_model())

    def measuring_modules(self) -> list[str]:
        return [metric.module for metric in self.metrics if metric.module]

    def measured(self, row: Row) -> Row:
        missing = [metric for metric in self.metrics if metric.column not in row]
        if not missing:
            return row
        from shufflelab.analysis.metrics import confusion_of, from_confusion

        confusion = confusion_of(row)
        return row | {metric.column: from_confusion(metric.name, confusion) for metric in missing}

    def _grids(self) -> dict[str, dict[str, list[Any]]]:
        grids = self.grids or {"": Grid()}
        return {name: self.grid.axes() | grid.axes() for name, grid in grids.items()}

    def report_facts(self, folder: Path) -> dict[str, Any]:
        grids = self._grids()
        corpora = [
            corpus for axes in grids.values() for corpus in axes.get("corpus", [self.corpus])
        ]
        swept = {
            name: [axis for axis, values in axes.items() if len(values) > 1]
            for name, axes in grids.items()
        }
        notes: dict[str, Any] = {
            "axes": swept,
            "corpora": {corpus.label: corpus.describe() for corpus in corpora},
        }
        if self.figures.overlay:
            notes["overlay"] = read_overlay(
                existing_file(self.figures.overlay, folder),
                self.figures.overlay_encoding,
                [entry.label for entry in self.learners],
                [axis for axes in swept.values() for axis in axes],
            )
        return notes

    def plan(self, folder: Path) -> Iterator[Run]:
        points = sum(prod(map(len, axes.values())) for axes in self._grids().values())
        variants = sum(prod(map(len, entry.grid.values())) for entry in self.learners)
        check_run_count(points * variants * self.repeats)
        scorers = [metric for metric in self.metrics if metric.needs_model(folder)]
        for name, axes in self._grids().items():
            for point in grid_points(axes):
                yield from self._runs_at(point, {"grid": name} if name else {}, scorers, folder)

    def _runs_at(
        self, point: dict[str, Any], names: dict[str, str], scorers: list[Metric], folder: Path
    ) -> Iterator[Run]:
        corpus = point.get("corpus") or self.corpus
        assert isinstance(corpus, CorpusSection)
        if "corpus" in point:
            names = names | {"corpus": corpus.label}
        axes = self._planted(corpus, point) if isinstance(corpus, PlantedCorpus) else _given(point)
        alphabet, n = axes.get("alphabet", ""), axes.get("n", _DEFAULT_N)
        size = axes["train_size"] or _DEFAULT_SIZE
        data = axes | {
            "seed": self.seed,
            "test_size": self.test_size or (_DEFAULT_SIZE if alphabet else None),
            "positive_rate": self.positive_rate,
            "source": corpus.settings(alphabet, n),
        }
        recipe = corpus.recipe(alphabet, folder)
        variants = [
            (variant, entry.learner.cost(n, size) * variant.cost_factor)
            for entry in self.learners
            if entry.runs_at(n, size)
            for variant in entry.variants()
        ]
        scoring = {"scorers": [metric.name for metric in scorers]} if scorers else {}
        modules = [metric.module for metric in scorers if metric.module]
        for repeat in range(self.repeats):
            drawn = Point.model_validate(data | {"repeat": repeat})
            group = digest([names, data, repeat])
            for variant, cost in variants:
                yield Run(
                    columns={"repeat": repeat, **names, **axes, **variant.columns},
                    settings=LearnerSettings(
                        splitter=corpus.splitter, point=drawn, **variant.settings, **scoring
                    ),
                    modules=(SPLITTERS[corpus.splitter], variant.module, *modules),
                    recipe=recipe,
                    cost=cost + 0.005,
                    group=group,
                )

    def _planted(self, corpus: PlantedCorpus, point: dict[str, Any]) -> dict[str, Any]:
        """The point with every axis filled in, so that an omitted axis equals its default."""
        n, alphabet = point.get("n", _DEFAULT_N), point.get("alphabet", corpus.alphabet)
        size = point.get("train_size", _DEFAULT_SIZE)
        if n * (size + (self.test_size or _DEFAULT_SIZE)) > MAX_SYMBOLS_PER_RUN:
            raise InputError(
                f"grid: n = {n:,} with these train_size and test_size is over the limit of "
                f"{MAX_SYMBOLS_PER_RUN:,} symbols a run. Lower one of them."
            )
        if "target" in point:
            length, kind = _measure_target(point["target"], alphabet), "given"
        else:
            length = point.get("target_length", ceil(n / len(alphabet)))
            kind = point.get("target_kind", "principal")
        if length > n:
            key = "target" if "target" in point else "target_length"
            raise InputError(
                f"grid.{key}: a target of length {length} fits in no string of length n = {n}. "
                "Shorten it or raise n."
            )
        return {
            "n": n,
            "train_size": size,
            "noise": point.get("noise", 0.0),
            "alphabet": alphabet,
            "target_length": length,
            "target_kind": kind,
            "target": point.get("target"),
        }


def _given(point: dict[str, Any]) -> dict[str, Any]:
    """The axes for strings that come with their labels. No size means all that there are."""
    for axis in _PLANTED_AXES:
        if axis in point:
            raise InputError(f"grid.{axis}: labelled strings are used as they are; remove it.")
    return {"train_size": point.get("train_size"), "noise": point.get("noise", 0.0)}


def _measure_target(text: str, alphabet: str) -> int:
    patterns = parse_union(text)
    symbols = {symbol for pattern in patterns for step in pattern for symbol in step}
    if foreign := symbols - set(alphabet):
        raise InputError(
            f"grid.target: {min(foreign)!r} in {text} is not in the alphabet {alphabet!r}. "
            "Add it there, or change the target."
        )
    return max(map(len, patterns), default=0)


SCHEMA = LearnersStudy
