"""The tables of a sensitivity study."""

import pandas as pd

from shufflelab.analysis.estimates import ALPHA
from shufflelab.common.words import number
from shufflelab.experiments.sensitivity.comparison import (
    BETTER,
    IMPOSSIBLE,
    LEARNERS,
    UNDECIDED,
    WORSE,
    drawn_differences,
    influence,
)
from shufflelab.experiments.sensitivity.readings import DRAWN, HEADINGS, REFERENCE, VARIED
from shufflelab.reporting.contents import Table

_RARE_SHARE = 0.01
_NAMES = {"greedy": "greedy", "kernel": "the kernel machine"}
_CORRECTED = "The verdict is after Holm's correction over all readings, and the interval before it."
_DIFFERENCE = "The difference is greedy's test error less the kernel machine's"


def headline(readings: pd.DataFrame) -> Table:
    """How many readings lead to each conclusion."""
    accuracy, speed, measured = readings["accuracy"], readings["speed"], readings["pairs"] > 0
    uncorrected = readings["mean_difference"].where(readings["p_value"] < ALPHA)
    findings = {
        "greedy is more accurate": accuracy == BETTER,
        "greedy is less accurate": accuracy == WORSE,
        "accuracy is undecided": accuracy == UNDECIDED,
        "impossible at every n": accuracy == IMPOSSIBLE,
        "without the correction, greedy is more accurate": uncorrected < 0,
        "without the correction, greedy is less accurate": uncorrected > 0,
        "greedy has the lower mean error": readings["mean_difference"] < 0,
        "greedy is faster": speed == BETTER,
        "greedy is slower": speed == WORSE,
    }
    for learner, name in _NAMES.items():
        share = readings[f"{learner}_majority"] / readings["pairs"]
        findings[f"{name} predicts the majority in every run"] = measured & (share == 1)
        findings[f"{name} predicts the majority in half of the runs or more"] = share >= 0.5
    is_drawn = readings["design"] == DRAWN
    rows = [
        (finding, holds.sum(), len(readings), f"{holds.mean():.0%}", holds[is_drawn].sum())
        for finding, holds in findings.items()
    ]
    frame = pd.DataFrame(rows, columns=["finding", "readings", "of", "share", "drawn_readings"])
    caption = (
        "A learner is more accurate, or faster, in a reading if the paired differences, pooled "
        "over n, give p < 0.05 after Holm's correction over the readings. The unit is a pair. The "
        "first four rows add up to all."
    )
    headings = {"drawn_readings": f"among the {is_drawn.sum()} drawn"}
    return Table("headline", "What the readings conclude", caption, frame, headings=headings)


def choices(readings: pd.DataFrame) -> Table:
    """The choices, the most influential first."""
    model = influence(readings)
    reference = readings[readings["design"] == REFERENCE].iloc[0]
    varied = readings[readings["design"] == VARIED]
    rows = []
    for choice, (swing, explained, p_value) in zip(model.index, model.to_numpy(), strict=True):
        moved = varied.loc[varied[choice] != reference[choice], "mean_difference"]
        alone = (moved - reference["mean_difference"]).abs().max()
        share = f"{explained:.0%}" if pd.notna(explained) else None
        rows.append((HEADINGS[choice], share, swing, p_value, alone))
    frame = pd.DataFrame(rows, columns=["choice", "explained", "swing", "p_value", "alone"])
    caption = (
        f"{_DIFFERENCE}. The first three figures come from an additive model of it over the drawn "
        "readings: the share of its variance that only this choice explains, the gap between the "
        "choice's extreme options, and an F-test. The last is the largest shift when only this "
        "choice is changed in the reference reading."
    )
    headings = {"explained": "variance explained", "p_value": "p", "alone": "shift when alone"}
    return Table("choices", "Which choice matters most", caption, frame, headings=headings)


def by_option(readings: pd.DataFrame, options: dict[str, list[str]]) -> Table:
    """The verdicts of the drawn readings that take each option."""
    drawn, rows = drawn_differences(readings), []
    for choice, labels in options.items():
        for label in labels:
            part = drawn[drawn[choice] == label]
            counts = [(part["accuracy"] == each).sum() for each in (BETTER, UNDECIDED, WORSE)]
            rows.append(
                (HEADINGS[choice], label, len(part), part["mean_difference"].mean(), *counts)
            )
    names = ["choice", "option", "readings", "mean_difference", BETTER, UNDECIDED, WORSE]
    headings = {
        "mean_difference": "mean difference",
        BETTER: "greedy better",
        WORSE: "greedy worse",
    }
    frame = pd.DataFrame(rows, columns=names)
    return Table("options", "The drawn readings, by option", f"{_DIFFERENCE}.", frame, headings)


def one_change(readings: pd.DataFrame) -> Table:
    """The reference reading and each single change to it."""
    shown = readings[readings["design"] != DRAWN]
    frame = _results(shown)
    caption = f"Mean test errors, pooled over n. {_DIFFERENCE}, with its 95% interval. {_CORRECTED}"
    return Table(
        "one-change",
        "One change at a time",
        caption,
        frame,
        _RESULT_HEADINGS,
        values=_differences(shown),
    )


def every_reading(readings: pd.DataFrame) -> Table:
    """Each reading's result and choices, in the order of the specification curve."""
    ranked = readings.sort_values("mean_difference", kind="stable")
    frame = _results(ranked).join(ranked[["pairs", "p_holm", *HEADINGS]])
    caption = (
        f"In the order of the specification curve. {_DIFFERENCE}, with its 95% interval. The "
        "p-values are those of the same test, with Holm's correction over the readings."
    )
    headings = _RESULT_HEADINGS | HEADINGS | {"p_holm": "corrected p"}
    return Table("readings", "Every reading", caption, frame, headings, values=_differences(ranked))


_RESULT_HEADINGS = {
    "greedy_error": "greedy",
    "kernel_error": "kernel machine",
    "majority_error": "majority",
    "accuracy": "greedy is",
    "times_faster": "times faster",
}


def _differences(readings: pd.DataFrame) -> dict[tuple[int, int], str]:
    """The cells of the column `difference` in `_results`, without their intervals."""
    across = list(_results(readings)).index("difference")
    rows = enumerate(readings.itertuples())
    return {(at, across): f"{row.mean_difference:z.3f}" for at, row in rows if pd.notna(row.low)}


def _results(readings: pd.DataFrame) -> pd.DataFrame:
    def interval(row: pd.Series) -> str:
        ends = f" [{row['low']:z.3f}, {row['high']:z.3f}]" if pd.notna(row["low"]) else ""
        return f"{row['mean_difference']:z.3f}{ends}" if row["pairs"] else ""

    errors = readings[["greedy_error", "kernel_error", "majority_error"]]
    return readings[["reading"]].assign(
        **errors.map("{:.3f}".format, na_action="ignore"),
        difference=readings.apply(interval, axis="columns"),
        accuracy=readings["accuracy"],
        times_faster=readings["times_faster"].map(number, na_action="ignore"),
    )


def majority(readings: pd.DataFrame) -> Table:
    """The readings in which a learner mostly gives one answer, whatever the string."""
    reference, rows = readings[readings["design"] == REFERENCE].iloc[0], []
    kinds = [(learner, "majority") for learner in LEARNERS] + [("greedy", "minority")]
    for learner, answer in kinds:
        counts = readings[f"{learner}_{answer}"]
        shares = (counts / readings["pairs"]).sort_values(ascending=False, kind="stable")
        for index in shares.index[shares >= 0.5]:
            row = readings.loc[index]
            runs = counts[index], row["pairs"]
            rows.append((learner, answer, row["reading"], *runs, _changes(row, reference)))
    frame = pd.DataFrame(rows, columns=["learner", "predicts", "reading", "runs", "of", "changes"])
    caption = (
        "Readings in which a learner gives every test string the same label in half of the runs or "
        "more. The majority is the commoner class of the training set."
    )
    headings = {"changes": "changes from the reference"}
    return Table("majority", "Learners that predict one class", caption, frame, headings)


def degenerate(runs: pd.DataFrame) -> Table:
    """Where a reading cannot be run, or leaves little to learn."""
    pairs = runs[runs["learner"] == "greedy"]
    reference = pairs[pairs["design"] == REFERENCE].iloc[0]
    is_rare = (pairs["positive_rate"] - 0.5).abs() > 0.5 - _RARE_SHARE
    is_single = (pairs["target_length"] == 1) & pairs["impossible"].isna()
    flagged = pd.concat(
        [
            pairs[pairs["impossible"] == reason].assign(problem=f"impossible: {reason}")
            for reason in pairs["impossible"].dropna().unique()
        ]
        + [pairs[is_rare].assign(problem="one class has under 1% of the training strings")]
        + [pairs[is_single].assign(problem="the target is a single letter")]
    )
    sizes = pairs["reading"].value_counts()
    rows = [
        (
            problem,
            reading,
            ", ".join(map(str, part["n"].unique())),
            len(part),
            sizes[str(reading)],
            _changes(part.iloc[0], reference),
        )
        for (problem, reading), part in flagged.groupby(["problem", "reading"], sort=False)
    ]
    frame = pd.DataFrame(rows, columns=["problem", "reading", "n", "pairs", "of", "changes"])
    caption = (
        "An impossible pair has no data, so its reading is judged on the others. The remaining "
        "pairs listed here are easy or lopsided, and count like any other."
    )
    headings = {"n": "at n", "changes": "changes from the reference"}
    return Table("degenerate", "Impossible and degenerate cases", caption, frame, headings)


def problems(cases: Table) -> Table:
    """The table of `degenerate` in brief."""
    groups = cases.frame.groupby("problem", sort=False)
    frame = groups.agg(readings=("reading", "size"), pairs=("pairs", "sum")).reset_index()
    caption = "A pair is both learners on one target. Impossible pairs have no result."
    return Table("problems", "Impossible and degenerate cases, counted", caption, frame)


def _changes(reading: pd.Series, reference: pd.Series) -> str:
    changed = (choice for choice in HEADINGS if reading[choice] != reference[choice])
    return "; ".join(f"{HEADINGS[choice]}: {reading[choice]}" for choice in changed) or "none"
