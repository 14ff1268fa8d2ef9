"""Studies of toric grammars: exact checks, the slides' example, known grammars and real text."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from shufflelab.common.fingerprint import digest
from shufflelab.common.records import Row
from shufflelab.common.sections import Axis, Count, Encoding, Section, Year, existing_file
from shufflelab.experiments.toric.settings import ToricSettings
from shufflelab.pipeline.runs import Recipe, Run
from shufflelab.pipeline.study import Study

EXACT_CASES = ("slides-2", "slides-3", "layered", "cyclic", "control")
_BUILT_IN_GRAMMARS = ("plain", "ambiguous", "random")
_BASELINES = ("empirical", "ngram", "pcfg-refitted", "pcfg-learned")
_CHAINS = ("chain-true", "chain-learned")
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


class NsfText(RealText):
    """Short sentences of the NSF Research Award Abstracts."""

    kind: Literal["nsf"]
    train_years: Axis[Year] = [1993]
    test_years: Axis[Year] = [1992]
    max_words: Annotated[int, Field(ge=4, le=100)] = 12

    @model_validator(mode="after")
    def _apart(self) -> Self:
        if shared := set(self.train_years) & set(self.test_years):
            raise ValueError(f"{min(shared)} is in train_years and test_years; keep it in one")
        return self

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
            variants = _variants((), ("chain-slides", "chain-learned"), self.slides or Slides())
            yield from self._runs("slides", "slides", 15, variants, self.repeats)
        # Entries may cross, as a sweep of sizes and a sweep of steps do.
        seen = set()
        for run in (*self._known_runs(folder), *self._language_runs()):
            if (key := digest(run.columns)) not in seen:
                seen.add(key)
                yield run
        for text in self.texts:
            variants, repeats = (
                _variants((), ("chain-learned",), text),
                text.repeats or self.repeats,
            )
            name, recipe = text.name or text.kind, text.recipe(folder)
            for size in text.train_size or [0]:
                yield from self._runs("text", name, size or None, variants, repeats, recipe)

    def _known_runs(self, folder: Path) -> Iterator[Run]:
        for entry in self.known:
            variants, repeats = _variants(_BASELINES, _CHAINS, entry), entry.repeats or self.repeats
            for name in entry.grammar:
                recipe = None
                if name not in _BUILT_IN_GRAMMARS:
                    files = (existing_file(name, folder),)
                    recipe = Recipe(
                        f"{_BUILDERS}:own_grammar",
                        {"encoding": entry.encoding},
                        files=files,
                        name="grammar",
                    )
                for size in entry.train_size:
                    yield from self._runs("known", name, size, variants, repeats, recipe)

    def _language_runs(self) -> Iterator[Run]:
        for entry in self.languages:
            variants = _variants((), ("chain-learned",), entry)
            for name in entry.language:
                for size in entry.train_size or [0 if name.startswith("grid") else 100]:
                    repeats = entry.repeats or self.repeats
                    yield from self._runs("language", name, size or None, variants, repeats)

    def _runs(
        self,
        part: str,
        source: str,
        size: int | None,
        variants: list[dict[str, Any]],
        repeats: int,
        recipe: Recipe | None = None,
    ) -> Iterator[Run]:
        for repeat in range(repeats):
            point: Row = {"repeat": repeat, "part": part, "source": source, "train_size": size}
            for variant in variants:
                learns = variant["estimator"].endswith("learned")
                settings = {
                    "seed": self.seed,
                    "learner": self.learner.arguments() if learns else None,
                }
                work = (size or 3000) * (variant["steps"] or 0) * _SECONDS_A_SENTENCE_AND_STEP
                cost = work + 0.06 + learns * _SECONDS_TO_LEARN[part]
                yield Run(
                    columns=point | variant,
                    settings=ToricSettings.model_validate(point | variant | settings),
                    recipe=recipe,
                    cost=cost,
                    group=digest([part, source, repeat]),
                )


def _variants(
    baselines: tuple[str, ...],
    chains: tuple[str, ...],
    entry: Slides | Known | Languages | RealText,
) -> list[dict[str, Any]]:
    return [
        *({"estimator": name, "steps": None} for name in baselines),
        *({"estimator": name, "steps": steps} for name in chains for steps in entry.steps),
    ]


SCHEMA = ToricStudy
