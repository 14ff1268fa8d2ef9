"""What a kind of study provides, and the registry of kinds.

A kind is a package with four modules, which are imported apart: planning needs only `schema`,
computing only `run`, and drawing only `columns` and `report`.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol, cast

from shufflelab.common.fingerprint import code_digest
from shufflelab.common.records import Row
from shufflelab.pipeline.runs import RunSettings

if TYPE_CHECKING:
    from shufflelab.analysis.columns import Kind
    from shufflelab.pipeline.study import Study
    from shufflelab.reporting.contents import Reporter


class Runner(Protocol):
    """The module `run`. Its functions take an instance of its `SETTINGS`."""

    SETTINGS: type[RunSettings]

    def check(self, settings: Any, corpus: Any) -> None:
        """Raise `InputError` for a run that cannot work. `corpus` is None until it is built."""

    def warm_up(self, settings: Any, corpus: Any) -> None:
        """Import, compile and draw data: what counts towards neither times nor the timeout."""

    def execute(self, settings: Any, corpus: Any) -> Row:
        """The run's measurements."""


@dataclass(frozen=True)
class Experiment:
    """A kind of study."""

    package: str

    def schema(self) -> "type[Study]":
        """The keys of its study files, and the runs that they plan."""
        return import_module(self.module("schema")).SCHEMA

    def columns(self) -> "Kind":
        """What its axes and measures mean."""
        return import_module(self.module("columns")).KIND

    def runner(self) -> Runner:
        """How one run is computed."""
        return cast(Runner, import_module(self.module("run")))

    def reporter(self) -> "Reporter":
        """Its figures and tables."""
        return cast("Reporter", import_module(self.module("report")))

    def presenting_code(self, *modules: str) -> str:
        """A digest of the code that opens its results, and presents them by these modules."""
        own = map(self.module, ("columns", "report"))
        return code_digest([*modules, "shufflelab.pipeline.opening", *own], with_late_imports=True)

    def figures_code(self) -> str:
        return self.presenting_code("shufflelab.reporting.figures.updating")

    def module(self, part: str) -> str:
        """The name of one of its four modules, whose source a result depends on."""
        return f"{self.package}.{part}"


EXPERIMENTS = {
    kind: Experiment(f"shufflelab.experiments.{kind}")
    for kind in ("learners", "theory", "toric", "mlregtest", "sensitivity")
}
