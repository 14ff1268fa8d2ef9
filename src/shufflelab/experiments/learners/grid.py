"""The grid of a study of learners, and its points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, Tag, model_validator

from shufflelab.common.errors import InputError
from shufflelab.common.limits import MAX_STRING_LENGTH
from shufflelab.common.records import Row
from shufflelab.common.sections import Axis, Count, Section, no_repeats
from shufflelab.experiments.learners.corpora.automaton import AutomatonCorpus
from shufflelab.experiments.learners.corpora.base import (
    Alphabet,
    CorpusSection,
    PlantedCorpus,
    alphabet_text,
)
from shufflelab.experiments.learners.corpora.drawn import DrawnCorpus
from shufflelab.experiments.learners.corpora.labelled import LabelledCorpus
from shufflelab.experiments.learners.corpora.text import BuiltinCorpus, NsfCorpus, TextCorpus
from shufflelab.experiments.learners.targets import RegularTarget
from shufflelab.language.notation import format_union, parse_union
from shufflelab.pipeline.study import grid_points

MAX_SYMBOLS_PER_RUN = 1_000_000_000
DEFAULT_N = 32
DEFAULT_SIZE = 1024

AnyCorpus = Annotated[
    NsfCorpus | BuiltinCorpus | TextCorpus | DrawnCorpus | AutomatonCorpus | LabelledCorpus,
    Field(discriminator="kind"),
]
Axes = dict[str, Sequence[Any]]
PatternText = Annotated[str, AfterValidator(lambda text: format_union(parse_union(text)))]
Length = Annotated[int, Field(ge=1, le=MAX_STRING_LENGTH)]


def _form(target: Any) -> str:
    return "regular" if isinstance(target, dict | RegularTarget) else "pattern"


Target = Annotated[
    Annotated[PatternText, Tag("pattern")] | Annotated[RegularTarget, Tag("regular")],
    Discriminator(_form),
]


def _count_or_share(value: Any) -> Any:
    # Checked here, since a union's own errors would list each member's complaint.
    if not ((type(value) is int and value >= 1) or (type(value) is float and 0 < value <= 1)):
        raise ValueError(
            f"write a number of strings, such as 200, or a share from 0 to 1.0, not {value!r:.40}"
        )
    return value


TrainSize = Annotated[int | float, BeforeValidator(_count_or_share)]
"""As in scikit-learn, 1 is one string, and 1.0 is all of them."""


class Grid(Section):
    """Each list is an axis, and the study runs every combination."""

    corpus: Axis[AnyCorpus] | None = None
    alphabet: Axis[Alphabet] | None = None
    alphabet_size: Axis[Count] | None = None
    """So many of the first symbols of the corpus's alphabet."""
    n: Axis[Length] | None = None
    test_n: Axis[Length] | None = None
    """The length of the test strings, by default n. One fit serves all its values."""
    train_size: Axis[TrainSize] | None = None
    """Numbers of strings or, for labelled strings and text, shares such as 0.5 and 1.0."""
    noise: Axis[Annotated[float, Field(ge=0, le=0.5)]] | None = None
    target_length: Axis[Count] | None = None
    target_kind: Axis[Literal["principal", "extended"]] | None = None
    target: Axis[Target] | None = None
    """Patterns, regular expressions or automaton files, in place of random targets."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.target and (self.target_length or self.target_kind):
            raise ValueError("a given target has its own length and kind; remove those axes")
        if len(set(map(type, self.train_size or ()))) > 1:
            raise ValueError(
                "train_size mixes numbers of strings with shares; use one kind. "
                "1 is one string, and 1.0 is all of them"
            )
        labels = [corpus.label for corpus in self.corpus or ()]
        if len(set(labels)) < len(labels):
            raise ValueError("two corpora have the same name; give each a name of its own")
        names = list(map(str, self.target or ()))
        if len(set(names)) < len(names):
            raise ValueError("two targets have the same name; rename the file of one")
        no_repeats(["".join(sorted(alphabet)) for alphabet in self.alphabet or ()])
        return self

    def axes(self) -> Axes:
        """Those that are given."""
        return {name: values for name, values in self if values}


@dataclass(frozen=True)
class GridPoint:
    """A value of each axis that the grid has, and all values of `test_n`, which share a fit."""

    corpus: CorpusSection | None = None
    alphabet: str | None = None
    alphabet_size: int | None = None
    n: int | None = None
    test_n: Sequence[int] | None = None
    train_size: int | float | None = None
    noise: float = 0.0
    target_length: int | None = None
    target_kind: str | None = None
    target: str | RegularTarget | None = None

    def columns(self, corpus: CorpusSection, test_size: int, folder: Path) -> Row:
        """The axes but `test_n`, filled in so that an omitted axis equals its default."""
        for axis, value in vars(self).items():
            if value and (reason := corpus.why_not(axis)):
                raise InputError(f"grid.{axis}: {reason}; remove it.")
        if not isinstance(corpus, PlantedCorpus):
            # No size means all the strings that there are.
            return {"train_size": self.train_size, "noise": self.noise}
        n, size = self.n or DEFAULT_N, self.train_size or DEFAULT_SIZE
        if isinstance(size, float) and corpus.is_endless:
            raise InputError(
                f"grid.train_size: {size} is a share, but the corpus {corpus.label!r} generates "
                "strings without end. Write a number of strings, such as 256."
            )
        test_n = max(self.test_n or [n])
        if n * size + test_n * test_size > MAX_SYMBOLS_PER_RUN:
            longest = f"test_n = {test_n:,}" if test_n > n else f"n = {n:,}"
            raise InputError(
                f"grid: {longest} with these train_size and test_size is over the limit of "
                f"{MAX_SYMBOLS_PER_RUN:,} symbols a run. Lower one of them."
            )
        alphabet = self.alphabet_on(corpus, folder)
        columns: Row = {"n": n, "train_size": size, "noise": self.noise}
        if self.alphabet_size:
            columns["alphabet_size"] = self.alphabet_size
        target = self._target(corpus.own_target() or self.target, alphabet, n, folder)
        return columns | {"alphabet": alphabet} | target

    def alphabet_on(self, corpus: PlantedCorpus, folder: Path) -> str:
        if self.alphabet and self.alphabet_size:
            raise InputError("grid: alphabet and alphabet_size each set the alphabet; remove one.")
        symbols = self.alphabet or corpus.own_symbols(folder)
        if (self.alphabet_size or 0) > len(symbols):
            raise InputError(
                f"grid.alphabet_size: {self.alphabet_size} is more than the {len(symbols)} symbols "
                f"of {alphabet_text(symbols)!r}. Lower it, or give the corpus a longer alphabet."
            )
        return alphabet_text(symbols[: self.alphabet_size])

    def _target(
        self, target: str | RegularTarget | None, alphabet: str, n: int, folder: Path
    ) -> Row:
        if isinstance(target, RegularTarget):
            target.read(alphabet, folder)  # To refuse it now, and not in each run.
            return {"target_kind": "given", "target": str(target)}
        if target is None:
            length = self.target_length or ceil(n / len(alphabet))
            kind = self.target_kind or "principal"
        else:
            length, kind = _measure_target(target, alphabet), "given"
        if length > n:
            key = "target_length" if target is None else "target"
            raise InputError(
                f"grid.{key}: a target of length {length} fits in no string of length n = {n}. "
                "Shorten it or raise n."
            )
        return {"target_length": length, "target_kind": kind, "target": target}


def points_of(axes: Axes) -> Iterator[GridPoint]:
    """Every combination of the axes' values."""
    points = grid_points({**axes, "test_n": [axes.get("test_n")]})
    return (GridPoint(**values) for values in points)


def _measure_target(text: str, alphabet: str) -> int:
    patterns = parse_union(text)
    symbols = {symbol for steps, _ in patterns for step in steps for symbol in step}
    if foreign := symbols - set(alphabet):
        raise InputError(
            f"grid.target: {min(foreign)!r} in {text} is not in the alphabet {alphabet!r}. "
            "Add it there, or change the target. A regular expression is written {regex: ...}."
        )
    return max((len(steps) + sum(filter(None, gaps)) for steps, gaps in patterns), default=0)
