"""The verdicts of several studies, in one table and on one page."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import GROUPS
from shufflelab.experiments.answer import MAIN_STUDY, answer
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.reporting.claims import COLUMNS, study_claims
from shufflelab.reporting.index_page import render_index


def claims_frame(all_results: Iterable[Results]) -> pd.DataFrame:
    """Each study's own verdicts, group by group. The paper's experiment comes first in each."""
    rows = [
        row
        for results in _main_first(all_results)
        for row in study_claims(results, EXPERIMENTS[results.study["kind"]].reporter()).values
    ]
    frame = pd.DataFrame(rows, columns=list(COLUMNS))
    place = frame["group"].map(list(GROUPS.values()).index)
    return frame.loc[place.sort_values(kind="stable").index].reset_index(drop=True)


def index_files(folders: Iterable[Path], destination: Path) -> dict[str, str | bytes]:
    """The index of these result folders, their claims and a zip of their pages, by file name."""
    studies = _main_first(map(Results.read, folders))
    claims = claims_frame(studies)
    return render_index(studies, claims, list(answer(studies, claims)), destination)


def _main_first(all_results: Iterable[Results]) -> list[Results]:
    return sorted(all_results, key=lambda results: results.name != MAIN_STUDY)
