"""The theorems of sections 3 to 5, and our goal for the learners that follow them."""

from collections.abc import Iterator

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import Claim, Finding, rate_interval, without_exception
from shufflelab.experiments.theory.attempts import attempts
from shufflelab.experiments.theory.statements import STATEMENTS

_GOAL_ERROR = 0.01
_GOAL_PERCENT = 90
_GOAL_TARGETS = 50
_NOT_TESTED = (
    (
        "Lemma 1: membership and the leftmost embedding take linear time.",
        "Chen, section 2",
        "not tested by a study; the matcher reads each symbol once",
    ),
    (
        "Section 3.4: the product algorithm classifies any string that skips O(1) intervals.",
        "Chen, section 3.4",
        "not tested; the algorithm and its guarantee are in an appendix that we do not have",
    ),
    (
        "Theorem 3: finding a consistent principal ideal is NP-complete.",
        "Chen, section 5, after Angluin et al.",
        "not tested by a study; the test suite checks a reduction on small formulas",
    ),
    (
        "Lemma 4: learning strings of length up to n is as hard as learning those of length n.",
        "Chen, section 5",
        "not tested; it concerns every concept class and distribution",
    ),
)


def claims(results: Results) -> Iterator[Claim]:
    return _statements(results) if results.study["kind"] == "theory" else _goals(results)


def _statements(results: Results) -> Iterator[Claim]:
    frame = attempts(results)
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
            yield Claim(text, statement.source, results.name, finding)
    unimodal = results.ok.reindex(columns=["r_is_unimodal"])["r_is_unimodal"].dropna()
    finding = without_exception(int((unimodal == 0).sum()), len(unimodal), "instances")
    yield Claim("R(L, i) is strongly unimodal in i.", "Chen, section 3.2", results.name, finding)
    for text, source, reason in _NOT_TESTED:
        yield Claim(text, source, results.name, Finding("undecided", reason))


def _goals(results: Results) -> Iterator[Claim]:
    own = results.runs[results.runs["learner"] == results.runs["corpus"]]
    for learner, runs in own.groupby("learner", sort=False):
        errors = runs["exact_error"]
        text = (
            f"From {runs['train_size'].max():,} strings of its own kind of source, {learner} has "
            f"an exact error of at most {_GOAL_ERROR} on {_GOAL_PERCENT}% of {len(runs)} targets."
        )
        finding = _goal(int((errors <= _GOAL_ERROR).sum()), int(errors.isna().sum()), len(errors))
        yield Claim(text, "ours", results.name, finding)


def _goal(met: int, missing: int, targets: int) -> Finding:
    """The goal is about these targets. The interval is about others."""
    measurement = f"{met} of {targets} targets, {rate_interval(met, targets)}"
    measurement += f"; {missing} are missing" * bool(missing)
    needed = _GOAL_PERCENT * targets / 100
    if targets < _GOAL_TARGETS or met < needed <= met + missing:
        return Finding("undecided", measurement)
    return Finding("holds" if met >= needed else "fails", measurement)
