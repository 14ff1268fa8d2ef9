"""The critical-difference diagram, which shows ranks over several corpora."""

import textwrap
from collections.abc import Iterator, Mapping
from math import ceil

import pandas as pd
from matplotlib.figure import Figure

from shufflelab.analysis.estimates import ALPHA
from shufflelab.analysis.ranks import MIN_DATA_SETS, Ranking, data_set_count
from shufflelab.analysis.results import Results
from shufflelab.common.words import in_a_row, sentences
from shufflelab.entries.figures import PlotOptions
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.figures.layout import typeset
from shufflelab.reporting.figures.selection import chosen_sweeps, narrowed
from shufflelab.reporting.figures.style import blank_figure, footnote
from shufflelab.reporting.rankings import TEST, rankings, what_is_ranked
from shufflelab.reporting.tables.comparisons import seen_caveat

_LINE_LENGTH = 22


def rank_plots(results: Results, given: PlotOptions) -> Iterator[Plot]:
    """A critical-difference diagram for each ranking, of the runs that the options leave."""

    if data_set_count(results.runs) < MIN_DATA_SETS:
        return
    runs = pd.concat(narrowed(grid, given).runs for grid in chosen_sweeps(results, given))
    runs = runs[runs["learner"].isin(given.learners or runs["learner"])]
    for name, title, found, options in rankings(results, runs):
        if len(found.mean_ranks) < 2:
            continue
        labels = options.labels | given.labels
        figure = _diagram(found, labels, f"mean rank by {results.kind.words(options.metric)}")
        typeset(figure, options.labels.values())
        bars = sentences(
            f"A bar joins learners that do not differ at p < {ALPHA} by {TEST}.",
            "A dotted line says so of its two ends alone." if found.ungrouped else "",
        )
        footnote(figure, sentences(bars, found.shortage))
        seen = seen_caveat(results, runs, options.metric)
        caption = sentences(what_is_ranked(results, found, options.metric), bars, found.note, seen)
        ranks = (f"{labels.get(n, n)} {rank:.2f}" for n, rank in found.mean_ranks.items())
        yield Plot(name, title, caption, figure, found.table, f"{title}: {in_a_row(ranks)}.")


def _diagram(found: Ranking, labels: Mapping[str, str], axis_label: str) -> Figure:
    """An axis of ranks, from which a line leads to each name: the better half on the left."""

    ranks, count = found.mean_ranks, len(found.mean_ranks)
    names = [_wrapped(labels.get(name, name), rank) for name, rank in ranks.items()]
    left, spacing = ceil(count / 2), 0.3 + 0.7 * max(name.count("\n") + 1 for name in names)
    top = 0.4 + 0.4 * (len(found.groups) + len(found.ungrouped)) + spacing / 2
    depths = [top + spacing * (at if at < left else count - 1 - at) for at in range(count)]
    bottom = max(depths) + spacing / 2
    figure = blank_figure(5.0 if count < 7 else 6.5, 0.6 + 0.2 * bottom)
    axes, ends = figure.subplots(), (1 - 0.04 * count, 1.04 * count)
    for at, (rank, depth) in enumerate(zip(ranks, depths, strict=True)):
        axes.plot([rank, rank, ends[at >= left]], [0, depth, depth], color="#555555", linewidth=0.8)
    for level, group in enumerate(found.groups, 1):
        span = [ranks[group[0]] - 0.01 * count, ranks[group[-1]] + 0.01 * count]
        axes.plot(span, [0.4 * level] * 2, color="black", linewidth=3, solid_capstyle="butt")
    for level, pair in enumerate(found.ungrouped, len(found.groups) + 1):
        axes.plot(ranks[pair], [0.4 * level] * 2, ":o", color="black", markersize=3)
    axes.set(xlim=ends, ylim=(bottom, 0), xticks=range(1, count + 1, ceil(count / 15)))
    axes.set_xlabel(axis_label)
    axes.xaxis.set(ticks_position="top", label_position="top")
    # As the labels of ticks, the names get their room from the layout at any width.
    axes.yaxis.set_remove_overlapping_locs(False)
    axes.set_yticks(depths[:left], names[:left])
    axes.set_yticks(depths[left:], names[left:], minor=True)
    axes.tick_params("y", which="both", length=0, pad=3)
    axes.tick_params("y", which="minor", labelleft=False, labelright=True)
    axes.grid(False)
    axes.spines[["left", "right", "bottom"]].set_visible(False)
    axes.spines["top"].set(visible=True, bounds=(1, count))
    return figure


def _wrapped(name: str, rank: float) -> str:
    text = f"{name} ({rank:.2f})"
    return text if "\\(" in name else textwrap.fill(text, _LINE_LENGTH)
