"""Studies that compare learners over a grid of corpora, string lengths and sample sizes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from shufflelab.analysis.columns import no_direction
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.fingerprint import digest
from shufflelab.common.records import Row
from shufflelab.common.sections import Count, Share, existing_file
from shufflelab.entries.figures import Figures
from shufflelab.entries.metrics import SCORERS_OF_SCORES, Metrics
from shufflelab.entries.tables import Tables
from shufflelab.experiments.learners.columns import KIND
from shufflelab.experiments.learners.corpora.base import CorpusSection, PlantedCorpus
from shufflelab.experiments.learners.entries import CorpusLearnerEntry, Learners
from shufflelab.experiments.learners.grid import (
    DEFAULT_N,
    DEFAULT_SIZE,
    AnyCorpus,
    Axes,
    Grid,
    GridPoint,
    points_of,
)
from shufflelab.experiments.learners.leaving_out import with_learners
from shufflelab.experiments.learners.overlay import read_overlay
from shufflelab.experiments.learners.references import Names
from shufflelab.experiments.learners.settings import LearnerSettings, Point
from shufflelab.experiments.learners.targets import RegularTarget
from shufflelab.pipeline.runs import Run
from shufflelab.pipeline.study import Study, check_run_count
from shufflelab.pipeline.user_code import find_code, importing_from

_SECONDS_A_SYMBOL = 5e-8


class LearnersStudy(Study):
    """A comparison of learners."""

    kind: Literal["learners"] = "learners"
    corpus: AnyCorpus | None = None
    grid: Grid = Grid()
    grids: dict[str, Grid] = {}
    """Named grids, each run by itself; they take the axes that they lack from `grid`."""
    test_size: Count | None = None
    fixed_test_repeats: Count | None = None
    """The repeats on a corpus with a fixed test set, where only the learner's seed changes."""
    positive_rate: Annotated[list[Share], Field(min_length=2, max_length=2)] | None = None
    """Random targets are drawn again until their share of positives is in this range."""
    balanced: bool | None = None
    """Give each class of a planted target half of the training strings, and of the test strings."""
    learners: Learners[CorpusLearnerEntry]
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
        for corpus in self._corpora():
            if self.balanced and not isinstance(corpus, PlantedCorpus):
                raise ValueError(
                    f"balanced: the labelled strings of {corpus.label!r} are used as they are; "
                    "remove it, and add balanced_accuracy to metrics"
                )
        return self

    @model_validator(mode="after")
    def _known_names(self) -> Self:
        corpora = {corpus.label for corpus in self._corpora()}
        for entry in self.learners:
            for name in sorted(set(entry.corpora or ()) - corpora):
                hint = suggestion(name, corpora)
                raise ValueError(f"learners: {entry.label}: there is no corpus {name!r}. {hint}")
        names = self._names()
        names.check_learners("baseline", filter(None, [self.baseline]))
        for index, claim in enumerate(self.claims):
            names.check_claim(f"claims[{index}]", claim)
        for name, table in self.tables.items():
            names.check_table(f"tables.{name}", table)
        for name, figure in (self.figures.custom or {}).items():
            names.check_figure(f"figures.custom.{name}", figure, self._grids())
        return self

    def _names(self) -> Names:
        # These three are columns of the results only if a grid lists them.
        axes = {*Grid.model_fields} - {"corpus", "test_n", "alphabet_size"}
        axes.update(*self._grids().values())
        axes |= {f"param_{name}" for entry in self.learners for name in entry.grid}
        tuned = [f"tuned_{name}" for entry in self.learners for name in entry.tune]
        return Names(
            learners=[entry.label for entry in self.learners],
            settings=[name for entry in self.learners for name in entry.setting_labels()],
            axes=axes | ({"grid"} if self.grids else set()),
            metrics=[*(metric.column for metric in self.metrics), *tuned],
        )

    def check(self, corpora: Iterable[Any] = ()) -> None:
        tuned_by = filter(None, (entry.tune_metric for entry in self.learners))
        if not (metrics := [*self.metrics, *tuned_by]):
            return
        from shufflelab.evaluation.metrics import check_metric

        for classes in sorted(set(map(_class_count, corpora))) or [2]:
            for metric in metrics:
                check_metric(metric.name, classes)

    def measuring_modules(self) -> list[str]:
        return [metric.module for metric in self.metrics if metric.module]

    def measured(self, rows: list[Row]) -> list[Row]:
        from shufflelab.experiments.learners.scoring import Scoring

        scoring = Scoring(self.metrics)
        fixed = {
            (grid, corpus.label if len(corpora) > 1 else "")
            for grid, corpora in self._corpora_by_grid().items()
            for corpus in corpora
            if corpus.has_fixed_test_set
        }

        def is_fixed(row: Row) -> bool:
            return any((row.get("grid", ""), name) in fixed for name in (row.get("corpus"), ""))

        return [scoring(row, is_fixed(row)) if row["status"] == "ok" else row for row in rows]

    def with_directions(self, folder: Path) -> Self:
        if not self.measuring_modules():
            return self
        from shufflelab.evaluation.metrics import with_direction

        with importing_from(find_code(self.measuring_modules(), folder).roots):
            return self.model_copy(update={"metrics": list(map(with_direction, self.metrics))})

    def doubts(self) -> Iterator[str]:
        kind = KIND.with_metrics(self.metrics)
        uses = [(m.column, m.prefer, "metrics", "nothing is ranked by it") for m in self.metrics]
        uses += [
            (table.metric, table.prefer, f"tables.{name}", "nothing in it is bold or ranked")
            for name, table in self.tables.items()
            if table.bold or table.kind == "ranks"
        ]
        uses += [
            (claim.metric, claim.prefer, f"claims[{index}]", "the claim is not tested")
            for index, claim in enumerate(self.claims)
            if claim.better
        ]
        for column, prefer, key, effect in uses:
            if not (prefer or kind.measure(column).better):
                yield f"{key}: {effect}, as {no_direction(column)}: higher or lower."

    def _needs(self, folder: Path) -> dict[str, str]:
        """What each metric is computed from. Only importing a user's own can tell."""
        needs = {
            m.name: "scores" if m.name in SCORERS_OF_SCORES else "labels" for m in self.metrics
        }
        if modules := self.measuring_modules():
            from shufflelab.evaluation.metrics import needs_of

            with importing_from(find_code(modules, folder).roots):
                needs |= {m.name: needs_of(m.name) for m in self.metrics if m.module}
        return needs

    def _grids(self) -> dict[str, Axes]:
        grids = self.grids or {"": Grid()}
        return {name: self.grid.axes() | grid.axes() for name, grid in grids.items()}

    def _corpora_by_grid(self) -> dict[str, list[CorpusSection]]:
        own = [self.corpus] if self.corpus else []
        return {name: [*axes.get("corpus", own)] for name, axes in self._grids().items()}

    def _corpora(self) -> list[CorpusSection]:
        return [corpus for corpora in self._corpora_by_grid().values() for corpus in corpora]

    def with_learners(self, learners: Any) -> dict[str, Any]:
        keys = self.model_dump(mode="json", exclude_unset=True)
        return with_learners(keys, self.learners, learners)

    def report_facts(self, folder: Path) -> dict[str, Any]:
        grids = self._grids()
        swept = {
            name: [axis for axis, values in axes.items() if len(values) > 1]
            for name, axes in grids.items()
        }
        notes: dict[str, Any] = {
            "axes": swept,
            "corpora": {corpus.label: self._describe(corpus) for corpus in self._corpora()},
            "corpora_by_grid": {
                name: {corpus.label: self._describe(corpus) for corpus in corpora}
                for name, corpora in self._corpora_by_grid().items()
            },
        }
        if targets := self._examples_of_targets(folder):
            notes["targets"] = targets
        if self.figures.overlay:
            notes["overlay"] = read_overlay(
                existing_file(self.figures.overlay, folder),
                self.figures.overlay_encoding,
                [entry.label for entry in self.learners],
                [axis for axes in swept.values() for axis in axes],
            )
        return notes | self.figures.report_facts(folder, [entry.label for entry in self.learners])

    def _describe(self, corpus: CorpusSection) -> str:
        return corpus.describe() + (", with half of each class" if self.balanced else "")

    def _examples_of_targets(self, folder: Path) -> list[dict[str, Any]]:
        """How each expression and automaton was read. An expression gets its longest alphabet."""
        alphabets: dict[RegularTarget, list[str]] = defaultdict(list)
        for axes in self._grids().values():
            for point in points_of(axes):
                corpus = point.corpus or self.corpus
                if isinstance(corpus, PlantedCorpus):
                    target = corpus.own_target() or point.target
                    if isinstance(target, RegularTarget):
                        alphabets[target].append(point.alphabet_on(corpus, folder))
        return [target.examples(max(used, key=len), folder) for target, used in alphabets.items()]

    def plan(self, folder: Path) -> Iterator[Run]:
        points = sum(prod(map(len, axes.values())) for axes in self._grids().values())
        variants = sum(prod(map(len, entry.grid.values())) for entry in self.learners)
        check_run_count(points * variants * self.repeats)
        needs = self._needs(folder)
        for name, axes in self._grids().items():
            for point in points_of(axes):
                yield from self._runs_at(point, {"grid": name} if name else {}, needs, folder)

    def _runs_at(
        self, point: GridPoint, names: Row, needs: dict[str, str], folder: Path
    ) -> Iterator[Run]:
        corpus = point.corpus or self.corpus
        assert corpus is not None
        if point.corpus:
            names = names | {"corpus": corpus.label}
        is_planted = isinstance(corpus, PlantedCorpus)
        test_size = self.test_size or (DEFAULT_SIZE if is_planted else None)
        axes = point.columns(corpus, test_size or 0, folder)
        n, alphabet = point.n or DEFAULT_N, str(axes.get("alphabet", ""))
        source = corpus.settings(alphabet, n)
        # A run is told the alphabet itself, so it is the same run however the study chose that.
        data: dict[str, Any] = {name: axes[name] for name in axes if name != "alphabet_size"}
        data |= {
            "seed": self.seed,
            "test_size": test_size,
            "positive_rate": self.positive_rate,
            "source": source,
        }
        if self.balanced and isinstance(corpus, PlantedCorpus):
            data |= corpus.balanced_settings(source)
        tests = _test_lengths(point, corpus, alphabet)
        recipe = corpus.recipe(alphabet, folder)
        if isinstance(point.target, RegularTarget):
            data |= point.target.settings()
            recipe = point.target.added_to(recipe, alphabet, folder)
        # Planning reads no corpus, so a share or all of one is costed at the default size.
        size = point.train_size if isinstance(point.train_size, int) else DEFAULT_SIZE
        variants = [
            (variant, entry.cost(n, size) / len(tests))
            for entry in self.learners
            if corpus.label in (entry.corpora or [corpus.label])
            and entry.runs_at(n, point.train_size or (size if is_planted else None))
            for variant in entry.variants(self.metrics)
        ]
        # Only runs on the user's strings keep their scores.
        in_the_run = ("model", "scores") if is_planted else ("model",)
        scorers = [metric for metric in self.metrics if needs[metric.name] in in_the_run]
        shared: dict[str, Any] = {"splitter": corpus.splitter, "corpus_name": corpus.label}
        shared |= {"scorers": [metric.name for metric in scorers]} if scorers else {}
        modules = [metric.module for metric in scorers if metric.module]
        drawing_cost = 0.005 + _SECONDS_A_SYMBOL * n * (size + (test_size or 0))
        repeats = (corpus.has_fixed_test_set and self.fixed_test_repeats) or self.repeats
        for repeat in range(repeats):
            drawn = [Point.model_validate(data | test | {"repeat": repeat}) for test in tests]
            group = digest([names, data, repeat])
            # Runs that share a fit follow each other, so that the worker still has it.
            for (variant, cost), (test, at) in product(variants, zip(tests, drawn, strict=True)):
                yield Run(
                    columns={"repeat": repeat, **names, **axes, **test, **variant.columns},
                    settings=LearnerSettings(point=at, **variant.settings, **shared),
                    modules=(*variant.modules, *modules),
                    recipe=recipe,
                    cost=cost + drawing_cost,
                    group=group,
                )


def _test_lengths(point: GridPoint, corpus: CorpusSection, alphabet: str) -> list[Row]:
    """The column `test_n` of each run of one fit. Without that axis there is one, and empty."""
    for length in point.test_n or ():
        try:
            corpus.settings(alphabet, length)
        except InputError as error:
            raise InputError(
                f"grid.test_n: the corpus must suit n = {length} too. {error}"
            ) from None
    return [{"test_n": length} for length in point.test_n or ()] or [{}]


def _class_count(corpus: Any) -> int:
    parts = [part for part in (corpus or {}).values() if isinstance(part, dict)]
    return max((max(part.get("classes", [1])) + 1 for part in parts), default=2)


SCHEMA = LearnersStudy
