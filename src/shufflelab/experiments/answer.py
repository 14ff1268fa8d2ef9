"""The few sentences that open the index. Whatever they say of results is read from them."""

from collections.abc import Iterator, Sequence

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import GROUPS
from shufflelab.common.words import counted, in_a_row, sentences
from shufflelab.experiments.learners.tasks_report import mean_accuracies
from shufflelab.experiments.sensitivity.comparison import by_reading
from shufflelab.experiments.sensitivity.tables import headline
from shufflelab.reporting.index_page import Paragraph
from shufflelab.reporting.page_claims import tally

MAIN_STUDY = "paper"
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
# What each verdict on "greedy is more accurate" says of the capped kernel.
_AGAINST_GREEDY = {
    "fails": "is more accurate than greedy",
    "holds": "is less accurate than greedy",
    "undecided": "cannot be told from greedy",
}


def answer(studies: Sequence[Results], claims: pd.DataFrame) -> Iterator[Paragraph]:
    """What the main experiment found, what qualifies that, and how our own learners do."""
    finished = [results for results in studies if len(results.ok)]
    main = claims[claims["study"] == MAIN_STUDY]
    found = [
        f"{'It' if place else 'Our reconstruction of the experiment'} {_JUDGEMENTS[verdict]} "
        f"{claim[:1].lower()}{claim[1:]}"
        for place, (claim, verdict) in enumerate(zip(main["claim"], main["verdict"], strict=True))
    ]
    if found:
        constant = [_one_class(results) for results in finished if results.name == MAIN_STUDY]
        yield Paragraph(sentences(*found, *constant), MAIN_STUDY)
    for describe in _sensitivity, _stronger_kernel, _search, _theory, _real_labels:
        for results in finished:
            if text := describe(results, claims[claims["study"] == results.name]):
                yield Paragraph(text, results.name)
    if len(ours := claims.loc[claims["group"] == GROUPS["ours"], "verdict"]):
        yield Paragraph(f"Of our own claims, {tally(ours)}.")


def _one_class(results: Results) -> str:
    runs = results.ok[results.ok["learner"] == "kernel"]
    if "predicts_one_class" not in runs or not (count := int(runs["predicts_one_class"].sum())):
        return ""
    return f"But in {count} of its {len(runs)} runs the kernel machine gave every string one label."


def _sensitivity(results: Results, claims: pd.DataFrame) -> str:
    if results.study["kind"] != "sensitivity":
        return ""
    findings = headline(by_reading(results)).frame
    count = findings.set_index("finding")["readings"]
    impossible = count["impossible at every n"]
    constant = count["the kernel machine predicts the majority in half of the runs or more"]
    return sentences(
        "The paper leaves details of the experiment open, so we tried "
        f"{findings['of'].iloc[0]} ways to fill them in. After Holm's correction for that many "
        "tests, greedy is more accurate in "
        f"{count['greedy is more accurate']} of them and less accurate in "
        f"{count['greedy is less accurate']}, with {count['accuracy is undecided']} undecided"
        f"{f' and {impossible} impossible to run' if impossible else ''}. "
        f"It is faster in {count['greedy is faster']}.",
        f"In {constant} the kernel machine mostly gives every string one label."
        if constant
        else "",
    )


def _stronger_kernel(results: Results, claims: pd.DataFrame) -> str:
    """The verdicts at each n, where a study sets greedy against the capped kernel."""
    verdicts = dict(zip(claims["claim"], claims["verdict"], strict=True))
    for claim in results.study.get("claims", ()):
        if (claim.get("better"), claim.get("than")) != ("greedy", [_CAPPED]):
            continue
        lengths = list(map(str, sorted(results.runs["n"].unique())))
        at = {n: verdicts.get(claim["text"].replace("{n}", n)) for n in lengths}
        parts = [
            f"{words} at n = {in_a_row(where)}"
            for verdict, words in _AGAINST_GREEDY.items()
            if (where := [n for n in lengths if at[n] == verdict])
        ]
        is_on_accuracy = claim["metric"] in ("test_error", "test_accuracy")
        if parts and claim.get("each") == ["n"] and is_on_accuracy:
            opening = "A stronger kernel machine, which counts only short subsequences,"
            return f"{opening} {'. It '.join(parts)}."
    return ""


def _search(results: Results, claims: pd.DataFrame) -> str:
    if results.name != "search":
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


def _theory(results: Results, claims: pd.DataFrame) -> str:
    openings = {
        GROUPS["paper"]: "Of the paper's mathematical statements, as it gives them",
        GROUPS["corrected"]: "Of the versions that we corrected or reconstructed",
    }
    return " ".join(
        f"{opening}, {tally(verdicts)}."
        for group, opening in openings.items()
        if results.study["kind"] == "theory"
        and len(verdicts := claims.loc[claims["group"] == group, "verdict"])
    )


def _real_labels(results: Results, claims: pd.DataFrame) -> str:
    if results.study["kind"] != "learners":
        return ""
    means = mean_accuracies(results)
    rivals = means[[name for name in means.index if name.startswith("ngram")]]
    if "scorecard" not in means or rivals.empty:
        return ""
    return sentences(
        f"On {counted(results.runs['corpus'].nunique(), 'task')} with real labels, our scorecards "
        f"of weighted patterns have a mean accuracy of {means['scorecard']:.3f}. The best model of "
        f"adjacent symbols, {rivals.idxmax()}, has {rivals.max():.3f}.",
        _TUNING.get(results.name, ""),
    )
