"""The verdicts on the theorems of sections 3 to 5."""

from collections.abc import Iterator

from shufflelab.analysis.claim_entries import Group
from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import Claim, Finding, without_exception
from shufflelab.experiments.theory.attempts import attempts
from shufflelab.experiments.theory.statements import STATEMENTS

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
