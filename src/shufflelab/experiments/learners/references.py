"""Checking the learners, axes and measures that a study's claims and tables name."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from shufflelab.analysis.columns import OWN_PREFIX
from shufflelab.common.errors import suggestion
from shufflelab.entries.claims import StatedClaim
from shufflelab.entries.tables import TableOptions
from shufflelab.experiments.learners.columns import MEASURES


@dataclass(frozen=True)
class Names:
    """What a study of learners will have in its result table. The checks raise `ValueError`."""

    learners: Collection[str]
    settings: Collection[str]
    """A learner with a grid is shown once for each setting, as in `greedy (ratio = 1)`."""
    axes: Collection[str]
    metrics: Collection[str]
    """The columns that `metrics` and `tune` add."""

    def check_claim(self, key: str, claim: StatedClaim) -> None:
        if claim.not_tested is not None:
            return
        if not claim.learners and len(self.learners) > 1:
            raise ValueError(f"{key}: the key 'learner' is missing: say whom the bound is for")
        self.check_learners(key, claim.learners, " Or remove the claim.")
        if name := min({*claim.learners} & {*self.settings}, default=None):
            raise ValueError(f"{key}: name the learner of {name!r}, and its setting under at")
        self._check_axes(key, claim.axes)
        self._check_measure(key, claim.metric)

    def check_table(self, key: str, table: TableOptions) -> None:
        self.check_learners(key, filter(None, [*(table.learners or ()), table.baseline]))
        self._check_axes(key, table.at)
        self._check_measure(key, table.metric)
        for name in table.labels:
            if name not in (known := {*self.learners, *self.axes}) and name not in self.settings:
                hint = suggestion(name, known)
                raise ValueError(f"{key}.labels: there is no learner or axis {name!r}. {hint}")

    def check_learners(self, key: str, names: Iterable[str], way_out: str = "") -> None:
        for name in names:
            if name not in self.learners and name not in self.settings:
                hint = suggestion(name, self.learners) + way_out
                raise ValueError(f"{key}: {name!r} is not among the study's learners. {hint}")

    def _check_axes(self, key: str, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.axes:
                raise ValueError(f"{key}: there is no axis {name!r}. {suggestion(name, self.axes)}")

    def _check_measure(self, key: str, name: str) -> None:
        known = {*MEASURES, *self.metrics}
        if name not in known and not name.startswith(OWN_PREFIX):
            hint = suggestion(f"test_{name}" if f"test_{name}" in known else name, known)
            raise ValueError(
                f"{key}.metric: there is no measure {name!r}. {hint} "
                "A scorer must be listed under metrics, and its column starts with test_."
            )
