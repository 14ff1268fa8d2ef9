"""A study's verdicts, as a table."""

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.stated import stated_claims
from shufflelab.analysis.verdicts import GROUPS, decide
from shufflelab.reporting.contents import Reporter, Table

COLUMNS = ("claim", "source", "measurement", "verdict", "study", "group", "see")


def study_claims(results: Results, reporter: Reporter) -> pd.DataFrame:
    """The verdicts on the claims of a study file, and on those that its kind's reporter adds.

    `group` is one of the values of `verdicts.GROUPS`. `see` is the path, less its suffix, of the
    figure or table behind the claim.
    """
    claims = list(stated_claims(results))
    if len(results.ok) and hasattr(reporter, "claims"):
        claims = [*reporter.claims(results), *claims]
    rows = [
        (c.statement, c.source, found.measurement, found.verdict, c.study, GROUPS[c.group], c.see)
        for c, found in zip(claims, decide(claims), strict=True)
    ]
    return pd.DataFrame(rows, columns=list(COLUMNS))


def claims_table(claims: pd.DataFrame) -> Table:
    """The frame of `study_claims`, or several of them joined, with a caption."""
    caption = (
        "Brackets are 95% intervals. Those that decide a verdict are widened to hold jointly "
        "within a study. A claim is undecided if its interval spans the bound, or runs are missing."
    )
    return Table("claims", "Claims", caption, claims, headings={"see": "shown in"})
