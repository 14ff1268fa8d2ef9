"""The few sentences that open the index. Whatever they say of results is read from them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import Judged
from shufflelab.common.words import counted, in_a_row, sentences
from shufflelab.experiments.learners.tasks_report import mean_accuracies
from shufflelab.experiments.sensitivity.comparison import (
    BETTER,
    IMPOSSIBLE,
    UNDECIDED,
    WORSE,
    by_reading,
)
from shufflelab.experiments.sensitivity.readings import REFERENCE
from shufflelab.reporting.pages.claims import tally
from shufflelab.reporting.pages.index import Paragraph

_TUNING = {
    "real-labels": "We chose the scorecard's defaults on these tasks.",
    "unseen-tasks": "No setting was chosen on these tasks.",
}
_JUDGEMENTS = {
    "holds": "confirms that",
    "fails": "contradicts the claim that",
    "undecided": "leaves open whether",
    "not tested": "does not test whether",
}
_OURS = "Our own learners"
_CAPPED = "kernel-capped"
_NGRAM_MODELS = ("ngram-logistic", "ngram-forest", "ngram-tuned")
# What each verdict on "greedy is more accurate" says of the capped kernel.
_AGAINST_GREEDY = {
    "fails": "is more accurate than greedy",
    "holds": "is less accurate than greedy",
    "undecided": "cannot be told from greedy",
}


def answer(studies: Sequence[Results], claims: Sequence[Judged]) -> Iterator[Paragraph]:
    """What the main experiment found, what qualifies that, and how our own learners do."""
    by_study: dict[str, list[Judged]] = defaultdict(list)
    for judged in claims:
        by_study[judged.claim.study].append(judged)
    for results in filter(is_main, studies):
        if text := _main(results, by_study[results.name]):
            yield Paragraph(text, results.name)
    sections = {
        "How far that result goes": (_other_text, _stronger_kernel, _sensitivity),
        "The paper's theorems": (_theory,),
        _OURS: (_search, _real_labels),
    }
    finished = [results for results in studies if len(results.ok)]
    for heading, parts in sections.items():
        for describe, results in product(parts, finished):
            if text := describe(results, by_study[results.name]):
                yield Paragraph(text, results.name, heading)
    if ours := _verdicts(claims, "ours"):
        yield Paragraph(f"Of our own claims, {tally(ours)}.", heading=_OURS)


def is_main(results: Results) -> bool:
    """Whether these are the results of the paper's own experiment."""
    return results.record.shipped_name == "paper"


def _verdicts(claims: Sequence[Judged], group: str) -> list[str]:
    return [finding.verdict for claim, finding in claims if claim.group == group]


def _main(results: Results, claims: Sequence[Judged]) -> str:
    found: list[str] = []
    for claim, finding in claims:
        subject = "It" if found else "Our reconstruction of the experiment"
        statement = claim.statement[:1].lower() + claim.statement[1:]
        found.append(f"{subject} {_JUDGEMENTS[finding.verdict]} {statement}")
    return sentences(*found, _lead(results), _one_class(results)) if found else ""


def _lead(results: Results) -> str:
    """How far apart greedy and the kernel machine are, in error and in time."""
    if len(results.failed) or not {"greedy", "kernel"} <= set(results.runs["learner"]):
        return ""
    learners = results.runs.groupby("learner")
    errors, seconds = learners["test_error"].mean(), learners["fit_seconds"].median()
    slowness = float(f"{seconds['kernel'] / seconds['greedy']:.2g}")
    return (
        f"On average greedy labels {errors['greedy']:.1%} of the test strings wrongly, and the "
        f"kernel machine {errors['kernel']:.1%}. By the medians, the kernel machine takes "
        f"{slowness:,g} times as long to fit."
    )


def _other_text(results: Results, claims: Sequence[Judged]) -> str:
    if results.record.shipped_name != "other-text" or len(results.failed):
        return ""
    on_errors = [
        finding.verdict
        for claim, finding in claims
        if claim.entry and results.measure(claim.entry.metric).counts_mistakes
    ]
    greedy = results.runs[results.runs["learner"] == "greedy"]
    by_length = greedy.groupby("n")[["test_error", "majority_error"]].mean()
    worse = by_length[by_length["test_error"] > by_length["majority_error"]]
    kernel = results.runs.loc[results.runs["learner"] == "kernel", "test_error"]
    if not on_errors or kernel.empty:
        return ""
    text = (
        f"On later abstracts and other letters, the same experiment {_JUDGEMENTS[on_errors[0]]} "
        f"greedy is more accurate: it errs on {greedy['test_error'].mean():.1%} of the strings, "
        f"and the kernel machine on {kernel.mean():.1%}."
    )
    if len(worse):
        text += (
            f" But at n = {in_a_row(map(str, worse.index))} it has no lead over giving every "
            f"string the commoner label: its mean error is {worse['test_error'].mean():.1%}, "
            f"against {worse['majority_error'].mean():.1%}."
        )
    return text


def _one_class(results: Results) -> str:
    runs = results.ok[results.ok["learner"] == "kernel"]
    if "predicts_one_class" not in runs or not (count := int(runs["predicts_one_class"].sum())):
        return ""
    return f"But in {count} of its {len(runs)} runs the kernel machine gave every string one label."


def _sensitivity(results: Results, claims: Sequence[Judged]) -> str:
    if results.study.kind != "sensitivity":
        return ""
    readings = by_reading(results)
    count = Counter(readings["accuracy"])
    constant = (readings["kernel_majority"] / readings["pairs"] >= 0.5).sum()
    impossible = f" and {count[IMPOSSIBLE]} impossible to run" if count[IMPOSSIBLE] else ""
    return sentences(
        f"The paper leaves details of the experiment open, so we tried {len(readings)} ways to "
        "fill them in. After Holm's correction for that many tests, greedy is more accurate in "
        f"{count[BETTER]} of them and less accurate in {count[WORSE]}, with {count[UNDECIDED]} "
        f"undecided{impossible}. It is faster in {(readings['speed'] == BETTER).sum()}.",
        f"In {constant} the kernel machine mostly gives every string one label."
        if constant
        else "",
        _reference_reading(readings),
    )


def _reference_reading(readings: pd.DataFrame) -> str:
    """Why this study's verdict on the main set-up may be weaker than the main study's own."""
    reference = readings[readings["design"] == REFERENCE].iloc[0]
    if reference["accuracy"] != UNDECIDED or pd.isna(reference["p_value"]):
        return ""
    return (
        "The set-up of the main experiment is among the undecided ones. It has to pass a stricter "
        f"test here, as one of {len(readings)}: its p-value is {reference['p_value']:.2g} by "
        f"itself, and {reference['p_holm']:.2g} after the correction."
    )


def _stronger_kernel(results: Results, claims: Sequence[Judged]) -> str:
    """The verdicts at each n, where a study sets greedy against the capped kernel."""
    lengths: dict[str, list[int]] = defaultdict(list)
    for claim, finding in claims:
        entry = claim.entry
        if not entry or (entry.better, entry.than, entry.each) != ("greedy", [_CAPPED], ["n"]):
            continue
        if results.measure(entry.metric).counts_mistakes and "n" in entry.at:
            lengths[finding.verdict] += map(int, entry.at["n"])
    parts = [
        f"{words} at n = {in_a_row(map(str, sorted(lengths[verdict])))}"
        for verdict, words in _AGAINST_GREEDY.items()
        if lengths[verdict]
    ]
    targets = counted(results.runs["repeat"].nunique(), "target")
    if sum(map(len, lengths.values())) > 1:
        targets += " at each length"
    opening = f"With {targets}, a stronger kernel machine, which counts only short subsequences,"
    return f"{opening} {'. It '.join(parts)}." if parts else ""


def _search(results: Results, claims: Sequence[Judged]) -> str:
    if results.record.shipped_name != "search" or "grid" not in results.runs:
        return ""
    runs = results.runs[results.runs["grid"] == "length"]
    errors = runs.groupby("learner")["test_error"].mean(skipna=False).dropna()
    if not {"search", "greedy", _CAPPED} <= set(errors.index):
        return ""
    return (
        f"Our own learner, search, labels {errors['search']:.1%} of the test strings wrongly, "
        f"on average over n = {runs['n'].min()} to {runs['n'].max()}. Greedy errs on "
        f"{errors['greedy']:.1%}, and the stronger kernel machine on {errors[_CAPPED]:.1%}."
    )


def _theory(results: Results, claims: Sequence[Judged]) -> str:
    openings = {
        "paper": "Of the paper's mathematical statements, as it gives them",
        "corrected": "Of the versions that we corrected or reconstructed",
    }
    return " ".join(
        f"{opening}, {tally(verdicts)}."
        for group, opening in openings.items()
        if results.study.kind == "theory" and (verdicts := _verdicts(claims, group))
    )


def _real_labels(results: Results, claims: Sequence[Judged]) -> str:
    if results.study.kind != "learners":
        return ""
    means = mean_accuracies(results)
    ngram_models = [entry.label for entry in results.study.learners if entry.name in _NGRAM_MODELS]
    rivals = means.filter(ngram_models)
    if "scorecard" not in means or rivals.empty:
        return ""
    return sentences(
        f"On {counted(results.runs['corpus'].nunique(), 'task')} with real labels, our scorecards "
        f"of weighted patterns have a mean accuracy of {means['scorecard']:.3f}. The best model of "
        f"adjacent symbols, {rivals.idxmax()}, has {rivals.max():.3f}.",
        _TUNING.get(results.record.shipped_name or "", ""),
    )
