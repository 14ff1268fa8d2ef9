"""Figures and tables for a study on MLRegTest's languages."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import averages, series_labels
from shufflelab.common.words import sentences
from shufflelab.entries.figures import PlotOptions
from shufflelab.reporting.contents import Introduction, Plot, Table
from shufflelab.reporting.tables.comparisons import paired_table

FIGURE_OPTIONS = ("learners", "colors", "order")
_TESTS = {
    "short_error": "short",
    "long_error": "long",
    "short_adversarial_error": "short adversarial",
    "long_adversarial_error": "long adversarial",
}
_SHAPE = ["alphabet_size", "width"]
_DATA = "languages from MLRegTest (van der Poel et al., 2024); the strings are drawn anew"
_SOURCE = f"Data: {_DATA}."
_FAMILIES = {
    "coSP": "The strings that contain at least one of a few patterns: a union of shuffle ideals.",
    "SP": "Strictly piecewise: the strings that contain none of a few patterns.",
    "PT": "Piecewise testable: the strings that have some patterns or lack others, which one "
    "union of shuffle ideals cannot express.",
    "SL": "Strictly local: the strings that contain none of a few runs of adjacent symbols.",
    "coSL": "The strings that contain at least one of a few runs of adjacent symbols.",
    "LT": "Locally testable: the label depends on which runs of adjacent symbols a string has.",
    "LTT": "Locally threshold testable: like LT, but runs are counted, up to a threshold.",
    "PLT": "Piecewise locally testable: the label depends on which runs occur in which order.",
    "TSL": "Strictly local on a tier, which is the string with some symbols deleted.",
    "TcoSL": "The complement of a language that is strictly local on a tier.",
    "TLT": "Locally testable on a tier.",
    "TLTT": "Locally threshold testable on a tier.",
    "TPLT": "Piecewise locally testable on a tier.",
    "SF": "Star-free: the most general family that needs no counting modulo a number.",
    "Zp": "The label depends on a count modulo a prime, which no pattern can express.",
    "Reg": "Regular languages that are in none of the other families.",
}
_NOT_STAR_FREE = ("Zp", "Reg")
# With more families, a figure for each would bury the rest.
_MAX_FAMILY_FIGURES = 3
_GLOSSARY = {
    "pattern": "Symbols that a string must contain in this order, with any gaps between them.",
    "alphabet size": "The number of different symbols in the strings.",
    "width": "The length of a language's patterns. In Zp it is the prime, and in SF and Reg 0.",
    "short, long": "Tests on strings as long as the training strings (20 to 29 symbols), and on "
    "longer ones (31 to 50).",
    "adversarial": "A test on pairs of strings that differ by one edit and have opposite labels.",
    "recovered": "The learned language equals the target, on strings of every length.",
    "exact error": "The chance of a wrong label on a string drawn as the short test's are.",
    "counterexample": "A shortest string that the learned language labels wrongly.",
    "majority": "Always the same answer. Each test is half positive, so its error is 0.5.",
}


def introduction(results: Results) -> Introduction:
    runs = results.runs
    text = (
        "MLRegTest is a benchmark of regular languages. This study trains "
        f"{', '.join(runs['learner'].unique())} on labelled strings of "
        f"{runs['language'].nunique()} of them, and measures each learner's error on four tests. "
        "The strings are drawn here after the published protocol, so the errors are not on the "
        "benchmark's own files."
    )
    if subsets := _subsets(runs):
        text += f" {subsets}"
    families = {name: _FAMILIES[name] for name in runs["family"].unique()}
    return Introduction(text, families | _GLOSSARY)


def summary(results: Results) -> pd.DataFrame:
    runs = _labelled(results)
    measures = [*_TESTS, "train_error", "fit_seconds", *_filled(runs, "recovered", "exact_error")]
    return averages(results, runs, ["family", *_SHAPE, "train_size", "learner"], measures)


def tables(results: Results) -> Iterator[Table]:
    runs = _labelled(results)
    about = "The share of test strings labelled wrongly; guessing gives 0.5."
    headings = {"alphabet_size": "alphabet size", "train_size": "training strings"}

    def errors(name: str, title: str, part: pd.DataFrame, keys: list[str]) -> Table:
        caption = sentences(about, _subsets(part), _SOURCE)
        return Table(name, title, caption, _means(results, part, keys), headings)

    if "mean_error" in runs:
        caption = sentences("The mean of four tests.", _subsets(runs), _SOURCE)
        yield Table("accuracy", "Accuracy", caption, _accuracies(runs), headings)
    yield errors("error", "Mean test error", runs, ["family"])
    title = "Mean test error by alphabet and width"
    yield errors("error-by-shape", title, runs, ["family", *_SHAPE])
    learners = runs.groupby("language")["learner"].transform("nunique")
    shared = runs[learners == runs["learner"].nunique()]
    if 0 < len(shared) < len(runs):
        title = "Mean test error on the languages that every learner was given"
        yield errors("error-shared", title, shared, ["family"])
    yield from paired_table(results, "long_error", by=["family"])
    shown = ["language", "train_size", "learner", "target", "hypothesis", "long_error"]
    shown += ["counterexample"] if "counterexample" in runs else []
    learned = runs.dropna(subset="hypothesis")[[*shown, *_filled(runs, "recovered")]]
    if len(learned):
        caption = (
            "An SP language holds the strings that contain none of the patterns. "
            "An automaton is shown by its size."
        )
        headings |= {"long_error": "error on the long test"}
        yield Table("patterns", "Learned patterns beside their targets", caption, learned, headings)


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.reporting.figures.presets import preset_plot

    options.check_learners(set(results.runs["learner"]))
    runs, sizes = results.runs, results.runs["train_size"]
    runs = runs.assign(shape=runs["alphabet_size"].astype(str) + "/" + runs["width"].astype(str))
    if sizes.nunique() > 1:
        runs = runs.assign(param_train_size=sizes)
    by_test = pd.concat(
        runs.assign(test=f"{title} test", test_error=runs[column])
        for column, title in _TESTS.items()
    ).reset_index(drop=True)
    data = ". ".join(filter(None, [_DATA, _subsets(runs).removesuffix(".")]))
    draw = partial(preset_plot, results, given=options, data=data)
    labels = {"shape": "alphabet size/width", **{test: test for test in by_test["test"].unique()}}
    errors: dict[str, Any] = {"y": "test_error", "facet": "test", "labels": labels}
    yield draw(runs=by_test, name="error", title="Error by family", x="family", **errors)
    if _filled(runs, "recovered"):
        known = runs[runs.groupby("learner")["recovered"].transform("count") > 0]
        if not options.learners or known["learner"].isin(options.learners).any():
            yield draw(
                runs=known, name="recovered", title="Targets recovered", x="family", y="recovered"
            )
    if runs["family"].nunique() > _MAX_FAMILY_FIGURES:
        return
    for family, part in by_test.groupby("family", sort=False):
        if not options.learners or part["learner"].isin(options.learners).any():
            title = f"Error on the {family} languages"
            yield draw(runs=part, name=f"error-{family}", title=title, x="shape", **errors)


def _labelled(results: Results) -> pd.DataFrame:
    """The runs, with each learner named after its swept parameters too."""
    parameters = [name for name in results.runs.columns if name.startswith("param_")]
    return results.runs.assign(learner=series_labels(results.runs, parameters))


def _filled(runs: pd.DataFrame, *columns: str) -> list[str]:
    """Those of the columns that have values. Results of earlier releases lack some."""
    return [name for name in columns if name in runs and runs[name].notna().any()]


def _subsets(runs: pd.DataFrame) -> str:
    """A warning about the learners that were not given every language."""
    total, given = runs["language"].nunique(), runs.groupby("learner")["language"].nunique()
    counts = ", ".join(f"{name} on {count}" for name, count in given[given < total].items())
    return counts and (
        f"Some learners ran on only a part of the {total} languages ({counts}), so their means "
        "cover other languages than the rest."
    )


def _accuracies(runs: pd.DataFrame) -> pd.DataFrame:
    """A row for each family, one for all that are star-free, and a column for each learner."""
    star_free = runs[~runs["family"].isin(_NOT_STAR_FREE)].assign(family="all star-free")
    keys = ["family", *(["train_size"] if runs["train_size"].nunique() > 1 else [])]
    errors = pd.concat([runs, star_free]).pivot_table("mean_error", keys, "learner", sort=False)
    return (1 - errors).map("{:.3f}".format, "ignore").rename_axis(columns=None).reset_index()


def _means(results: Results, runs: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    keys = ["learner", *(["train_size"] if runs["train_size"].nunique() > 1 else []), *keys]
    data = averages(results, runs, keys, list(_TESTS))
    columns = {"runs": data["runs"] - data["missing"]}
    for name, title in _TESTS.items():
        columns[title] = data[f"{name}_mean"].map("{:.4f}".format, "ignore")
    if _filled(runs, "recovered"):
        groups = runs.groupby(keys, sort=False, dropna=False)["recovered"]
        counts = zip(groups.sum(), groups.count(), strict=True)
        columns["recovered"] = [
            f"{hits:.0f} of {known}" if known else None for hits, known in counts
        ]
    return data[keys].assign(**columns).sort_values("learner", kind="stable")
