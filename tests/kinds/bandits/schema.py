from itertools import product
from typing import Literal

from shufflelab.pipeline.runs import Run, RunSettings
from shufflelab.pipeline.study import Study


class Pull(RunSettings):
    repeat: int
    arms: int
    learner: str


class BanditStudy(Study):
    kind: Literal["bandits"]
    arms: list[int]

    def plan(self, folder):
        for values in product(range(self.repeats), self.arms, ("wise", "rash")):
            columns = dict(zip(("repeat", "arms", "learner"), values, strict=True))
            yield Run(columns, Pull(**columns))


SCHEMA = BanditStudy
