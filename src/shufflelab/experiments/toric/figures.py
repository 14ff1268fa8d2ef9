"""The figures of a toric study."""

from collections.abc import Iterator

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.experiments.toric.selection import runs_of_part, with_baselines
from shufflelab.reporting.contents import Plot
from shufflelab.reporting.options import PlotOptions

TITLES = {"total_variation": "Total variation", "missing_mass": "Missing mass"}
LOOKS = {
    "empirical": ("#777777", "o", "-"),
    "ngram": ("#E69F00", "D", "-"),
    "pcfg-refitted": ("#009E73", "^", "--"),
    "pcfg-learned": ("#009E73", "v", "-"),
    "chain-true": ("#0072B2", "P", "--"),
    "chain-learned": ("#0072B2", "s", "-"),
}
MONTE_CARLO = "The n-gram model and the PCFGs are scored on 20,000 draws from the true law."
_AXES = {"train_size": "sentences in the text", "steps": "steps of the chain"}
_SHARES = {"recall": ("#0072B2", "s", "-"), "precision": ("#D55E00", "o", "--")}


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    runs = runs_of_part(results, "known")
    if len(runs):
        paired = with_baselines(runs)
        for x, fixed in (("train_size", "steps"), ("steps", "train_size")):
            if len(sweep := _longest_sweep(paired, x, fixed)):
                yield _curves(sweep, x, fixed)
    runs = runs_of_part(results, "language")
    if len(runs) and len(sweep := _longest_sweep(runs, "train_size", "steps")):
        yield _recall_and_precision(sweep)


def _longest_sweep(runs: pd.DataFrame, x: str, fixed: str) -> pd.DataFrame:
    """The runs at the value of `fixed` with most values of `x`, of the grammars that vary there."""
    at_value = runs[runs[fixed] == runs.groupby(fixed)[x].nunique().idxmax()]
    return at_value[at_value.groupby("source")[x].transform("nunique") > 1]


def _curves(runs: pd.DataFrame, x: str, fixed: str) -> Plot:
    from shufflelab.reporting.style import footnote, legend_above, log_axis, panels

    groups = runs.groupby(["source", "estimator", x])[list(TITLES)]
    statistics = {"mean": groups.mean(), "q1": groups.quantile(0.25), "q3": groups.quantile(0.75)}
    data = pd.concat([f.add_suffix(f"_{name}") for name, f in statistics.items()], axis="columns")
    data, sources = data.reset_index(), list(runs["source"].unique())
    figure, grid = panels(2 * len(sources), len(sources), sharex=True, sharey="row")
    for column, source in enumerate(sources):
        top, bottom = grid[column], grid[len(sources) + column]
        for axes, measure in zip((top, bottom), TITLES, strict=True):
            for estimator, (colour, marker, line) in LOOKS.items():
                curve = data[(data["source"] == source) & (data["estimator"] == estimator)]
                at = curve[x].to_numpy(float)
                mean, low, high = (curve[f"{measure}_{name}"] for name in statistics)
                marker = marker if x == "train_size" or estimator.startswith("chain") else ""
                axes.plot(at, mean, color=colour, marker=marker, linestyle=line, label=estimator)
                axes.fill_between(at, low, high, color=colour, alpha=0.12, linewidth=0)
            log_axis(axes.xaxis, sorted(data[x].unique()))
            axes.set_ylabel("" if column else TITLES[measure].lower())
        top.set_title(source)
        bottom.set_xlabel(_AXES[x])
    for axes in grid:
        axes.set_ylim(bottom=0)
    legend_above(figure)
    footnote(figure, "Lines are means over the repeats, and bands run between the quartiles.")
    caption = (
        f"Means and quartiles over the repeats, with {runs[fixed].iloc[0]:,} {_AXES[fixed]}. "
        f"Dashed estimators are given the true rules. {MONTE_CARLO}"
    )
    name = "sample-size" if x == "train_size" else "chain-length"
    return Plot(name, f"Distance from the true law against the {_AXES[x]}", caption, figure, data)


def _recall_and_precision(runs: pd.DataFrame) -> Plot:
    from shufflelab.reporting.style import footnote, legend_above, log_axis, panels

    shares = runs.reindex(columns=list(_SHARES)).astype(float)
    data = shares.groupby([runs["source"], runs["train_size"]]).agg(["mean", "min", "max"])
    data = data.set_axis(["_".join(name) for name in data], axis="columns").reset_index()
    sources = list(runs["source"].unique())
    figure, grid = panels(len(sources), sharey=True)
    for axes, source in zip(grid, sources, strict=True):
        curve = data[data["source"] == source]
        at = curve["train_size"].to_numpy(float)
        for share, (colour, marker, line) in _SHARES.items():
            mean, low, high = (curve[f"{share}_{name}"] for name in ("mean", "min", "max"))
            axes.plot(at, mean, color=colour, marker=marker, linestyle=line, label=share)
            axes.fill_between(at, low, high, color=colour, alpha=0.12, linewidth=0)
        log_axis(axes.xaxis, at)
        axes.set(title=source, xlabel=_AXES["train_size"], ylim=(0, 1.04))
    grid[0].set_ylabel("share of sentences")
    legend_above(figure)
    footnote(figure, "Lines are means over the repeats, and bands run from the least to the most.")
    caption = (
        "Recall is the share of test sentences that the learned grammar parses. Precision is the "
        f"share of the new sentences of {runs['steps'].iloc[0]:,} steps that are in the language."
    )
    return Plot(
        "languages", "Recall and precision against the size of the text", caption, figure, data
    )
