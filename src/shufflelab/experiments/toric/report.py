"""Figures and tables for a toric study."""

from collections.abc import Iterator

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.common.numbers import number
from shufflelab.reporting.contents import Plot, Table
from shufflelab.reporting.options import PlotOptions

_KEYS = ["part", "source", "train_size", "estimator", "steps"]
_MEASURES = (
    *("total_variation", "missing_mass", "outside_mass", "new_sentences", "new_mass"),
    *("listed_reached", "test_seen", "test_reached", "test_reached_new", "test_parsed"),
    *("irreversible_moves", "biased_sentences"),
)
_TITLES = {"total_variation": "Total variation", "missing_mass": "Missing mass"}
_AXES = {"train_size": "sentences in the text", "steps": "steps of the chain"}
_LOOKS = {
    "empirical": ("#777777", "o", "-"),
    "ngram": ("#E69F00", "D", "-"),
    "pcfg-refitted": ("#009E73", "^", "--"),
    "pcfg-learned": ("#009E73", "v", "-"),
    "chain-true": ("#0072B2", "P", "--"),
    "chain-learned": ("#0072B2", "s", "-"),
}
_CHOICES = {"likeliest_new": "most probable", "random_new": "at random"}
_MONTE_CARLO = "The n-gram model and the PCFGs are scored on 20,000 draws from the true law."


def summary(results: Results) -> pd.DataFrame:
    runs = results.ok
    groups = runs.groupby([key for key in _KEYS if key in runs], dropna=False, sort=False)
    means = groups[[name for name in _MEASURES if name in runs]].mean().add_suffix("_mean")
    return groups.size().to_frame("runs").join(means).reset_index()


def tables(results: Results) -> Iterator[Table]:
    parts = {"known": _known_tables, "slides": _slides_tables, "text": _text_tables}
    for part, make in (parts | {"exact": _exact_tables}).items():
        if len(runs := _part(results, part)):
            yield from make(runs)


def _part(results: Results, part: str) -> pd.DataFrame:
    """Its runs that are ok. Known grammars keep the others too, which have no measures."""
    runs = results.runs[results.runs["part"] == part]
    is_ok = runs["status"] == "ok"
    if part != "known" or not is_ok.any():
        runs = runs[is_ok]
    return runs.astype({name: "Int64" for name in _AXES if name in runs})


def _known_tables(runs: pd.DataFrame) -> Iterator[Table]:
    paired = _with_baselines(runs)
    for measure, title in _TITLES.items():
        means = paired.pivot_table(measure, ["source", "train_size", "steps"], "estimator")
        frame = means[[name for name in _LOOKS if name in means]].map("{:.3f}".format)
        frame = frame.reindex(runs["source"].unique(), level="source").replace("nan", "")
        yield Table(
            measure.replace("_", "-"),
            f"{title} on known grammars",
            f"Means over the repeats. Steps matter to the chains alone. {_MONTE_CARLO}",
            frame.reset_index().rename(columns={"source": "grammar", "train_size": "sentences"}),
        )


def _with_baselines(runs: pd.DataFrame) -> pd.DataFrame:
    """Runs on known grammars, with the baselines' repeated for each length of chain."""
    chains, baselines = runs[runs["steps"].notna()], runs[runs["steps"].isna()]
    lengths = chains[["source", "train_size", "steps"]].drop_duplicates()
    return pd.concat([chains, baselines.drop(columns="steps").merge(lengths)], ignore_index=True)


def _slides_tables(runs: pd.DataFrame) -> Iterator[Table]:
    names = {
        "pieces": "pieces",
        "new_sentences": "new sentences",
        "listed_parsed": "listed, parsed",
        "listed_reached": "listed, reached",
        "acyclic_share": "acyclic draws",
    }
    frame = runs.groupby(["estimator", "steps"], sort=False)[list(names)].agg(_range)
    caption = "Least and most over the repeats. Listed: 79 of the new sentences in the slides."
    frame = frame.rename(columns=names).reset_index()
    yield Table("slides", "The chain from the slides' 15 sentences", caption, frame)
    for written in runs["grammar"].dropna()[:1]:
        rows = [line.split(" ", 1) for line in written.splitlines()]
        frame = pd.DataFrame(rows, columns=["weight", "piece"])
        yield Table("learned", "The grammar learned from them", "By a learner of ours.", frame)


def _range(values: pd.Series) -> str:
    return "–".join(dict.fromkeys(number(float(end)) for end in (values.min(), values.max())))


def _text_tables(runs: pd.DataFrame) -> Iterator[Table]:
    keys = {"source": "text", "train_size": "sentences", "steps": "steps"}
    runs = runs.drop(columns="sentences", errors="ignore").rename(columns=keys)
    shares = {
        "test_seen": "in the text, %",
        "test_reached": "reached, %",
        "test_reached_new": "reached and new, %",
        "test_parsed": "parsed, %",
    }
    shown = runs.assign(**{shares[c]: 100 * runs[c] / runs["test_size"] for c in shares}).rename(
        columns={"test_size": "held out", "new_sentences": "new sentences"}
    )
    columns = ["new sentences", "held out", *shares.values()]
    frame = shown.groupby(list(keys.values()), sort=False)[columns].mean().reset_index()
    caption = (
        "Means over the repeats. The shares are of the held-out sentences: those in the training "
        "text, those that the chain visits, and those that the learned grammar parses, which no "
        "chain can exceed."
    )
    yield Table("text", "Held-out sentences of real text", caption, frame)
    first = runs[runs["repeat"] == 0].sort_values(["sentences", "steps"])
    rows = [
        (run["text"], choice, sentence)
        for run in first.drop_duplicates("text", keep="last").to_dict("records")
        for column, choice in _CHOICES.items()
        if pd.notna(run[column])
        for sentence in run[column].splitlines()
    ]
    if rows:
        frame = pd.DataFrame(rows, columns=["text", "chosen", "sentence"])
        caption = "From the first repeat of the largest text and the longest chain."
        yield Table("examples", "New sentences from real text", caption, frame)


def _exact_tables(runs: pd.DataFrame) -> Iterator[Table]:
    names = {
        "source": "case",
        "train_size": "n",
        "max_words": "most words",
        "texts": "texts",
        "moves": "moves",
        "irreversible_moves": "irreversible",
        "sentences": "sentences",
        "biased_sentences": "biased",
        "largest_bias": "largest bias",
    }
    caption = (
        "Every text of n sentences up to that many words, in rational arithmetic. The control "
        "parses with a wrong posterior, and should fail."
    )
    frame = runs[list(names)].rename(columns=names)
    yield Table("exact", "Exact checks of the chain", caption, frame)


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    runs = _part(results, "known")
    if len(runs):
        paired = _with_baselines(runs)
        for x, fixed in (("train_size", "steps"), ("steps", "train_size")):
            if len(sweep := _longest_sweep(paired, x, fixed)):
                yield _curves(sweep, x, fixed)


def _longest_sweep(runs: pd.DataFrame, x: str, fixed: str) -> pd.DataFrame:
    """The runs at the value of `fixed` with most values of `x`, of the grammars that vary there."""
    at_value = runs[runs[fixed] == runs.groupby(fixed)[x].nunique().idxmax()]
    return at_value[at_value.groupby("source")[x].transform("nunique") > 1]


def _curves(runs: pd.DataFrame, x: str, fixed: str) -> Plot:
    from shufflelab.reporting.style import legend_above, log_axis, panels

    groups = runs.groupby(["source", "estimator", x])[list(_TITLES)]
    statistics = {"mean": groups.mean(), "q1": groups.quantile(0.25), "q3": groups.quantile(0.75)}
    data = pd.concat([f.add_suffix(f"_{name}") for name, f in statistics.items()], axis="columns")
    data, sources = data.reset_index(), list(runs["source"].unique())
    figure, grid = panels(2 * len(sources), len(sources), sharex=True, sharey="row")
    for column, source in enumerate(sources):
        top, bottom = grid[column], grid[len(sources) + column]
        for axes, measure in zip((top, bottom), _TITLES, strict=True):
            for estimator, (colour, marker, line) in _LOOKS.items():
                curve = data[(data["source"] == source) & (data["estimator"] == estimator)]
                at = curve[x].to_numpy(float)
                mean, low, high = (curve[f"{measure}_{name}"] for name in statistics)
                marker = marker if x == "train_size" or estimator.startswith("chain") else ""
                axes.plot(at, mean, color=colour, marker=marker, linestyle=line, label=estimator)
                axes.fill_between(at, low, high, color=colour, alpha=0.12, linewidth=0)
            log_axis(axes.xaxis, sorted(data[x].unique()))
            axes.set_ylabel("" if column else _TITLES[measure].lower())
        top.set_title(source)
        bottom.set_xlabel(_AXES[x])
    for axes in grid:
        axes.set_ylim(bottom=0)
    legend_above(figure)
    caption = (
        f"Means and quartiles over the repeats, with {runs[fixed].iloc[0]:,} {_AXES[fixed]}. "
        f"Dashed estimators are given the true rules. {_MONTE_CARLO}"
    )
    name = "sample-size" if x == "train_size" else "chain-length"
    return Plot(name, f"Distance from the true law against the {_AXES[x]}", caption, figure, data)
