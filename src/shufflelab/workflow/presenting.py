"""A study file's figures, tables and claims, made from its stored runs with no data and no fit.

The jobs are those of the rules `figures`, `tables` and `report`. They are done here in one process,
since their imports take longer than their work, and they leave the same receipts.
"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from shufflelab.analysis import provenance
from shufflelab.common.addresses import with_public_urls
from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json
from shufflelab.common.receipts import OutputFolder
from shufflelab.common.words import in_a_row
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.requests import ReportRequest
from shufflelab.pipeline.study import PRESENTATION_NOTES
from shufflelab.pipeline.study_files import parse_study
from shufflelab.workflow.graph import Workflow
from shufflelab.workflow.stamps import COMMANDS, Job, Made, Stamp
from shufflelab.workflow.standing import (
    Standing,
    changed_keys_of_runs,
    changed_study_keys,
    have_notes_changed,
    presentation_keys,
)

if TYPE_CHECKING:
    from shufflelab.analysis.results import Results


def figures(results: "Results", stamp: Stamp) -> Made:
    from shufflelab.reporting.figures.updating import FigureUpdate

    experiment, folder = EXPERIMENTS[results.study.kind], OutputFolder(stamp.folder)
    code, is_intact = experiment.figures_code(), folder.unedited().__contains__
    update = FigureUpdate(results, experiment.reporter(), stamp.folder, code, is_intact)
    if update.has_new_runs:
        # What `plot` drew besides, such as another format, would show the old runs.
        folder.remove("plot", lambda name: name.startswith("figures/") and name not in update.files)
    return Made.within(stamp.folder, update.files, faults=update.faults)


def tables(results: "Results", stamp: Stamp) -> Made:
    from shufflelab.reporting.tables.files import render_tables

    reporter = EXPERIMENTS[results.study.kind].reporter()
    return Made.within(stamp.folder, render_tables(results, reporter))


def report(results: "Results", stamp: Stamp) -> Made:
    from shufflelab.reporting.pages.study import indexes, render_report

    reporter = EXPERIMENTS[results.study.kind].reporter()
    has_index = ReportRequest.model_validate(stamp.request).has_index
    page = render_report(results, reporter, *indexes(stamp.folder), has_index)
    return Made.within(stamp.folder, {"report.html": page})


_MAKERS = {"figures": figures, "tables": tables, "report": report}


def present(workflow: Workflow, study: str) -> list[str]:
    """Bring the folder up to date with the study file. Returns the faults of its figures."""
    settings, results, faults = workflow.settings, None, list[str]()
    folder = OutputFolder(settings.output / study, settings.overwrite)
    _take_over_keys(workflow, study, folder)
    for job in workflow.presenting(study):
        if job.is_current:
            continue
        from shufflelab.pipeline.opening import open_results

        results = results or open_results(folder.path)
        stamp = job.stamp(_command(job, settings.cache), settings.cache, settings.overwrite)
        with _as_in_a_new_process():
            receipt, made = stamp.receipt(), _MAKERS[job.rule](results, stamp)
        stamp.deliver(made, receipt)
        faults += made.faults
    return faults


def _command(job: Job, cache: Path) -> str:
    """That of the job's rule, as far as it is known. Snakemake would redo a job without it."""
    if earlier := OutputFolder(job.folder).receipt(job.step).command:
        return earlier
    with suppress(OSError, ValueError):
        return read_json(cache / COMMANDS).get(job.rule) or ""
    return ""


@contextmanager
def _as_in_a_new_process() -> Iterator[None]:
    """A notebook's own settings of matplotlib must not shape a study's files."""
    if mpl := sys.modules.get("matplotlib"):
        with mpl.rc_context():
            mpl.rc_file_defaults()
            yield
    else:
        yield


def _take_over_keys(workflow: Workflow, study: str, folder: OutputFolder) -> None:
    """Put the file's figures, tables and claims into the provenance, from which they are made."""
    record = read_json(folder.path / provenance.FILE)
    asked, place = workflow.study(study), workflow.studies[study].parent
    resolved = _resolved(workflow, study)
    stored, notes = record["study"], record["notes"]
    new_study = _with_keys(stored, resolved, presentation_keys(stored, resolved))
    new_notes = _with_keys(notes, asked.report_facts(place), list(PRESENTATION_NOTES))
    if not changed_study_keys(stored, new_study) and not have_notes_changed(notes, new_notes):
        return
    try:
        parse_study(new_study, workflow.studies[study].name)
    except InputError:
        # The file itself is valid, so the advice in that error would mislead.
        raise InputError(
            f"A figure, table or claim of {workflow.studies[study].name} needs runs or measures "
            f"that {folder.path} does not hold. Run the study first."
        ) from None
    text = json.dumps(record | {"study": new_study, "notes": new_notes}, indent=2) + "\n"
    folder.add("collect", {provenance.FILE: text})


def _with_keys(old: dict[str, Any], new: dict[str, Any], keys: list[str]) -> dict[str, Any]:
    kept = {key: value for key, value in old.items() if key not in keys or key in new}
    return kept | {key: new[key] for key in keys if key in new}


def _resolved(workflow: Workflow, study: str) -> dict[str, Any]:
    return workflow.study(study).with_directions(workflow.studies[study].parent).resolved()


def other_runs(workflow: Workflow, study: str) -> list[str]:
    """How the stored runs differ from those that the study file asks for."""
    folder: Path = workflow.settings.output / study
    with suppress(InputError):  # Planning needs the user's data files and modules.
        if (standing := Standing(workflow, study)).has_conditions:
            return standing.changes_to_runs()
    stored = with_public_urls(read_json(folder / provenance.FILE)["study"])
    with suppress(InputError):  # This fills in the keys that later releases added.
        stored = parse_study(stored, "").resolved()
    keys = changed_keys_of_runs(stored, _resolved(workflow, study))
    return [f"the study changed in {in_a_row(keys)}"] if keys else []
