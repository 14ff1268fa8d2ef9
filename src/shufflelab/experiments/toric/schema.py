"""Studies of toric grammars: exact checks, the slides' example, known grammars and real text."""

from collections.abc import Iterator
from itertools import chain, product
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from shufflelab.common.fingerprint import digest
from shufflelab.common.records import Row
from shufflelab.common.sections import Axis, Count, Encoding, Section, existing_file
from shufflelab.experiments.learners.corpora.text import NsfYears
from shufflelab.experiments.toric.settings import ToricSettings
from shufflelab.pipeline.runs import Recipe, Run
from shufflelab.pipeline.study import Study

EXACT_CASES = ("slides-2", "slides-3", "layered", "cyclic", "control")
_BUILT_IN_GRAMMARS = ("plain", "ambiguous", "random")
_ESTIMATORS = {
    "slides": ("chain-slides", "chain-learned"),
    "known": ("empirical", "ngram", "pcfg-refitted", "pcfg-learned", "chain-true", "chain-learned"),
    "language": ("chain-learned",),
    "text": ("chain-learned",),
}
_BUILDERS = "shufflelab.data.sentences"
_SECONDS_A_SENTENCE_AND_STEP = 1.5e-6
# For each run; the runs of one text learn only once.
_SECONDS_TO_LEARN = {"slides": 0.02, "known": 0.5, "language": 0.6, "text": 2.5}

Size = Annotated[int, Field(ge=1, le=1_000_000)]
Steps = Axis[Size]
Language = Literal["scan", "adjectives", "anbn", "grid-4", "grid-5", "grid-6", "grid-7", "grid-8"]


class GrammarLearning(Section):
    """The arguments of `learn_grammar`."""

    penalty: Annotated[float, Field(gt=0)] = 0.5
    max_span: Count = 5
    candidates: Count = 30
    effort: Annotated[float, Field(gt=0)] = 1.0

    def arguments(self) -> dict[str, int | float]:
        """Without the default effort, which the stored run ids do not hold."""
        return self.model_dump(exclude={"effort"} if self.effort == 1 else None)


class Slides(Section):
    steps: Steps = [50, 1000, 5000]


class Known(Section):
    """Texts drawn from a known law, at every combination of the lists."""

    grammar: Axis[str]
    """plain, ambiguous, random (a new one in each repeat), or a file in bracket notation."""
    train_size: Axis[Size] = [2000]
    steps: Steps = [100]
    repeats: Count | None = None
    encoding: Encoding = "utf-8-sig"

    def recipe(self, grammar: str, folder: Path) -> Recipe | None:
        if grammar in _BUILT_IN_GRAMMARS:
            return None
        builder, files = f"{_BUILDERS}:own_grammar", (existing_file(grammar, folder),)
        return Recipe(builder, {"encoding": self.encoding}, files=files, name="grammar")


class Languages(Section):
    """Languages that test the learner's recall and precision, at every combination of the lists."""

    language: Axis[Language]
    train_size: Axis[Annotated[int, Field(ge=1, le=19_000)]] | None = None
    """100 by default. A grid has one fixed text, and takes no size."""
    steps: Steps = [100]
    repeats: Count | None = None

    @model_validator(mode="after")
    def _grids_have_no_size(self) -> Self:
        if self.train_size and any(name.startswith("grid") for name in self.language):
            raise ValueError("a grid has a fixed text; give it an entry without train_size")
        return self


class RealText(Section):
    kind: str
    name: Annotated[str, Field(min_length=1)] | None = None
    train_size: Axis[Size] | None = None
    """By default, all that there are."""
    steps: Steps = [100]
    repeats: Count | None = None

    def recipe(self, folder: Path) -> Recipe:
        raise NotImplementedError


class NsfText(NsfYears, RealText):
    """Short sentences of the NSF Research Award Abstracts."""

    kind: Literal["nsf"]
    max_words: Annotated[int, Field(ge=4, le=100)] = 12

    def recipe(self, folder: Path) -> Recipe:
        train, test = sorted(self.train_years), sorted(self.test_years)
        arguments: dict[str, Any] = {
            "train_years": train,
            "test_years": test,
            "max_words": self.max_words,
        }
        return Recipe(
            f"{_BUILDERS}:nsf_sentences", arguments, years=(*train, *test), name="nsf-sentences"
        )


class OwnText(RealText):
    """Files of one sentence a line. Without `test_files`, each repeat holds out a random fifth."""

    kind: Literal["text"]
    train_files: Axis[str]
    test_files: Axis[str] | None = None
    encoding: Encoding = "utf-8-sig"

    def recipe(self, folder: Path) -> Recipe:
        names = [*self.train_files, *(self.test_files or [])]
        return Recipe(
            f"{_BUILDERS}:own_sentences",
            {"train_files": len(self.train_files), "encoding": self.encoding},
            files=tuple(existing_file(name, folder) for name in names),
            name=f"sentences-{Path(names[0]).stem}",
        )


class ToricStudy(Study):
    """With none of `exact`, `slides`, `known`, `languages` and `texts`, it runs the first two."""

    kind: Literal["toric"] = "toric"
    learner: GrammarLearning = GrammarLearning()
    exact: bool = False
    slides: Slides | None = None
    known: list[Known] = []
    languages: list[Languages] = []
    texts: list[Annotated[NsfText | OwnText, Field(discriminator="kind")]] = []

    @model_validator(mode="after")
    def _distinct_names(self) -> Self:
        names = [text.name or text.kind for text in self.texts]
        if len(set(names)) < len(names):
            raise ValueError("texts: two have the same name; give each a name of its own")
        return self

    def plan(self, folder: Path) -> Iterator[Run]:
        is_bare = not (self.exact or self.slides or self.known or self.languages or self.texts)
        for case in EXACT_CASES if self.exact or is_bare else ():
            settings = ToricSettings(part="exact", source=case)
            yield Run({"repeat": 0, "part": "exact", "source": case}, settings, cost=0.3)
        if self.slides or is_bare:
            yield from self._runs("slides", "slides", 15, (self.slides or Slides()).steps)
        # Entries may cross, as a sweep of sizes and a sweep of steps do.
        seen = set()
        for run in chain(self._known_runs(folder), self._language_runs()):
            if (key := digest(run.columns)) not in seen:
                seen.add(key)
                yield run
        for text in self.texts:
            name, recipe = text.name or text.kind, text.recipe(folder)
            for size in text.train_size or (None,):
                yield from self._runs("text", name, size, text.steps, text.repeats, recipe)

    def _known_runs(self, folder: Path) -> Iterator[Run]:
        for entry in self.known:
            for name, size in product(entry.grammar, entry.train_size):
                recipe = entry.recipe(name, folder)
                yield from self._runs("known", name, size, entry.steps, entry.repeats, recipe)

    def _language_runs(self) -> Iterator[Run]:
        for entry in self.languages:
            for name in entry.language:
                for size in entry.train_size or (None if name.startswith("grid") else 100,):
                    yield from self._runs("language", name, size, entry.steps, entry.repeats)

    def _runs(
        self,
        part: str,
        source: str,
        size: int | None,
        chain_lengths: list[int],
        repeats: int | None = None,
        recipe: Recipe | None = None,
    ) -> Iterator[Run]:
        variants = [
            (estimator, steps)
            for estimator in _ESTIMATORS[part]
            for steps in (chain_lengths if estimator.startswith("chain") else (None,))
        ]
        for repeat in range(repeats or self.repeats):
            point: Row = {"repeat": repeat, "part": part, "source": source, "train_size": size}
            for estimator, steps in variants:
                columns = point | {"estimator": estimator, "steps": steps}
                learner = self.learner.arguments() if estimator.endswith("learned") else None
                settings = {**columns, "seed": self.seed, "learner": learner}
                work = (size or 3000) * (steps or 0) * _SECONDS_A_SENTENCE_AND_STEP
                yield Run(
                    columns,
                    ToricSettings.model_validate(settings),
                    recipe=recipe,
                    cost=work + 0.06 + (_SECONDS_TO_LEARN[part] if learner else 0),
                    group=digest([part, source, repeat]),
                )


SCHEMA = ToricStudy
