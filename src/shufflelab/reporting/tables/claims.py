"""A study's verdicts, as a table."""

from collections.abc import Sequence

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.stated import stated_claims
from shufflelab.analysis.verdicts import GROUPS, Judged, decide
from shufflelab.reporting.contents import Reporter, Table

COLUMNS = ("claim", "source", "measurement", "verdict", "study", "group", "see", "repeats_needed")


def study_claims(results: Results, reporter: Reporter) -> list[Judged]:
    """The verdicts on the claims of a study file, and on those that its kind's reporter adds."""
    claims = list(stated_claims(results))
    if len(results.ok) and hasattr(reporter, "claims"):
        claims = [*reporter.claims(results), *claims]
    return decide(claims)


def claims_table(claims: Sequence[Judged]) -> Table:
    """`see` is the path, less its suffix, of the figure or table behind a claim."""
    rows = [
        (c.statement, c.source, found.measurement, found.verdict, c.study, GROUPS[c.group], c.see)
        for c, found in claims
    ]
    frame = pd.DataFrame(rows, columns=list(COLUMNS[:-1]))
    frame["repeats_needed"] = pd.array([found.advice.repeats for _, found in claims], "Int64")
    caption = (
        "Brackets are 95% intervals. Those that decide a verdict are widened to hold jointly over "
        "the tested claims of their study, by Bonferroni's correction. A table's stars are "
        "corrected over that table, and so may differ. A claim is undecided if its interval spans "
        "the bound, or there is none. What would decide it assumes that the effect is as measured."
    )
    headings = {"see": "shown in", "repeats_needed": "repeats needed"}
    return Table("claims", "Claims", caption, frame, headings=headings)
