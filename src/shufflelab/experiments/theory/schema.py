"""Studies that test the paper's theorems on random instances, against an adversary."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from shufflelab.common.errors import suggestion
from shufflelab.common.records import Row
from shufflelab.common.sections import Axis, Section
from shufflelab.experiments.theory.settings import TheorySettings
from shufflelab.experiments.theory.statements import EXAMPLE, STATEMENTS
from shufflelab.pipeline.runs import Run
from shufflelab.pipeline.study import Study, check_run_count

# Rational arithmetic slows sharply as strings grow.
MAX_N = 64


def _known(name: str) -> str:
    if name not in STATEMENTS:
        raise ValueError(f"unknown statement {name!r}. {suggestion(name, STATEMENTS)}")
    return name


class Instances(Section):
    """Each instance draws one value from each list."""

    n: Axis[Annotated[int, Field(ge=2, le=MAX_N)]] = [3, 4, 6, 8, 10, 12, 16]
    alphabet_size: Axis[Annotated[int, Field(ge=2, le=26)]] = [2, 3, 4, 5]
    epsilon: Axis[Annotated[float, Field(ge=1e-6, le=0.4)]] = [0.01, 0.05, 0.1, 0.2]


class TheoryStudy(Study):
    """A test of the theorems. `repeats` is the number of instances for each statement."""

    kind: Literal["theory"] = "theory"
    statements: Axis[Annotated[str, AfterValidator(_known)]] = list(STATEMENTS)
    instances: Instances = Instances()
    sweep: bool = True
    """Also raise each tolerance until learning fails."""

    def plan(self, folder: Path) -> Iterator[Run]:
        check_run_count(self.repeats * sum(len(STATEMENTS[s].versions) for s in self.statements))
        drawn_from = {name: sorted(values) for name, values in self.instances}
        shared = {"seed": self.seed, "instances": drawn_from, "sweep": self.sweep}
        cost = (1 + 4 * self.sweep) * 4e-5 * max(self.instances.n) ** 2
        for statement in self.statements:
            for repeat in range(self.repeats):
                for version in STATEMENTS[statement].versions:
                    columns: Row = {"repeat": repeat, "statement": statement, "version": version}
                    yield Run(columns, TheorySettings.model_validate(columns | shared), cost=cost)
        columns = {"repeat": 0, "statement": EXAMPLE, "version": None}
        yield Run(columns, TheorySettings.model_validate(columns))


SCHEMA = TheoryStudy
