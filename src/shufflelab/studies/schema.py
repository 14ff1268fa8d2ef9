"""What every kind of study has in common, and the runs that it plans."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from shufflelab.common.errors import InputError, suggestion

MAX_RUNS = 200_000

Value = TypeVar("Value")


def as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def no_repeats(values: list[Any]) -> list[Any]:
    for text, count in Counter(map(repr, values)).items():
        if count > 1:
            raise ValueError(f"{text} is listed twice; remove one")
    return values


Axis = Annotated[
    list[Value], Field(min_length=1), BeforeValidator(as_list), AfterValidator(no_repeats)
]
"""Distinct values. A lone value counts as a list of one."""
Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Year = Annotated[int, Field(ge=1990, le=2003)]


class Section(BaseModel):
    """A mapping in a study file. Unknown keys and loose types are refused."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        for key in data if isinstance(data, dict) else ():
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggestion(key, cls.model_fields)}")
        return data


@dataclass(frozen=True)
class Recipe:
    """How to build a corpus: `builder(materials, **arguments)`, as in `shufflelab.data.corpus`."""

    builder: str
    arguments: dict[str, Any] = field(default_factory=dict)
    years: tuple[int, ...] = ()
    """The years of NSF abstracts among the materials."""
    files: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Run:
    """One row of a result table, before it is computed."""

    columns: dict[str, Any]
    """What tells this row from the others: `repeat` and the axes."""
    settings: dict[str, Any]
    """All that `execute` gets besides the corpus, as JSON. Equal settings share a stored result."""
    modules: tuple[str, ...] = ()
    """Modules that `execute` imports by name; their source joins the runner's in the key."""
    recipe: Recipe | None = None
    cost: float = 0.1
    """Roughly the seconds that it takes, to size batches."""
    group: str = ""
    """Runs of a group share their data, and stay together in a batch where they can."""


class Study(Section):
    """The keys that every study file may have."""

    version: Literal[1] = 1
    kind: str
    description: str = ""
    seed: Annotated[int, Field(ge=0)] = 2014
    repeats: Count = 10
    timeout: Annotated[float, Field(gt=0, le=1e6)] | None = None

    def plan(self, folder: Path) -> Iterable[Run]:
        """The study's runs. Paths in the study are relative to `folder`."""
        raise NotImplementedError

    def notes(self, folder: Path) -> dict[str, Any]:
        """JSON that reports need besides the runs; it is kept in the provenance."""
        return {}


def grid_points(axes: Mapping[str, Sequence[Any]]) -> Iterator[dict[str, Any]]:
    """Every combination of the axes' values."""
    check_run_count(prod(map(len, axes.values())))
    return (dict(zip(axes, values, strict=True)) for values in product(*axes.values()))


def check_run_count(count: int) -> None:
    if count > MAX_RUNS:
        raise InputError(
            f"grid: the study has more than the limit of {MAX_RUNS:,} runs. "
            "Use fewer values or repeats, or split it into several studies."
        )
