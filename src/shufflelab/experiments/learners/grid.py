"""The grid of a study of learners, and its points."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from shufflelab.common.errors import InputError
from shufflelab.common.limits import MAX_STRING_LENGTH
from shufflelab.common.records import Row
from shufflelab.common.sections import Axis, Count, Section, no_repeats
from shufflelab.experiments.learners.corpora.base import Alphabet, CorpusSection
from shufflelab.experiments.learners.corpora.kinds import AnyCorpus
from shufflelab.language.notation import format_union, parse_union
from shufflelab.pipeline.study import grid_points

MAX_SYMBOLS_PER_RUN = 1_000_000_000
DEFAULT_N = 32
DEFAULT_SIZE = 1024
_PLANTED_AXES = ("n", "alphabet", "target_length", "target_kind", "target")

Axes = dict[str, Sequence[object]]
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

    def axes(self) -> Axes:
        """Those that are given."""
        return {name: values for name, values in self if values}


@dataclass(frozen=True)
class GridPoint:
    """A value of each axis that the grid has."""

    corpus: CorpusSection | None = None
    alphabet: str | None = None
    n: int | None = None
    train_size: int | None = None
    noise: float = 0.0
    target_length: int | None = None
    target_kind: str | None = None
    target: str | None = None

    def planted_columns(self, alphabet: str, test_size: int) -> Row:
        """Every axis filled in, so that an omitted axis equals its default."""
        n, size = self.n or DEFAULT_N, self.train_size or DEFAULT_SIZE
        if n * (size + test_size) > MAX_SYMBOLS_PER_RUN:
            raise InputError(
                f"grid: n = {n:,} with these train_size and test_size is over the limit of "
                f"{MAX_SYMBOLS_PER_RUN:,} symbols a run. Lower one of them."
            )
        if self.target is None:
            length = self.target_length or ceil(n / len(alphabet))
            kind = self.target_kind or "principal"
        else:
            length, kind = _measure_target(self.target, alphabet), "given"
        if length > n:
            key = "target_length" if self.target is None else "target"
            raise InputError(
                f"grid.{key}: a target of length {length} fits in no string of length n = {n}. "
                "Shorten it or raise n."
            )
        return {
            "n": n,
            "train_size": size,
            "noise": self.noise,
            "alphabet": alphabet,
            "target_length": length,
            "target_kind": kind,
            "target": self.target,
        }

    def labelled_columns(self) -> Row:
        """The axes for strings that come with their labels. No size means all that there are."""
        for axis in _PLANTED_AXES:
            if getattr(self, axis) is not None:
                raise InputError(f"grid.{axis}: labelled strings are used as they are; remove it.")
        return {"train_size": self.train_size, "noise": self.noise}


def points_of(axes: Axes) -> Iterator[GridPoint]:
    """Every combination of the axes' values."""
    return (GridPoint(**values) for values in grid_points(axes))


def _measure_target(text: str, alphabet: str) -> int:
    patterns = parse_union(text)
    symbols = {symbol for steps, _ in patterns for step in steps for symbol in step}
    if foreign := symbols - set(alphabet):
        raise InputError(
            f"grid.target: {min(foreign)!r} in {text} is not in the alphabet {alphabet!r}. "
            "Add it there, or change the target."
        )
    return max((len(steps) + sum(filter(None, gaps)) for steps, gaps in patterns), default=0)
