"""What a fit is told: the learner, its parameters, and those to tune."""

import json
from itertools import product

from pydantic import JsonValue

from shufflelab.common.records import Cell, Record
from shufflelab.entries.metrics import Metric

TUNING_FOLDS = 5


class FitSettings(Record):
    learner: str
    """Its import path, `module:name`."""
    params: dict[str, JsonValue]
    tune: dict[str, list[JsonValue]] = {}
    """The values among which cross-validation chooses, for each parameter."""
    tune_metric: Metric | None = None
    """What it chooses by, if not by the errors."""

    def choices(self) -> list[dict[str, JsonValue]]:
        """Every combination of the tuned values. With nothing to tune there is one, and empty."""
        names = sorted(self.tune)
        combinations = product(*(self.tune[name] for name in names))
        return [dict(zip(names, values, strict=True)) for values in combinations]


def parameter_cell(value: JsonValue) -> Cell:
    """A parameter's value in a result table. An empty cell means that it does not apply."""
    return value if isinstance(value, str | int | float) else json.dumps(value)
