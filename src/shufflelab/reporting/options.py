"""The options of figures. Planning imports this module, so it stays light."""

from dataclasses import dataclass
from typing import Literal

from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.sections import Encoding, Section


class Figures(Section):
    """Defaults for the figures. None of them affects a run."""

    x: str | None = None
    average: Literal["median", "mean"] = "median"
    overlay: str | None = None
    """A CSV file of values from elsewhere, to draw over the results."""
    overlay_encoding: Encoding = "utf-8-sig"


@dataclass(frozen=True)
class PlotOptions:
    x: str | None = None
    facet: str | None = None
    learners: tuple[str, ...] = ()
    style: str = "paper"
    formats: tuple[str, ...] = ("pdf", "png")

    def check_learners(self, known: set[str]) -> None:
        for learner in set(self.learners) - known:
            raise InputError(f"--learners: there is no {learner!r}. {suggestion(learner, known)}")
