"""The verdicts of several studies, in one table and on one page."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from shufflelab.analysis.results import Results
from shufflelab.analysis.verdicts import GROUPS, Judged
from shufflelab.experiments.answer import answer, is_main
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_results
from shufflelab.reporting.pages.index import render_index
from shufflelab.reporting.tables.claims import study_claims


def all_claims(studies: Iterable[Results]) -> list[Judged]:
    """Each study's own verdicts, group by group. The paper's experiment comes first in each."""
    claims = [
        judged
        for results in _main_first(studies)
        for judged in study_claims(results, EXPERIMENTS[results.study.kind].reporter())
    ]
    return sorted(claims, key=lambda judged: list(GROUPS).index(judged.claim.group))


def index_files(folders: Iterable[Path], destination: Path) -> dict[str, str | bytes]:
    """The index of these result folders, their claims and a zip of their pages, by file name."""
    studies = _main_first(map(_named_by_folder, folders))
    claims = all_claims(studies)
    return render_index(studies, claims, list(answer(studies, claims)), destination)


def _named_by_folder(folder: Path) -> Results:
    """A copy of a folder has the study's name too, so only their folders tell them apart."""
    results = open_results(folder)
    return replace(results, record=results.record.changed(name=folder.name))


def _main_first(studies: Iterable[Results]) -> list[Results]:
    return sorted(studies, key=lambda results: not is_main(results))
