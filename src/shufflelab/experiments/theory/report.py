"""Verdicts, figures and tables for a study of theory."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import Claim, Finding, without_exception
from shufflelab.entries.claims import Group
from shufflelab.entries.figures import PlotOptions
from shufflelab.experiments.theory.attempts import KEYS, attempts
from shufflelab.experiments.theory.statements import EXAMPLE, STATEMENTS
from shufflelab.reporting.contents import Introduction, Plot, Table

_SMALLEST_SHOWN = 2
_GLOSSARY = {
    "instance": "A random source of strings, a target pattern U, and an allowed error ε.",
    "statistical query": "A question to an oracle about the probability of an event among "
    "labelled strings. The algorithms see only such answers, and no strings.",
    "tolerance": "How far an answer may be from the truth. Each statement names its own, τ.",
    "adversary": "An oracle that knows the target, and moves each answer as far as the tolerance "
    "allows, in the direction that misleads.",
    "printed": "The algorithm in the paper's main text, with every open detail read in its favour.",
    "corrected": "The algorithm with our correction, at the paper's tolerance.",
    "reconstructed": "Our algorithm, where the paper only sketches or cites one.",
    "conditional, unconditional": "The two forms of a theorem: a query may ask for a conditional "
    "probability, or that must be computed from two plain ones at a finer tolerance.",
    "V": "The steps of the target that have been learned so far.",
    "right and wrong symbols": "Those that are, and are not, in the target's next step after V.",
    "U′": "The target with the step after V moved to its end, and repeated there for ever.",
    "R(j, i)": "The chance that step j of U′ is matched at position i of a random string.",
    "unimodal": "Rising to one peak and then falling. The proof of Theorem 1 needs this of R.",
}
_HEADINGS = {
    "largest_error": "largest error",
    "largest_query_share": "most of the query bound used",
    "median_tolerance": "median tolerance",
    "least_failing_factor": "least factor to fail",
    "median_failing_factor": "median factor to fail",
    "allowed": "error allowed",
    "failing_source": "source",
}
_NOT_TESTED = (
    (
        "Lemma 1: membership and the leftmost embedding take linear time.",
        "Chen, section 2",
        "no study measures it; our matcher reads each symbol once",
    ),
    (
        "Section 3.4: the product algorithm classifies any string that skips O(1) intervals.",
        "Chen, section 3.4",
        "the algorithm and its guarantee are in an appendix that we do not have",
    ),
    (
        "Theorem 3: finding a consistent principal ideal is NP-complete.",
        "Chen, section 5, after Angluin et al.",
        "no study can show it; the test suite checks a reduction on small formulas",
    ),
    (
        "Lemma 4: learning strings of length up to n is as hard as learning those of length n.",
        "Chen, section 5",
        "it concerns every concept class and distribution",
    ),
)


def introduction(results: Results) -> Introduction:
    text = (
        "Chen (2014) proves that a pattern can be learned from approximate answers to questions "
        "about probabilities. This study tests those statements: it runs the algorithm of each on "
        f"{results.study.repeats:,} random instances against an adversary, and computes the "
        "error of the result exactly. One failure refutes a statement for that algorithm. Passing "
        "is evidence, and no proof."
    )
    return Introduction(text, _GLOSSARY)


def summary(results: Results) -> pd.DataFrame:
    frame = attempts(results)
    frame = frame.assign(
        query_share=frame["queries"] / frame["query_bound"],
        # An instance that never fails counts as the loosest.
        factor=2
        ** frame["doublings_to_fail"].fillna(np.inf if results.study.other("sweep") else np.nan),
    )
    grouped = frame.groupby(KEYS, sort=False).agg(
        instances=("error", "size"),
        failures=("too_wrong", "sum"),
        largest_error=("error", "max"),
        largest_query_share=("query_share", "max"),
        median_tolerance=("tolerance", "median"),
        least_failing_factor=("factor", "min"),
        median_failing_factor=("factor", lambda values: values.quantile(interpolation="lower")),
    )
    return grouped.reset_index()


def tables(results: Results) -> Iterator[Table]:
    totals = _titled(summary(results))
    caption = (
        "An instance fails if its exact error is above ε, or for a lemma above 0. The last column "
        "is the largest share of the bound on the number of queries that an instance used."
    )
    shown = totals[[*KEYS, "instances", "failures", "largest_error", "largest_query_share"]]
    yield Table("statements", "The statements against the adversary", caption, shown, _HEADINGS)
    if results.study.other("sweep"):
        caption = (
            "The power of two by which the stated tolerance must grow before an instance fails."
        )
        factors = ["least_failing_factor", "median_failing_factor"]
        shown = totals.loc[totals["failures"] == 0, [*KEYS, "median_tolerance", *factors]]
        yield Table(
            "looseness", "How loose the tolerances that hold are", caption, shown, _HEADINGS
        )
    frame = attempts(results)
    failed = frame[frame["too_wrong"]].drop_duplicates(["statement", "version", "repeat"])
    if len(failed):
        by_size = failed.sort_values(["n", "alphabet_size"], kind="stable")
        smallest = by_size.groupby(["statement", "version"]).head(_SMALLEST_SHOWN).sort_index()
        shown = _titled(smallest)[[*KEYS, "target", "allowed", "error", "failing_source"]]
        caption = "runs.csv holds every failing instance with its source."
        yield Table("counterexamples", "The smallest counterexamples", caption, shown, _HEADINGS)


def figures(results: Results, options: PlotOptions) -> Iterator[Plot]:
    from shufflelab.experiments.theory.figures import cluster_plot, tolerance_plot, unimodality_plot

    frame = attempts(results)
    if results.study.other("sweep") and len(frame):
        yield tolerance_plot(frame)
    for _, run in results.ok[results.ok["statement"] == EXAMPLE].iterrows():
        example = json.loads(run["example"])
        yield cluster_plot(example)
        yield unimodality_plot(example)


def claims(results: Results) -> Iterator[Claim]:
    """One claim for each version of each statement, and those that no study can test."""
    frame, study = attempts(results), results.name
    for name, statement in STATEMENTS.items():
        for version in statement.versions:
            which = f"statement == {name!r} and version == {version!r}"
            rows = frame.query(which)
            # An instance counts once, whichever form of the statement it breaks.
            broken = (rows["too_wrong"] | rows["too_many"]).groupby(rows["repeat"]).any()
            missing = len(results.failed.query(which))
            finding = without_exception(int(broken.sum()), len(broken), "instances", missing)
            how = f"{version} ({statement.correction})" if version == "corrected" else version
            text = f"{statement.title}, with the algorithm as {how}: {statement.says}."
            group: Group = "paper" if version == "printed" else statement.group
            yield Claim(text, statement.source, study, finding, group, "tables/statements")
    unimodal = results.ok.reindex(columns=["r_is_unimodal"])["r_is_unimodal"].dropna()
    finding = without_exception(int((unimodal == 0).sum()), len(unimodal), "instances")
    text = "The position at which a random string completes the target is strongly unimodal."
    yield Claim(text, "Chen, section 3.2", study, finding, "paper", "figures/unimodality")
    for text, source, reason in _NOT_TESTED:
        yield Claim(text, source, study, Finding("not tested", reason), "paper")


def _titled(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(statement=[STATEMENTS[name].title for name in frame["statement"]])
