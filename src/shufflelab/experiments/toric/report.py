"""Verdicts, figures and tables for a toric study."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from shufflelab.analysis.estimates import of_repeats
from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import Claim, Finding, within
from shufflelab.common.words import number
from shufflelab.entries.figures import PlotOptions
from shufflelab.experiments.toric.introduction import introduction as introduction
from shufflelab.reporting.contents import Plot, Table

_KEYS = ["part", "source", "train_size", "estimator", "steps"]
_MEASURES = (
    *("total_variation", "missing_mass", "outside_mass", "new_sentences", "new_mass"),
    *("listed_reached", "test_seen", "test_reached", "test_reached_new", "test_parsed"),
    *("irreversible_moves", "biased_sentences", "recall", "precision"),
)
_CHOICES = {"likeliest_new": "most probable", "random_new": "at random"}
_TITLES = {"total_variation": "Total variation", "missing_mass": "Missing mass"}
_ESTIMATORS = ("empirical", "ngram", "pcfg-refitted", "pcfg-learned", "chain-true", "chain-learned")
_MONTE_CARLO = "The n-gram model and the PCFGs are scored on 20,000 draws from the true law."
_AXES = {"train_size": "sentences in the text", "steps": "steps of the chain"}
_GIVEN_RULES = "pcfg-refitted and chain-true are given the true rules."
_SLIDES = "Catoni and Mainguy's slides, Proposition"
_GIVEN = "given the independence assumption and the true posterior"
# Where the comparisons are made.
_SIZE, _STEPS = 2000, 100
_NAMED, _RANDOM = ("plain", "ambiguous"), ("random",)
_WHERE = {_NAMED: "on the plain and ambiguous grammars", _RANDOM: "on random grammars"}


def summary(results: Results) -> pd.DataFrame:
    runs = results.ok
    groups = runs.groupby([key for key in _KEYS if key in runs], dropna=False, sort=False)
    means = groups[[name for name in _MEASURES if name in runs]].mean().add_suffix("_mean")
    return groups.size().to_frame("runs").join(means).reset_index()


def claims(results: Results) -> Iterator[Claim]:
    """The slides' proposition, and our comparisons of the toric estimate with others."""
    runs = results.runs
    exact = runs[runs["part"] == "exact"]
    if (exact["status"] == "ok").any():
        for statement, failed, tried in (
            ("The toric chain is reversible", "irreversible_moves", "moves"),
            ("The toric estimate is unbiased", "biased_sentences", "sentences"),
        ):
            finding = _exactly(exact, failed, tried)
            yield Claim(
                f"{statement}, {_GIVEN}.", _SLIDES, results.name, finding, "paper", "tables/exact"
            )
    if "total_variation" not in runs:
        return
    known = runs[(runs["part"] == "known") & (runs["train_size"] == _SIZE)]
    known = known[known["steps"].fillna(_STEPS) == _STEPS]
    distance = known.pivot(
        index=["source", "repeat"], columns="estimator", values="total_variation"
    )
    for chain, rival, sources, words in (
        ("chain-true", "empirical", _NAMED, "the true grammar beats the empirical measure"),
        ("chain-learned", "empirical", _NAMED, "a learned grammar beats the empirical measure"),
        ("chain-learned", "empirical", _RANDOM, "a learned grammar beats the empirical measure"),
        ("chain-learned", "ngram", _RANDOM, "a learned grammar beats an n-gram model"),
        ("chain-learned", "pcfg-learned", _RANDOM, "a learned grammar beats that grammar's PCFG"),
    ):
        paired = distance[distance.index.isin(sources, level="source")]
        if len(paired) and chain in paired:
            what = f"{rival}'s total variation minus {chain}'s, {_SIZE:,} sentences"
            if len(ran := paired.index.unique("source")) > 1:
                what += f", pooled over source ({', '.join(ran)})"
            gaps = of_repeats(paired[rival] - paired[chain])
            evidence = within(replace(gaps, repeats=len(paired.index.unique("repeat"))), what)
            statement = f"The toric estimate with {words}, {_WHERE[sources]}."
            yield Claim(statement, "ours", results.name, evidence, see="tables/total-variation")


def _exactly(exact: pd.DataFrame, failed: str, tried: str) -> Finding:
    """The cases are enumerated and not drawn, so there is no interval.

    The claim holds only if the same check catches the control, which has a wrong posterior.
    """
    is_control = exact["source"] == "control"
    failures, caught = (int(exact.loc[rows, failed].sum()) for rows in (~is_control, is_control))
    count, missing = int(exact.loc[~is_control, tried].sum()), (exact["status"] != "ok").sum()
    measurement = (
        f"{failures:,} of {count:,} {tried} fail in exact arithmetic; "
        f"with a wrong posterior, {caught:,} fail"
    )
    if missing:
        measurement += f"; {missing} of {len(exact)} cases are missing"
    is_shown = caught and count and not missing
    return Finding("fails" if failures else "holds" if is_shown else "undecided", measurement)


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.reporting.figures.presets import preset_plot

    def draw(runs: pd.DataFrame, x: str, fixed: str, name: str, title: str, **more: Any) -> Plot:
        labels = _AXES | {source: source for source in runs["source"].unique()}
        data = f"sentences drawn from known grammars, with {runs[fixed].iloc[0]:,} {_AXES[fixed]}"
        runs = runs.drop(columns=fixed).astype({x: int}).rename(columns={"estimator": "learner"})
        more |= {"x": x, "facet": "source", "labels": labels, "log_x": True, "band": "quartiles"}
        return preset_plot(results, runs, options, name, title, data, average="mean", **more)

    if len(runs := _runs_of_part(results, "known")):
        paired = _with_baselines(runs)
        for x, fixed, name in (
            ("train_size", "steps", "sample-size"),
            ("steps", "train_size", "chain-length"),
        ):
            if len(sweep := _longest_sweep(paired, x, fixed)):
                title = f"Distance from the true law against the {_AXES[x]}"
                order = [each for each in _ESTIMATORS if each in set(sweep["estimator"])]
                note = f"{_GIVEN_RULES} {_MONTE_CARLO}"
                yield draw(sweep, x, fixed, name, title, y=list(_TITLES), order=order, note=note)
    runs = _runs_of_part(results, "language")
    if len(runs) and len(sweep := _longest_sweep(runs, "train_size", "steps")):
        title = "Recall and precision against the size of the text"
        shares = [y for y in ("recall", "precision") if y in sweep and sweep[y].notna().any()]
        note = (
            "Recall is the share of test sentences that the learned grammar parses. Precision is "
            "the share of the chain's new sentences that are in the language."
        )
        yield draw(sweep, "train_size", "steps", "languages", title, y=shares, note=note)


def _longest_sweep(runs: pd.DataFrame, x: str, fixed: str) -> pd.DataFrame:
    """The runs at the value of `fixed` with most values of `x`, of the grammars that vary there."""
    at_value = runs[runs[fixed] == runs.groupby(fixed)[x].nunique().idxmax()]
    return at_value[at_value.groupby("source")[x].transform("nunique") > 1]


def tables(results: Results) -> Iterator[Table]:
    parts = {
        "known": _known_tables,
        "language": _language_tables,
        "slides": _slides_tables,
        "text": _text_tables,
        "exact": _exact_tables,
    }
    for part, make in parts.items():
        if len(runs := _runs_of_part(results, part)):
            yield from make(runs)


def _known_tables(runs: pd.DataFrame) -> Iterator[Table]:
    paired = _with_baselines(runs)
    for measure, title in _TITLES.items():
        means = paired.pivot_table(measure, ["source", "train_size", "steps"], "estimator")
        frame = means[[name for name in _ESTIMATORS if name in means]].map("{:.3f}".format)
        frame = frame.reindex(runs["source"].unique(), level="source").replace("nan", "")
        yield Table(
            measure.replace("_", "-"),
            f"{title} on known grammars",
            f"Means over the repeats. Steps matter to the chains alone. {_MONTE_CARLO}",
            frame.reset_index().rename(columns={"source": "grammar", "train_size": "sentences"}),
        )


def _language_tables(runs: pd.DataFrame) -> Iterator[Table]:
    keys = ["source", "train_size", "steps"]
    groups = runs.reindex(columns=[*keys, "recall", "precision"]).groupby(keys)
    frame = groups.agg(
        recall=("recall", "mean"),
        least_recall=("recall", "min"),
        precision=("precision", "mean"),
        least_precision=("precision", "min"),
    )
    frame = frame.astype(float).map("{:.3f}".format).replace("nan", "").reset_index()
    caption = (
        "Means over the repeats, and the least of any repeat. Precision leaves out the repeats in "
        "which the chain made no new sentence."
    )
    yield Table(
        "languages",
        "Recall and precision of the learner",
        caption,
        frame.rename(columns={"source": "language", "train_size": "sentences"}),
        headings={"least_recall": "least recall", "least_precision": "least precision"},
    )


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


def _runs_of_part(results: Results, part: str) -> pd.DataFrame:
    """Its runs that are ok. Known grammars keep the others too, which have no measures."""
    runs = results.runs[results.runs["part"] == part]
    is_ok = runs["status"] == "ok"
    if part != "known" or not is_ok.any():
        runs = runs[is_ok]
    return runs.astype({name: "Int64" for name in ("train_size", "steps") if name in runs})


def _with_baselines(runs: pd.DataFrame) -> pd.DataFrame:
    """Runs on known grammars, with the baselines' repeated for each length of chain."""
    chains, baselines = runs[runs["steps"].notna()], runs[runs["steps"].isna()]
    lengths = chains[["source", "train_size", "steps"]].drop_duplicates()
    return pd.concat([chains, baselines.drop(columns="steps").merge(lengths)], ignore_index=True)
