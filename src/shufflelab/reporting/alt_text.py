"""What a figure shows, in words read off its panels."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from shufflelab.common.words import number
from shufflelab.reporting.layout import one_line

_PANELS_DESCRIBED = 3
_SERIES_DESCRIBED = 10


def describe(figure: Figure) -> str:
    """Each panel's axes, and the first and last value of each labelled line or set of bars."""
    sentences, said = [], ""
    for axes in figure.axes[:_PANELS_DESCRIBED]:
        # Panels above others may leave the x axis's label to the last one.
        below = (axes if axes.get_xlabel() else figure.axes[-1]).xaxis.label
        what = " against ".join(filter(None, map(one_line, (axes.yaxis.label, below))))
        if what != said and axes.get_ylabel():
            sentences.append(f"{what[:1].upper()}{what[1:]}.")
            said = what
        if courses := _courses(axes):
            where = f"Panel “{one_line(axes.title)}”" if axes.get_title() else "From left to right"
            sentences.append(f"{where}: {'; '.join(courses[:_SERIES_DESCRIBED])}.")
    if (more := len(figure.axes) - _PANELS_DESCRIBED) > 0:
        sentences.append(f"{more} more panel{'s follow' if more > 1 else ' follows'}.")
    return " ".join(sentences)


def _courses(axes: Axes) -> list[str]:
    series = {str(line.get_label()): np.asarray(line.get_ydata(), float) for line in axes.lines}
    for bars in axes.containers:
        if isinstance(bars, BarContainer):
            series[str(bars.get_label())] = np.asarray(bars.datavalues, float)
    courses = []
    for label, values in series.items():
        values = values[np.isfinite(values)]
        if len(values) and not label.startswith(("_child", "_container", "_nolegend")):
            first, last = number(values[0]), number(values[-1])
            is_level = values.min() == values.max()
            courses.append(
                f"{label} is at {first}" if is_level else f"{label} goes from {first} to {last}"
            )
    return courses
