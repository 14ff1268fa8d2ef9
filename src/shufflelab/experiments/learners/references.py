"""Checking the learners, axes and measures that a study's claims, tables and figures name."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from typing import Any

from shufflelab.analysis.columns import OWN_PREFIX, PARAMETER_PREFIX
from shufflelab.common.errors import suggestion
from shufflelab.entries.claims import StatedClaim
from shufflelab.entries.figures import MAX_PANELS, ONE_PANEL, PlotOptions, no_such
from shufflelab.entries.tables import LEARNER, TableOptions
from shufflelab.experiments.learners.columns import KIND, MEASURES

Grids = Mapping[str, Mapping[str, Sequence[Any]]]
"""For each grid, the values of the axes that it lists."""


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
        table = table.with_columns(self.axes, self.learners)
        self.check_learners(key, filter(None, [*(table.learners or ()), table.baseline]))
        self._check_axes(key, table.at)
        self._check_measure(key, table.metric)
        placed = [*(table.pool or ()), *(table.rows or ()), *(table.columns or ())]
        axes = [self._axis(key, name) for name in placed if name != LEARNER]
        if "grid" in axes:
            raise ValueError(f"{key}: each grid gets a table of its own. Choose one with at.")
        if twice := [name for name in axes if axes.count(name) > 1]:
            raise ValueError(f"{key}: {twice[0]!r} is in two of pool, rows and columns")
        for name in table.labels:
            if name not in (known := {*self.learners, *self.axes}) and name not in self.settings:
                hint = suggestion(name, known)
                raise ValueError(f"{key}.labels: there is no learner or axis {name!r}. {hint}")

    def check_figure(self, key: str, figure: PlotOptions, grids: Grids) -> None:
        """Refuse, before any run, a figure that no results could give."""
        self.check_learners(f"{key}.baseline", filter(None, [figure.baseline]))
        facet = None if figure.facet == ONE_PANEL else figure.facet
        axes = {"at": [*figure.at], "pool": figure.pool, "along": [figure.along], "facet": [facet]}
        measures = {"value": [figure.value], "y": figure.y}
        if figure.kind == "heatmap":
            axes["y"] = measures.pop("y")
        if figure.along or (figure.kind == "points" and not self._is_axis(figure.x or "n")):
            measures["x"] = [figure.x]
        elif figure.x in MEASURES:
            raise ValueError(f"{key}.x: {figure.x} is a measure. Add along, or kind: points")
        else:
            axes["x"] = [figure.x]
        for option, names in axes.items():
            for name in filter(None, names or ()):
                self._axis(f"{key}.{option}", name)
        for option, names in measures.items():
            for name in filter(None, names or ()):
                self._check_drawn(f"{key}.{option}", name)
        if figure.kind == "difference" and len(self.learners) < 2 and len(self.settings) < 2:
            raise ValueError(f"{key}: a difference needs two learners")
        grids = _chosen_grids(key, figure, grids)
        _check_values(key, figure, grids)
        _check_size(key, figure, grids)

    def _is_axis(self, name: str) -> bool:
        return name in self.axes or PARAMETER_PREFIX + name in self.axes

    def _axis(self, key: str, name: str) -> str:
        """The column that a name stands for. A parameter may go without its prefix."""
        if not self._is_axis(name):
            raise ValueError(f"{key}: there is no axis {name!r}. {suggestion(name, self.axes)}")
        return PARAMETER_PREFIX + name if name not in self.axes else name

    def _check_drawn(self, key: str, name: str) -> None:
        """A figure can draw any column of numbers, and so also those that count strings."""
        known = {*KIND.measures, *KIND.required, *self.metrics, "fold"}
        if name not in known and not name.startswith((OWN_PREFIX, "unseen_")):
            raise ValueError(f"{key}: there is no measure {name!r}. {suggestion(name, known)}")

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


def _chosen_grids(key: str, figure: PlotOptions, grids: Grids) -> Grids:
    """The grids that a figure may be about."""
    wanted = list(map(str, figure.at.get("grid", grids)))
    if unknown := [name for name in wanted if name not in grids]:
        raise ValueError(f"{key}.at.grid: {no_such(unknown[0], filter(None, grids))}")
    varying = [
        name for name in wanted if len(grids[name].get(figure.along or figure.x or "", ())) > 1
    ]
    return {name: grids[name] for name in varying or wanted}


def _check_values(key: str, figure: PlotOptions, grids: Grids) -> None:
    """The numbers under `at`. Text, such as a target, may be spelt otherwise in the results."""
    for axis, wanted in figure.at.items():
        listed = [value for axes in grids.values() for value in axes.get(axis, [None])]
        if not all(isinstance(value, int | float) for value in (*listed, *wanted)):
            continue
        if absent := [value for value in wanted if value not in listed]:
            raise ValueError(f"{key}.at.{axis}: {no_such(str(absent[0]), map(str, listed))}")


def _check_size(key: str, figure: PlotOptions, grids: Grids) -> None:
    """Only what is sure to fail is refused. Drawing finds the rest."""
    panels = min(_least_panels(figure, axes) for axes in grids.values())
    if panels > MAX_PANELS:
        raise ValueError(
            f"{key}: that makes {panels} panels, and the limit is {MAX_PANELS}. "
            "Choose values with at, or average over an axis with pool"
        )
    if figure.is_too_small(panels):
        raise ValueError(
            f"{key}: width and height leave no room for the data. Raise them, or lower font_size"
        )


def _least_panels(figure: PlotOptions, axes: Mapping[str, Sequence[Any]]) -> int:
    is_scatter = figure.kind == "points" and figure.x not in axes
    if figure.facet == ONE_PANEL or is_scatter or figure.kind in ("heatmap", "sample-complexity"):
        return 1
    drawn = figure.along or figure.x
    counts = sorted(
        len(figure.at.get(name, values))
        for name, values in axes.items()
        if name not in (drawn, *(figure.pool or ()))
    )
    # Without an x, the axis with most values may become it.
    return prod(counts if drawn else counts[:-1]) * len(figure.y or [""])
