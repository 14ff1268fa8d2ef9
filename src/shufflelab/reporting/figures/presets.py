"""The standard figures of other kinds of study, drawn with the options of any custom figure."""

from dataclasses import replace
from typing import Any

import pandas as pd

from shufflelab.analysis.pairing import parameter_columns
from shufflelab.analysis.provenance import Notes, StoredStudy
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import Sweep
from shufflelab.entries.figures import Figures, PlotOptions
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.figures.curves import measure_plot
from shufflelab.reporting.figures.selection import narrowed


def preset_plot(
    results: Results,
    runs: pd.DataFrame,
    given: PlotOptions,
    name: str,
    title: str,
    data: str,
    note: str = "",
    **options: Any,
) -> Plot:
    """Draw `runs` as if they were a study of learners whose axes are `x` and `facet`.

    `data` says what they were made on. Of the options that the user has `given`, those that choose
    and order learners count here; the rest are applied to the finished figure.
    """
    axes = [options[key] for key in ("facet", "x") if key in options]
    study = StoredStudy(
        kind=results.study.kind, learners=results.study.learners, figures=Figures(average="mean")
    )
    record = results.record.changed(study=study, axis_columns=axes, notes=Notes(corpora={"": data}))
    view = Results(runs, record, results.kind)
    chosen = given.model_dump(include={"learners", "colors", "order"}, exclude_defaults=True)
    parsed = PlotOptions.parse(options | chosen)
    sweep = narrowed(Sweep("", runs, axes, parameter_columns(runs)), parsed)
    plot = measure_plot(view, sweep, parsed)
    return replace(plot, name=name, title=title, caption=f"{plot.caption} {note}".strip())
