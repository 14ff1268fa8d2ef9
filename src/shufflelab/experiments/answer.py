"""The few sentences that open the index. Whatever they say of results is read from them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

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
    for describe in _sensitivity, _stronger_kernel, _search, _theory, _real_labels:
        for results in studies:
            if len(results.ok) and (text := describe(results, by_study[results.name])):
                yield Paragraph(text, results.name)
    if ours := _verdicts(claims, "ours"):
        yield Paragraph(f"Of our own claims, {tally(ours)}.")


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
    return sentences(*found, _one_class(results)) if found else ""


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
    opening = "A stronger kernel machine, which counts only short subsequences,"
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
