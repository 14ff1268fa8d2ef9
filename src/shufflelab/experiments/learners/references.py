"""Checking the learners, axes and measures that a study's claims and tables name."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from shufflelab.analysis.claim_entries import StatedClaim
from shufflelab.analysis.columns import CONFUSION_COUNTS, OWN_PREFIX, lower_is_better
from shufflelab.common.errors import suggestion
from shufflelab.reporting.table_options import TableOptions

MEASURES = (
    *("test_error", "test_accuracy", "exact_error", "train_error", "majority_error", "recovered"),
    *("fit_seconds", "predict_seconds", "predicts_one_class", *CONFUSION_COUNTS),
    *("precision", "recall", "unseen_error", "seen_strings", "positive_rate", "target_redraws"),
)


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
        for name in sorted({*claim.learners} & {*self.settings}):
            raise ValueError(f"{key}: name the learner of {name!r}, and its setting under at")
        self._check_axes(key, claim.axes)
        self._check_measure(key, claim.metric, bool(claim.better and not claim.prefer))

    def check_table(self, key: str, table: TableOptions) -> None:
        self.check_learners(key, filter(None, [*(table.learners or ()), table.baseline]))
        self._check_axes(key, table.at)
        needs_direction = table.bold or table.kind == "ranks"
        self._check_measure(key, table.metric, needs_direction and not table.prefer)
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

    def _check_measure(self, key: str, name: str, needs_direction: bool) -> None:
        known = {*MEASURES, *self.metrics}
        if name not in known and not name.startswith(OWN_PREFIX):
            hint = suggestion(f"test_{name}" if f"test_{name}" in known else name, known)
            raise ValueError(
                f"{key}.metric: there is no measure {name!r}. {hint} "
                "A scorer must be listed under metrics, and its column starts with test_."
            )
        if needs_direction and not name.startswith("test_") and lower_is_better(name, {}) is None:
            raise ValueError(f"{key}: say which {name} is better, with prefer: higher or lower")
