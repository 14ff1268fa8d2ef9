"""An average over the repeats with a band around it, and the words that say which they are."""

from dataclasses import dataclass
from math import inf, nan
from typing import Self

import pandas as pd

from shufflelab.analysis.designs import estimate_of, independent_values, is_labelled
from shufflelab.analysis.results import Results
from shufflelab.analysis.sweep import averages, pooled_averages
from shufflelab.common.errors import InputError
from shufflelab.common.words import counted, sentence_case, sentences
from shufflelab.entries.figures import PlotOptions
from shufflelab.reporting.figures.selection import Selection
from shufflelab.reporting.figures.words import FigureWords

_BANDS = {
    "quartiles": "span the quartiles",
    "se": "span ± one standard error",
    "ci": "are 95% confidence intervals",
}


@dataclass(frozen=True)
class Spread:
    measure: str
    average: str
    band: str

    @classmethod
    def choose(cls, results: Results, measure: str, options: PlotOptions) -> Self:
        """What the options leave open follows the study. The median of a flag would say little."""
        usual = results.study.figures.average or "median"
        if options.band in ("ci", "se") or results.measure(measure).is_flag:
            usual = "mean"
        average = options.average or usual
        band = {"median": "quartiles", "mean": "se"}[average]
        return cls(measure, average, band if options.band == "auto" else options.band)

    def table(self, results: Results, selection: Selection) -> pd.DataFrame:
        """The statistics of `averages`, with the ends of the band as MEASURE_low and _high."""
        name, keys = self.measure, selection.keys
        runs = selection.runs.astype({name: float})
        if selection.sweep.pooled:
            data = pooled_averages(results, runs, keys, name)
        else:
            data = averages(results, runs, keys, [name])
        groups = runs.groupby(keys, sort=False, dropna=False)
        middle, error = data[f"{name}_{self.average}"], data[f"{name}_sem"]
        if self.band == "quartiles":
            low, high = data[f"{name}_q1"], data[f"{name}_q3"]
        elif self.band == "none":
            low = high = middle * nan
        elif self.band == "se":
            low, high = middle - error, middle + error
        elif self.average == "mean":
            ends = pd.DataFrame(
                [estimate_of(results, part, name).shown_interval() for _, part in groups]
            )
            low, high = (ends[end].where(ends[end].abs() < inf) for end in ends)
        elif is_labelled(results, runs):
            raise InputError("band: repeats that share strings give no interval for a median.")
        elif any(_share_draws(results, part) for _, part in groups):
            raise InputError("band: pooled runs that share data give no interval for a median.")
        else:
            ends = pd.DataFrame([_median_interval(part[name].dropna()) for _, part in groups])
            if ends[0].isna().all():
                raise InputError("band: a median's interval needs 6 repeats; use average: mean.")
            low, high = ends[0], ends[1]
        return data.assign(**{f"{name}_low": low, f"{name}_high": high})

    def sentence(self, data: pd.DataFrame, marks: str) -> str:
        """What the values of a `table` are, and what the `marks` (bands or bars) mean."""
        repeats = int(data["runs"].max())
        band = f"; {marks} {_BANDS[self.band]}" if self.band in _BANDS and marks else ""
        count = f"{'up to ' if data['runs'].nunique() > 1 else ''}{repeats:,}"
        what = f"{self.average.capitalize()}s of {count} runs{band}."
        if "data_sets" in data:
            count = counted(int(data["data_sets"].max()), "data set")
            band += " for the Hodges–Lehmann estimate" if band and self.band == "ci" else ""
            what = f"{self.average.capitalize()}s of the means on {count}{band}."
        if repeats == 1:
            what = "" if self.band == "none" else "One run."
        # A learner that never has the measure is not drawn. Failed runs have a note of their own.
        drawn = data[data[f"{self.measure}_mean"].notna()]
        undefined = int((drawn[f"{self.measure}_missing"] - drawn["missing"]).sum())
        return sentences(
            what,
            f"It is undefined in {counted(undefined, 'run')}, left out here." if undefined else "",
        )


def explanation(meanings: dict[str, str], words: FigureWords) -> str:
    """One sentence if it holds for every measure; otherwise one for each."""
    merged = {text.replace("bands", "error bars") for text in meanings.values()}
    if len(set(meanings.values())) == 1:
        return next(iter(meanings.values()))
    if len(merged) == 1:
        return merged.pop().replace("error bars", "bands and error bars")
    return " ".join(
        f"{sentence_case(words.column(measure))}: {text[0].lower()}{text[1:]}"
        for measure, text in meanings.items()
    )


def _share_draws(results: Results, runs: pd.DataFrame) -> bool:
    return len(independent_values(results, runs.assign(value=0.0))) < len(runs)


def _median_interval(values: pd.Series) -> tuple[float, float]:
    from scipy.stats import quantile_test

    if values.empty:
        return nan, nan
    low, high = quantile_test(values.to_numpy()).confidence_interval()
    return low, high
