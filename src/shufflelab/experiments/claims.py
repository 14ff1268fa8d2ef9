"""The verdicts of several studies, in one table."""

from collections.abc import Iterable

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import GROUPS
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.reporting.claims import COLUMNS, study_claims


def claims_frame(all_results: Iterable[Results]) -> pd.DataFrame:
    """Each study's own verdicts, group by group. The paper's experiment comes first in each."""
    rows = [
        row
        for results in sorted(all_results, key=lambda results: results.name != "paper")
        for row in study_claims(results, EXPERIMENTS[results.study["kind"]].reporter()).values
    ]
    frame = pd.DataFrame(rows, columns=list(COLUMNS))
    place = frame["group"].map(list(GROUPS.values()).index)
    return frame.loc[place.sort_values(kind="stable").index].reset_index(drop=True)
