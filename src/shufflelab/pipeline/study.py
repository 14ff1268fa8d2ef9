"""What every kind of study has in common, and the runs that it plans."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field

from shufflelab.common.addresses import with_public_urls
from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.common.sections import Count, Section
from shufflelab.entries.claims import StatedClaim
from shufflelab.pipeline.runs import Run

MAX_RUNS = 200_000
PRESENTATION_KEYS = ("description", "claims", "figures", "tables", "baseline")
"""The keys of a study that shape its figures, tables and report, and no run."""
PRESENTATION_NOTES = ("overlay", "styles")
"""The same among its `report_facts`."""


class Study(Section):
    """The keys that every study file may have."""

    version: Literal[1] = 1
    kind: str
    description: str = ""
    seed: Annotated[int, Field(ge=0)] = 2014
    repeats: Count = 10
    timeout: Annotated[float, Field(gt=0, le=1e6)] | None = None
    claims: list[StatedClaim] = []
    """What should hold. The study's report gives each a verdict."""

    def plan(self, folder: Path) -> Iterable[Run]:
        """The study's runs. Paths in the study are relative to `folder`."""
        raise NotImplementedError

    def resolved(self) -> dict[str, Any]:
        """The study as a result folder keeps it: with its defaults, and with no secret in a URL."""
        return with_public_urls(self.model_dump(mode="json", exclude_none=True))

    def with_learners(self, learners: Any) -> dict[str, Any]:
        """The keys that change when `--set` gives the study these learners, not yet validated."""
        return {"learners": learners}

    def report_facts(self, folder: Path) -> dict[str, Any]:
        """JSON that reports need besides the runs; it is kept in the provenance."""
        return {}

    def check(self, corpora: Iterable[Any] = ()) -> None:
        """Raise `InputError` if `measured` cannot work, on these corpora once they are built.

        The user's modules must be importable.
        """

    def measuring_modules(self) -> list[str]:
        """The modules that `measured` imports by name, such as those of the user's metrics."""
        return []

    def measured(self, rows: list[Row]) -> list[Row]:
        """The runs' rows with the columns that follow from them. Adding one refits nothing."""
        return rows

    def with_directions(self, folder: Path) -> Self:
        """The study with `prefer` filled in for each scorer of the user's, which has a sign."""
        return self

    def doubts(self) -> Iterable[str]:
        """What the study asks for and will not get, though it can run."""
        return ()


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
