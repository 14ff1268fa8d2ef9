"""The report of a toric study: its tables, and the other parts from their modules."""

from collections.abc import Iterator

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.common.words import number
from shufflelab.experiments.toric.claims import claims
from shufflelab.experiments.toric.figures import ESTIMATORS, MONTE_CARLO, TITLES, figures
from shufflelab.experiments.toric.introduction import introduction
from shufflelab.experiments.toric.selection import runs_of_part, with_baselines
from shufflelab.reporting.contents import Table

__all__ = ["claims", "figures", "introduction", "summary", "tables"]

_KEYS = ["part", "source", "train_size", "estimator", "steps"]
_MEASURES = (
    *("total_variation", "missing_mass", "outside_mass", "new_sentences", "new_mass"),
    *("listed_reached", "test_seen", "test_reached", "test_reached_new", "test_parsed"),
    *("irreversible_moves", "biased_sentences", "recall", "precision"),
)
_CHOICES = {"likeliest_new": "most probable", "random_new": "at random"}


def summary(results: Results) -> pd.DataFrame:
    runs = results.ok
    groups = runs.groupby([key for key in _KEYS if key in runs], dropna=False, sort=False)
    means = groups[[name for name in _MEASURES if name in runs]].mean().add_suffix("_mean")
    return groups.size().to_frame("runs").join(means).reset_index()


def tables(results: Results) -> Iterator[Table]:
    parts = {
        "known": _known_tables,
        "language": _language_tables,
        "slides": _slides_tables,
        "text": _text_tables,
        "exact": _exact_tables,
    }
    for part, make in parts.items():
        if len(runs := runs_of_part(results, part)):
            yield from make(runs)


def _known_tables(runs: pd.DataFrame) -> Iterator[Table]:
    paired = with_baselines(runs)
    for measure, title in TITLES.items():
        means = paired.pivot_table(measure, ["source", "train_size", "steps"], "estimator")
        frame = means[[name for name in ESTIMATORS if name in means]].map("{:.3f}".format)
        frame = frame.reindex(runs["source"].unique(), level="source").replace("nan", "")
        yield Table(
            measure.replace("_", "-"),
            f"{title} on known grammars",
            f"Means over the repeats. Steps matter to the chains alone. {MONTE_CARLO}",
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
