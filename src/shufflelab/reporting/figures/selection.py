"""From the options to the runs of a figure, its axes, its panels and its series."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from shufflelab.analysis.columns import Measure, is_of_learner
from shufflelab.analysis.pooled_grids import pool
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep, axis_text, sweeps
from shufflelab.common.errors import InputError
from shufflelab.entries.figures import ONE_PANEL, PlotOptions, no_such
from shufflelab.reporting.figures.style import learner_styles, variant_styles
from shufflelab.reporting.figures.words import FigureWords

_MOST_OF_ONE_COLOUR = 4
_NOT_MEASURES = ("repeat", "threads", "learner_seed")


@dataclass(frozen=True)
class Selection:
    """What one figure draws."""

    runs: pd.DataFrame
    """With the column `series`: the legend's entry for the run."""
    x: str
    facets: list[str]
    """The axes whose values get a panel each."""
    keys: list[str]
    """The columns that tell one plotted value from another."""
    styles: dict[str, dict[str, Any]]
    """For each series, in the order of the legend."""
    words: FigureWords
    options: PlotOptions
    measure: Callable[[str], Measure]
    """What a column of numbers means."""
    sweep: Sweep
    """The grid that the runs come from."""

    def ticks(self, axis: str) -> list[Any]:
        """The axis's values: numbers in ascending order, and text in the study's."""
        values = self.runs[axis].dropna().drop_duplicates().tolist()
        return values if any(isinstance(value, str) for value in values) else sorted(values)

    def has_categories(self, axis: str) -> bool:
        """Whether its values are names, with no order or distance between them."""
        return any(isinstance(value, str | bool) for value in self.ticks(axis))

    def series(self, data: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
        parts = dict(list(data.groupby("series", sort=False)))
        return [(label, parts[label]) for label in self.styles if label in parts]


def chosen_sweeps(results: Results, options: PlotOptions) -> list[Sweep]:
    """The grids that `at` leaves."""
    found = {sweep.grid: sweep for sweep in sweeps(results)}
    wanted = list(map(str, options.at.get("grid", found)))
    if unknown := [name for name in wanted if name not in found]:
        raise InputError(f"at.grid: {no_such(unknown[0], filter(None, found))}")
    return [found[name] for name in wanted]


def choose_sweep(results: Results, options: PlotOptions) -> Sweep:
    """The grid that a single figure is about: the one that `at` names, or that varies `x`."""
    found = chosen_sweeps(results, options)
    first, *others = [
        sweep for sweep in found if (options.along or options.x) in sweep.axes
    ] or found
    if others:
        raise InputError(
            f"at: this study has several grids ({', '.join(sweep.grid for sweep in found)}). "
            f"Choose one, as in at: {{grid: {first.grid}}} or --at grid={first.grid}."
        )
    return first


def narrowed(sweep: Sweep, options: PlotOptions) -> Sweep:
    """The runs that `at` and `learners` leave, and the axes that still vary among them."""
    sweep = _sized(sweep)
    runs, known = sweep.runs, [*axis_names(sweep), *(["grid"] if sweep.name else [])]
    for typed, values in options.at.items():
        name = column("at", typed, known)
        present = runs[name].map(axis_text, na_action="ignore")
        wanted = [_as_in(runs[name], value) for value in values]
        if unknown := set(wanted) - set(present):
            raise InputError(f"at.{typed}: {no_such(min(unknown), present.dropna())}")
        # A learner without a parameter is the same at each of its values.
        is_lacking = present.isna() & name.startswith("param_")
        runs = runs[present.isin(wanted) | is_lacking]
    if options.learners:
        runs = runs[runs["learner"].isin([*options.learners, "majority"])]
    if not options.majority:
        runs = runs[runs["learner"] != "majority"]
    chosen = {column("at", name, known) for name, values in options.at.items() if len(values) == 1}
    axes = [name for name in sweep.axes if name not in chosen]
    parameters = [p for p in sweep.parameters if p not in chosen and runs[p].notna().any()]
    return replace(sweep, runs=runs, axes=axes, parameters=parameters)


def pooled_axes(sweep: Sweep, options: PlotOptions) -> list[str]:
    """The columns that `pool` names. One that `at` has fixed is no mistake."""
    names = [name for name in options.pool or () if len(options.at.get(name, ())) != 1]
    return [column("pool", name, axis_names(sweep)) for name in names]


def pooled(results: Results, sweep: Sweep, options: PlotOptions) -> Sweep:
    """The grid without the axes that `pool` averages over."""
    return with_runs(pool(results.kind, sweep, pooled_axes(sweep, options)))


def with_runs(sweep: Sweep) -> Sweep:
    """Refuse a pooled grid that has no runs left."""
    if sweep.runs.empty:
        raise InputError("pool: the learners share no value of these axes. Choose some learners.")
    return sweep


def _sized(sweep: Sweep) -> Sweep:
    """Where a study trains on all of its labelled strings, their number is the training size."""
    sizes = sweep.runs.get("train_strings")
    if sizes is None or sizes.nunique() != 1 or sweep.runs["train_size"].notna().any():
        return sweep
    return replace(sweep, runs=sweep.runs.assign(train_size=int(sizes.max())))


def _as_in(axis: pd.Series, value: object) -> str:
    """A value as the axis spells it, so that a typed 0.10 finds 0.1."""
    with suppress(ValueError):
        return axis_text(float(str(value)) if is_numeric_dtype(axis) else value)
    return str(value)


def axis_names(sweep: Sweep) -> list[str]:
    """The axes that vary, then the settings that every run has."""
    runs = sweep.runs
    swept = [name for name in (*sweep.axes, *sweep.parameters) if runs[name].notna().any()]
    fixed = [name for name in ("n", "train_size", "noise") if name in runs]
    fixed = [name for name in fixed if name not in sweep.pooled]
    return list(dict.fromkeys([*swept, *(name for name in fixed if runs[name].notna().all())]))


def measure_names(results: Results) -> list[str]:
    runs, others = results.runs, {*results.record.axis_columns, *_NOT_MEASURES}
    filled = [name for name in runs if name not in others and runs[name].notna().any()]
    return [name for name in filled if is_numeric_dtype(runs[name].dropna().infer_objects())]


def column(option: str, typed: str, known: Sequence[str]) -> str:
    """The column that a user means; a parameter may go without its prefix."""
    for name in (typed, f"param_{typed}"):
        if name in known:
            return name
    raise InputError(f"{option}: {no_such(typed, (n.removeprefix('param_') for n in known))}")


def choose_axis(
    option: str, typed: str | None, sweep: Sweep, taken: Sequence[str], liked: str | None = None
) -> str:
    """The axis named or, by default, the numeric one with most values that is not `taken`."""
    known, runs = axis_names(sweep), sweep.runs
    free = [name for name in known if name not in taken]
    if typed:
        if (name := column(option, typed, known)) in taken:
            raise InputError(f"{option}: {typed!r} is in use. Choose from: {', '.join(free)}.")
        return name
    if not free:
        raise InputError(f"{option}: the study has no axis left for it.")
    free = [name for name in free if runs[name].nunique() > 1] or free
    preferred = [name for name in free if name in (liked, f"param_{liked}")]
    if "test_n" in free and runs["test_n"].nunique() > 1:
        # A study varies the length of its test strings in order to see it.
        free = [name for name in free if name not in sweep.parameters]
    return max(preferred or free, key=lambda c: (is_numeric_dtype(runs[c]), runs[c].nunique()))


def facet_axis(sweep: Sweep, options: PlotOptions) -> list[str]:
    """The axis that `facet` names, if it names one."""
    if options.facet in (None, ONE_PANEL):
        return []
    return [column("facet", str(options.facet), [*axis_names(sweep), ONE_PANEL])]


def select(
    results: Results, sweep: Sweep, options: PlotOptions, x: str, used: Sequence[str] = ()
) -> Selection:
    """Give each axis besides `x` and those `used` its panels, or else its own series."""
    named = facet_axis(sweep, options)
    rest = [name for name in sweep.axes if name not in (x, *used, *named)]
    if x not in axis_names(sweep):
        # Against a measure, all runs of a learner belong to one cloud of points.
        rest = []
    facets, apart = ([], rest) if options.facet == ONE_PANEL else ([*rest, *named], [])
    apart += [name for name in sweep.parameters if name not in (x, *used, *facets)]
    runs = sweep.runs
    for name in (x, *used, *facets):
        if name.startswith("param_"):
            # A learner without this parameter is the same at each of its values.
            values = runs[[name]].dropna().drop_duplicates()
            lacking = runs[runs[name].isna()].drop(columns=name).merge(values, how="cross")
            runs = pd.concat([runs.dropna(subset=name), lacking])
    runs = runs.dropna(subset=x).reset_index(drop=True)
    words = FigureWords(sweep.labels | options.labels, results.kind)
    labels, styles = _series(results, runs, apart, words, options)
    keys = ["series", *facets, x, *used, "learner", *apart]
    runs = runs.assign(series=labels)
    return Selection(runs, x, facets, keys, styles, words, options, results.measure, sweep)


def with_majority(results: Results, sweep: Sweep) -> Sweep:
    """Add the majority as a learner, from the error that every run records for it."""
    runs = sweep.runs
    if "majority" in set(runs["learner"]) or "majority_error" not in runs:
        return sweep
    axes = [*sweep.axes, *sweep.pooled]
    finished = runs[runs["status"] == "ok"].drop_duplicates([*axes, "repeat"])
    settings = [*axes, *results.record.axis_columns, "train_size", "grid", "corpus"]
    point = [name for name in settings if name in runs and not is_of_learner(name)]
    added = finished[list(dict.fromkeys([*point, "repeat", "status"]))].assign(
        learner="majority", test_error=finished["majority_error"]
    )
    return replace(sweep, runs=pd.concat([runs, added], ignore_index=True))


def _series(
    results: Results, runs: pd.DataFrame, apart: list[str], words: FigureWords, options: PlotOptions
) -> tuple[np.ndarray, dict[str, dict[str, Any]]]:
    """Each run's series, and the look of each: its learner's, or a variant of that."""
    looks = learner_styles([*results.runs["learner"].unique(), "majority"], results.study.learners)
    order = dict.fromkeys([*(options.order or ()), *(options.learners or ()), *looks])
    labels, styles = np.empty(len(runs), object), {}
    # Single marks, intervals and the labels along a line have no dashes to tell them apart.
    needs_colours = options.kind in ("points", "bars", "difference") or bool(options.along)
    # A learner that is not drawn here, such as a baseline, has its colour in the figure beside it.
    taken = {looks[name]["color"] for name in results.runs["learner"].unique()}
    taken |= {*options.colors.values()}
    for learner in order:
        own = runs[runs["learner"] == learner]
        variants = list(own.groupby(["learner", *apart], sort=False, dropna=False))
        look = looks[learner] | {"color": options.colors.get(learner, looks[learner]["color"])}
        is_recoloured = learner not in options.colors and (
            needs_colours or len(variants) > _MOST_OF_ONE_COLOUR
        )
        own_looks = variant_styles(look, len(variants), taken if is_recoloured else None)
        taken |= {each["color"] for each in own_looks}
        for ((_, *values), part), own_look in zip(variants, own_looks, strict=True):
            pairs = zip(apart, values, strict=True)
            settings = ", ".join(words.setting(k, v) for k, v in pairs if pd.notna(v))
            label = options.labels.get(learner, learner) + (f" ({settings})" if settings else "")
            if label in styles:
                raise InputError(f"labels: two series would both be called {label!r}.")
            labels[part.index] = label
            styles[label] = own_look
    return labels, styles
