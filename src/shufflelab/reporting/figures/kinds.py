"""The function that draws each kind of figure that a user can ask for."""

from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError
from shufflelab.entries.figures import PlotOptions
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.figures.complexity import complexity_plot
from shufflelab.reporting.figures.curves import measure_plot
from shufflelab.reporting.figures.differences import difference_plot
from shufflelab.reporting.figures.heatmaps import heatmap_plot
from shufflelab.reporting.figures.selection import choose_sweep, narrowed, pooled
from shufflelab.reporting.figures.tradeoffs import tradeoff_plot

NEW_FIGURE = ("kind", "y", "pool", "along")
"""The options that ask for a figure of their own, as the standard ones show error and time."""

_KINDS = {"heatmap": heatmap_plot, "sample-complexity": complexity_plot}


def custom_plot(results: Results, options: PlotOptions) -> Plot:
    whole = choose_sweep(results, options)
    sweep = narrowed(whole, options)
    if not (sweep.runs["status"] == "ok").any():
        raise InputError("at: none of the runs chosen has a result.")
    if options.kind == "difference":
        return difference_plot(results, whole, options)
    draw = tradeoff_plot if options.along else _KINDS.get(options.kind, measure_plot)
    return draw(results, pooled(results, sweep, options), options)
