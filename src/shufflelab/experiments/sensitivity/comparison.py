"""From the runs of a sensitivity study to one comparison for each reading."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from shufflelab.analysis.designs import log_ratio
from shufflelab.analysis.estimates import ALPHA
from shufflelab.analysis.holm import holm
from shufflelab.analysis.paired import summarise, with_holm
from shufflelab.analysis.pairing import pair
from shufflelab.analysis.results import Results
from shufflelab.experiments.sensitivity.readings import DRAWN, HEADINGS

LEARNERS = ("greedy", "kernel")
BETTER, UNDECIDED, WORSE, IMPOSSIBLE = "better", "undecided", "worse", "impossible"
_MEASURED = ("test_error", "majority_error", "fit_seconds", "predicts_one_class", "positive_rate")


def measured_runs(results: Results) -> pd.DataFrame:
    """The runs, with whether each gave every string the majority's label, or the minority's."""
    runs = results.runs.reindex(columns=results.runs.columns.union([*_MEASURED, "impossible"]))
    runs = runs.astype(dict.fromkeys(_MEASURED, float)).astype({"train_size": str})
    is_constant = runs["predicts_one_class"] == 1
    runs["majority"] = is_constant & (runs["test_error"] == runs["majority_error"])
    return runs.assign(minority=is_constant & ~runs["majority"])


def by_reading(results: Results) -> pd.DataFrame:
    """Each reading's choices, greedy's error less the kernel machine's, and the two verdicts.

    A verdict needs p < 0.05 after Holm's correction over the readings.
    """
    rows, times = [], []
    for reading, runs in measured_runs(results).groupby("reading", sort=False):
        possible = runs[runs["impossible"].isna()]
        own = {name: possible[possible["learner"] == name] for name in LEARNERS}
        greedy, kernel = own.values()
        pairs = pair(results, greedy, kernel, "test_error")
        ratios = pair(results, greedy, kernel, "fit_seconds", log_ratio)
        error = summarise(results, pairs, "test_error")
        times.append(summarise(results, ratios, "fit_seconds"))
        rows.append(
            {"reading": reading, **runs[["design", *HEADINGS]].iloc[0], **error._asdict()}
            | {"impossible_pairs": runs.loc[runs["learner"] == "greedy", "impossible"].count()}
            | {f"{name}_error": own[name]["test_error"].mean() for name in LEARNERS}
            | {"majority_error": greedy["majority_error"].mean()}
            | {f"{name}_majority": own[name]["majority"].sum() for name in LEARNERS}
            | {"greedy_minority": greedy["minority"].sum()}
        )
    frame = with_holm(pd.DataFrame(rows)).drop(columns=["unit", "note"])
    frame = frame.rename(columns={"missing": "failed_pairs"})
    is_possible, time = frame["pairs"] + frame["failed_pairs"] > 0, pd.DataFrame(times)
    accuracy = _verdicts(frame["mean_difference"], frame["p_holm"])
    speed = _verdicts(time["mean_difference"], holm(time["p_value"]))
    frame.insert(
        list(frame).index("pairs"), "accuracy", np.where(is_possible, accuracy, IMPOSSIBLE)
    )
    return frame.assign(
        speed=np.where(is_possible, speed, IMPOSSIBLE),
        times_faster=np.exp(-time["mean_difference"]),
        p_speed=time["p_value"],
    )


def _verdicts(differences: pd.Series, p_values: ArrayLike) -> np.ndarray:
    return np.where(np.less(p_values, ALPHA), np.where(differences < 0, BETTER, WORSE), UNDECIDED)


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
