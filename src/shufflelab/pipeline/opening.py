"""Opening a result folder. It is validated here, and a folder of an earlier release is migrated."""

from collections.abc import Container, Sequence
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from shufflelab.analysis import provenance
from shufflelab.analysis.columns import OWN_PREFIX
from shufflelab.analysis.combining import side_by_side
from shufflelab.analysis.provenance import FOLDER_FORMAT, Provenance
from shufflelab.analysis.results import RUNS_FILE, Results
from shufflelab.common.addresses import public_text, with_public_urls
from shufflelab.common.cells import unguard
from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json
from shufflelab.pipeline.experiments import EXPERIMENTS


def open_results(folder: Path) -> Results:
    if folder.name == RUNS_FILE:
        folder = folder.parent
    for name in (RUNS_FILE, provenance.FILE):
        if not (folder / name).is_file():
            raise InputError(f"{folder} has no {name}. Name a folder such as results/paper.")
    return open_files(folder / RUNS_FILE, folder / provenance.FILE)


def open_together(folders: Sequence[Path], whole_hypotheses: bool = True) -> Results:
    """One folder as it is, or several as one table."""
    studies = list(map(open_results, folders))
    if whole_hypotheses:
        studies = [results.with_whole_hypotheses() for results in studies]
    return studies[0] if len(studies) == 1 else side_by_side(studies)


def open_files(runs_file: Path, provenance_file: Path) -> Results:
    folder = runs_file.parent
    try:
        record = _checked(read_json(provenance_file))
        runs = _read_runs(runs_file, record.text_columns)
    except ValueError as error:
        raise InputError(f"Cannot read the results in {folder}: {error}.") from None
    if record.format == 1:
        record = Provenance.model_validate(_from_format_1(record.as_json(), runs.columns))
    if record.format < 3:
        record = Provenance.model_validate(_without_secrets(record.as_json()))
    return Results(runs, record, EXPERIMENTS[record.study.kind].columns(), folder)


def _checked(content: Any) -> Provenance:
    version = content.get("format") if isinstance(content, dict) else None
    if isinstance(version, int) and version not in range(1, FOLDER_FORMAT + 1):
        raise InputError(f"format {version} needs a newer shufflelab")
    try:
        record = Provenance.model_validate(content)
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"])) or "its content"
        raise InputError(f"{provenance.FILE} is damaged at {place}: {problem['msg']}") from None
    if record.study.kind not in EXPERIMENTS:
        raise InputError(f"this release knows no study of the kind {record.study.kind!r}")
    return record


def _read_runs(path: Path, text_columns: list[str]) -> pd.DataFrame:
    as_text = dict.fromkeys(text_columns, object)
    content = path.read_bytes()
    if content.partition(b"\n")[0].endswith(b"\r"):
        content = content.replace(b"\r\n", b"\n")  # Git changes those within cells too.
    runs = pd.read_csv(BytesIO(content), dtype=as_text, keep_default_na=False, na_values=[""])
    for column in text_columns:
        if column not in runs:
            raise InputError(f"{RUNS_FILE} has no column {column}")
        runs[column] = runs[column].map(unguard, na_action="ignore")
    return runs


def _without_secrets(record: dict[str, Any]) -> dict[str, Any]:
    """Releases before 0.4.0 stored URLs whole."""
    record["study"] = with_public_urls(record["study"])
    if "overrides" in record:
        record["overrides"] = list(map(public_text, record["overrides"]))
    return record


def _from_format_1(record: dict[str, Any], columns: Container[str]) -> dict[str, Any]:
    """Make the stored study say what it meant in releases 0.1.0 and 0.2.0."""
    study = record["study"]
    if record["name"] == "paper" and "figures" in study:
        study["figures"]["time"] = "bars"
    grids = [study.get("grid", {}), *study.get("grids", {}).values()]
    for corpus in [study.get("corpus"), *(c for grid in grids for c in grid.get("corpus") or ())]:
        if corpus and corpus["kind"] == "labelled":
            corpus["split_copies"] = True
    for claim in study.get("claims", ()):
        if claim.get("metric", "").startswith(OWN_PREFIX) and claim["metric"] not in columns:
            for key in ("better", "than", "margin", "factor", "prefer", "at_most", "at_least"):
                claim.pop(key, None)
            claim["not_tested"] = f"there is no column {claim['metric']!r}"
    return record
