"""The report of a sensitivity study."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from shufflelab.analysis.estimates import ALPHA, of_repeats
from shufflelab.analysis.results import Results
from shufflelab.analysis.settling import Advice, to_settle_test
from shufflelab.analysis.verdicts import Claim, Finding, Judge, within
from shufflelab.entries.figures import PlotOptions
from shufflelab.experiments.sensitivity import tables as table
from shufflelab.experiments.sensitivity.comparison import (
    BETTER,
    IMPOSSIBLE,
    UNDECIDED,
    WORSE,
    by_reading,
    drawn_differences,
    influence,
    measured_runs,
)
from shufflelab.experiments.sensitivity.readings import HEADINGS
from shufflelab.reporting.contents import Introduction, Plot, Table
from shufflelab.reporting.tables.comparisons import paired_table

_GLOSSARY = {
    "target": "A pattern drawn at random. A string is positive if it holds the pattern's letters "
    "in order, with any gaps. The learners see only the strings and these labels.",
    "n, s": "The length of the strings, and the number of letters in the alphabet.",
    "greedy": "The paper's learner. It grows one pattern, a letter at a time.",
    "kernel machine": "A support vector machine on the number of subsequences that two strings "
    "share. C is its cost of a training error.",
    "choice": "A detail that the paper leaves open, such as the alphabet. It has a few options.",
    "reading": "One option for each choice, and so one complete version of the experiment.",
    "reference reading": "The first option of each choice. In the shipped study it is the set-up "
    "of the study paper.",
    "drawn readings": "Those that take their options at random. The others change one choice of "
    "the reference.",
    "windows, starts": "Strings cut one after another from the joined abstracts, or the first n "
    "letters of each abstract.",
    "pair": "Both learners, trained and tested on the same strings with the same target.",
    "difference": "Greedy's test error less the kernel machine's. Below zero, greedy is better.",
    "majority": "Giving every string the label that is commoner in the training set.",
    "specification curve": "Every reading's difference, sorted, above the options that it takes.",
}


def introduction(results: Results) -> Introduction:
    readings = by_reading(results)
    text = (
        "Chen (2014) reports that a greedy learner is faster and more accurate than a kernel "
        "machine on the NSF abstracts, but the details are in an appendix that we do not have. "
        "This study repeats the comparison under many ways to fill in those details, which we call "
        "readings. "
        f"{_accuracy_in_words(readings)} It is faster in {(readings['speed'] == BETTER).sum()}."
    )
    model = influence(readings).dropna()
    if len(model):
        _, explained, p_value = model.iloc[0]
        doubt = "" if p_value * len(model) < ALPHA else ", though chance could do as much"
        text += (
            f" The choice that matters most is “{HEADINGS[model.index[0]]}”. It explains "
            f"{explained:.0%} of the variance between the drawn readings{doubt}."
        )
    return Introduction(text, _GLOSSARY)


def summary(results: Results) -> pd.DataFrame:
    return by_reading(results)


def tables(results: Results) -> Iterator[Table]:
    readings, cases = by_reading(results), table.degenerate(measured_runs(results))
    yield table.headline(readings)
    yield table.choices(readings)
    yield table.one_change(readings)
    yield table.by_option(readings, _options(results, readings))
    yield table.majority(readings)
    yield table.problems(cases)
    yield cases
    yield table.every_reading(readings)
    if readings["pairs"].any():
        runs = results.runs
        possible = runs[runs["impossible"].isna()] if "impossible" in runs else runs
        yield from paired_table(replace(results, runs=possible), by=["reading"], baseline="kernel")


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.experiments.sensitivity.curve import specification_curve

    readings = by_reading(results)
    ranked = readings.sort_values("mean_difference", kind="stable", ignore_index=True)
    ranked.insert(0, "rank", ranked.index + 1)
    caption = (
        "Above, greedy's test error less the kernel machine's in each reading, with its 95% "
        "interval. Below, the options that each reading takes, with the choices that matter most "
        "at the top."
    )
    figure = specification_curve(ranked, _options(results, readings))
    alt = f"A specification curve. {_accuracy_in_words(readings)}"
    yield Plot("curve", "Specification curve", caption, figure, ranked, alt)


def claims(results: Results) -> Iterator[Claim]:
    readings = by_reading(results)
    possible = readings[readings["accuracy"] != IMPOSSIBLE]
    lengths = ", ".join(map(str, results.runs["n"].unique()))
    pooled, repeats = f"pooled over n ({lengths})", results.study.repeats
    accuracy = _in_every(
        possible["accuracy"], possible["p_value"], f"{pooled}, more accurate", repeats
    )
    average = within(
        replace(of_repeats(drawn_differences(readings)["mean_difference"]), unit="reading"),
        f"greedy's test error less the kernel machine's, {pooled}",
        "below",
    )

    def claim(what: str, where: str, evidence: Finding | Judge, see: str) -> Claim:
        statement = f"Greedy is {what} than the kernel machine {where}."
        source = "Chen, section 5, under our readings"
        return Claim(statement, source, results.name, evidence, "corrected", see)

    yield claim("more accurate", "on average over the drawn readings", average, "figures/curve")
    yield claim("more accurate", "in every reading", accuracy, "figures/curve")
    speed = _in_every(possible["speed"], possible["p_speed"], f"{pooled}, faster", repeats)
    yield claim("faster", "in every reading", speed, "tables/readings")


def _in_every(verdicts: pd.Series, p_values: pd.Series, what: str, repeats: int) -> Finding:
    if verdicts.empty:
        return Finding("not tested", "no reading is possible")
    better, worse = (verdicts == BETTER).sum(), (verdicts == WORSE).sum()
    measurement = (
        f"{what} in {better} of {len(verdicts)} readings, and the opposite in {worse}, "
        "after Holm's correction over the readings"
    )
    if worse or better == len(verdicts):
        return Finding("fails" if worse else "holds", measurement)
    # Holm's method leaves the last undecided readings a share of alpha each.
    undecided = p_values[verdicts == UNDECIDED]
    advice = to_settle_test(undecided.max(skipna=False), repeats, ALPHA / len(undecided))
    if not advice.words:
        advice = Advice("some readings have too few pairs that differ; add repeats")
    return Finding("undecided", measurement, advice=advice)


def _accuracy_in_words(readings: pd.DataFrame) -> str:
    count = readings["accuracy"].value_counts()
    text = (
        f"Of {len(readings)} readings, after Holm's correction for their number, greedy is more "
        f"accurate in {count.get(BETTER, 0)} and less accurate in {count.get(WORSE, 0)}, with "
        f"{count.get(UNDECIDED, 0)} undecided"
    )
    return f"{text} and {count[IMPOSSIBLE]} impossible." if IMPOSSIBLE in count else f"{text}."


def _options(results: Results, readings: pd.DataFrame) -> dict[str, list[str]]:
    """The options of each choice that varies, the most influential choice first."""
    options = results.record.notes.other("options")
    return {choice: options[choice] for choice in influence(readings).index}
