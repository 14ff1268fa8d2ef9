"""The entries of a study's `claims` list."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from shufflelab.common.sections import Axis, Section
from shufflelab.entries.metrics import Direction

Group = Literal["paper", "corrected", "ours"]
Filters = dict[str, Axis[str | int | float | bool]]
"""For each of some axes, the values to keep."""

_FORMS = ("better", "at_most", "at_least", "not_tested")


class StatedClaim(Section):
    """Something that should hold: a learner is better than others, or a measure is in a bound."""

    text: Annotated[str, Field(min_length=1)]
    """The claim in words. With `each: n`, `{n}` stands for the value."""

    better: str | None = None
    than: Axis[str] | None = None
    """One learner or several, all of which `better` must beat."""
    margin: float | None = None
    """By how much it is better. A negative margin allows it to be that much worse."""
    factor: Annotated[float, Field(gt=0)] | None = None
    """By how many times it is better, for measures such as times."""
    prefer: Direction | None = None
    """Which values are better, where the metric does not say."""

    learner: str | None = None
    at_most: float | None = None
    at_least: float | None = None
    growth_in: Literal["n", "train_size", "alphabet", "alphabet_size"] | None = None
    """Bound the exponent with which the metric grows along this axis, and not the metric."""

    not_tested: str | None = None
    """Why the study cannot test the claim."""

    metric: str = "test_error"
    """Any measure. `test_accuracy` need not be listed under `metrics`."""
    share: Annotated[float, Field(gt=0, lt=1)] | None = None
    """Claim it of at least this share of the targets, and not of their mean."""
    at: Filters = {}
    each: Axis[str] | None = None
    """A verdict for each value of these axes."""
    every: Axis[str] | None = None
    """One verdict, which needs the claim to hold at every value of these axes."""
    draws: list[str] | None = None
    """The axes whose values are drawn independently within a repeat."""
    interval: bool = True
    """False judges the measured value as it stands, for a claim about a fixed set of tasks."""

    group: Group = "ours"
    source: str = "ours"
    see: Annotated[str, Field(pattern=r"^((figures|tables)/[\w.-]+|summary)$")] | None = None
    """The figure or table behind the claim, as in `figures/main`."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if len(self._given(*_FORMS)) != 1:
            raise ValueError("give exactly one of better, at_most, at_least and not_tested")
        if self.better is None:
            if misplaced := self._given("than", "margin", "factor", "prefer"):
                key = misplaced[0]
                raise ValueError(f"{key} belongs to a comparison; add better, or remove it")
        elif self.than is None:
            raise ValueError("the key 'than' is missing: say which learner is to be beaten")
        elif self.better in self.than:
            raise ValueError(f"{self.better!r} cannot be better than itself")
        elif misplaced := self._given("learner", "growth_in"):
            raise ValueError(f"{misplaced[0]} belongs to at_most or at_least; remove it")
        if len(self._given("margin", "factor")) > 1:
            raise ValueError("give margin or factor, not both")
        return self

    def _given(self, *keys: str) -> list[str]:
        return [key for key in keys if getattr(self, key) is not None]

    @property
    def learners(self) -> list[str]:
        """All that it names."""
        return list(filter(None, [self.better, self.learner, *(self.than or ())]))

    @property
    def axes(self) -> list[str]:
        """All that it names."""
        return [*self.at, *(self.each or ()), *(self.every or ()), *(self.draws or ())]
