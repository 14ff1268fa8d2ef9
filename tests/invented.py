"""Results for runs that a test has made up."""

from pathlib import Path

from shufflelab.analysis.provenance import FOLDER_FORMAT, Provenance
from shufflelab.api import StudyResults
from shufflelab.pipeline.experiments import EXPERIMENTS

_USUAL = {
    "format": FOLDER_FORMAT,
    "name": "invented",
    "study_file": "invented.yaml",
    "commit": None,
    "packages": {},
    "created": "",
    "machine": {"name": "here", "cores": 1},
    "corpora": {},
    "warnings": [],
    "notes": {},
    "axis_columns": [],
    "text_columns": [],
}


def invented(runs, provenance, folder=Path()):
    """`provenance` needs only the keys that matter to the test. By default it is of learners."""
    study = {"kind": "learners"} | provenance.get("study", {})
    record = Provenance.model_validate(_USUAL | provenance | {"study": study})
    return StudyResults(runs, record, EXPERIMENTS[study["kind"]].columns(), folder)


def with_record(results, **keys):
    """The results with these keys of their provenance replaced."""
    return invented(results.runs, results.record.as_json() | keys, results.folder)


def with_notes(results, **notes):
    return with_record(results, notes=results.record.notes.as_json() | notes)
