"""From the runs of a sensitivity study to one comparison for each reading."""

import numpy as np
import pandas as pd

from shufflelab.analysis.paired import PairedSummary, holm, summarise
from shufflelab.analysis.results import Results
from shufflelab.experiments.sensitivity.readings import DRAWN, HEADINGS

LEARNERS = ("greedy", "kernel")
BETTER, UNDECIDED, WORSE, IMPOSSIBLE = "better", "undecided", "worse", "impossible"
_MEASURED = ("test_error", "majority_error", "fit_seconds", "predicts_one_class", "positive_rate")


def pairs(results: Results) -> pd.DataFrame:
    """A row for each reading, n and repeat, with both learners' measurements side by side."""
    runs = results.runs.reindex(columns=results.runs.columns.union([*_MEASURED, "impossible"]))
    runs = runs.astype(dict.fromkeys(_MEASURED, float)).astype({"train_size": str})
    is_constant = runs["predicts_one_class"] == 1
    runs["majority"] = is_constant & (runs["test_error"] == runs["majority_error"])
    runs["minority"] = is_constant & ~runs["majority"]
    greedy, kernel = (
        runs[runs["learner"] == learner].set_index(["reading", "n", "repeat"])
        for learner in LEARNERS
    )
    shared = ["design", *HEADINGS, "target_length", "positive_rate", "majority_error", "impossible"]
    own = {
        f"{learner}_{name}": part[name]
        for learner, part in zip(LEARNERS, (greedy, kernel), strict=True)
        for name in ("test_error", "majority", "minority")
    }
    differences = {
        "difference": greedy["test_error"] - kernel["test_error"],
        "log_time_ratio": np.log(greedy["fit_seconds"] / kernel["fit_seconds"]),
        "failed": (greedy["status"] != "ok") | (kernel["status"] != "ok"),
    }
    return greedy[shared].assign(**own, **differences).reset_index()


def by_reading(results: Results) -> pd.DataFrame:
    """Each reading's choices, greedy's error less the kernel machine's, and the two verdicts."""
    rows = []
    for reading, part in pairs(results).groupby("reading", sort=False):
        error, time = summarise(part["difference"]), summarise(part["log_time_ratio"])
        measured = part[part["difference"].notna()]
        rows.append(
            {"reading": reading, **part[["design", *HEADINGS]].iloc[0]}
            | {"accuracy": _verdict(error, part), **error._asdict()}
            | {"impossible_pairs": part["impossible"].count(), "failed_pairs": part["failed"].sum()}
            | {f"{name}_error": measured[f"{name}_test_error"].mean() for name in LEARNERS}
            | {"majority_error": measured["majority_error"].mean()}
            | {f"{name}_majority": measured[f"{name}_majority"].sum() for name in LEARNERS}
            | {"greedy_minority": measured["greedy_minority"].sum()}
            | {"speed": _verdict(time, part), "times_faster": np.exp(-time.mean_difference)}
        )
    frame = pd.DataFrame(rows)
    frame.insert(list(frame).index("p_value") + 1, "p_holm", holm(frame["p_value"]))
    return frame


def _verdict(summary: PairedSummary, part: pd.DataFrame) -> str:
    if part["impossible"].notna().all():
        return IMPOSSIBLE
    # An interval of no width says nothing of the spread, and failed runs may be the hard ones.
    if part["failed"].any() or not summary.high - summary.low > 1e-12:
        return UNDECIDED
    return BETTER if summary.high < 0 else WORSE if summary.low > 0 else UNDECIDED


def drawn_differences(readings: pd.DataFrame) -> pd.DataFrame:
    """The drawn readings that could be measured. They are independent of each other."""
    return readings[(readings["design"] == DRAWN) & readings["mean_difference"].notna()]


def influence(readings: pd.DataFrame) -> pd.DataFrame:
    """How much each choice moves the difference, in an additive model of the drawn readings.

    `swing` is the range of its options' fitted effects. `explained` is the share of the variance
    that the model loses without it, and `p_value` is the F-test of that loss. All are blank where
    there are too few readings to tell the choices apart.
    """
    from scipy import stats

    drawn = drawn_differences(readings)
    values = drawn["mean_difference"].to_numpy()
    dummies = {
        choice: pd.get_dummies(drawn[choice], drop_first=True).to_numpy(float)
        for choice in HEADINGS
        if drawn[choice].nunique() > 1
    }
    varied = [choice for choice in HEADINGS if readings[choice].nunique() > 1]
    frame = pd.DataFrame(np.nan, index=varied, columns=["swing", "explained", "p_value"])
    whole = np.column_stack([np.ones(len(values)), *dummies.values()])
    freedom = len(values) - whole.shape[1]
    if freedom < 1 or np.linalg.matrix_rank(whole) < whole.shape[1] or not np.ptp(values):
        return frame

    def unexplained(design: np.ndarray) -> float:
        return float(((values - design @ np.linalg.lstsq(design, values)[0]) ** 2).sum())

    effects, residual, first = np.linalg.lstsq(whole, values)[0], unexplained(whole), 1
    for choice, columns in dummies.items():
        own = slice(first, first + columns.shape[1])
        loss = max(unexplained(np.delete(whole, own, axis=1)) - residual, 0)
        ratio = loss / columns.shape[1] / max(residual / freedom, 1e-30)
        p_value = stats.f.sf(ratio, columns.shape[1], freedom)
        explained = loss / unexplained(whole[:, :1])
        frame.loc[choice] = np.ptp([0, *effects[own]]), explained, p_value
        first = own.stop
    return frame.sort_values("explained", ascending=False, kind="stable")
