"""The loop that tightens a model: it takes edits for as long as they lower a score."""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

Model = TypeVar("Model", bound=Hashable)
Edits = Callable[[Model], Iterable[Model]]
"""The models that one kind of edit makes of a model."""

_LEAST_GAIN = 1e-6


class Descent(Generic[Model]):
    """Each model is scored once. After `budget` scores, no further kind of edit is tried."""

    def __init__(self, score: Callable[[Model], float], budget: float) -> None:
        self._score, self._budget = score, budget
        self.known: dict[Model, float] = {}

    def score(self, model: Model) -> float:
        if model not in self.known:
            self._budget -= 1
            self.known[model] = self._score(model)
        return self.known[model]

    def run(self, model: Model, *stages: Callable[[Model], Iterable[Edits[Model]]]) -> Model:
        """Take the best edit of each kind in turn, until a whole round changes nothing.

        A stage lists kinds of edit for the model that the stages before it have left.
        """
        while True:
            before = model
            for stage in stages:
                for edits in stage(model):
                    for option in edits(model) if self._budget > 0 else ():
                        if self.score(option) < self.score(model) - _LEAST_GAIN:
                            model = option
            if model == before:
                return model
