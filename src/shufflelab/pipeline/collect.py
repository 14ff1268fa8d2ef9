"""From the batches' outcomes to `runs.csv`, `provenance.json` and the other records of a study."""

import json
import os
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path

from shufflelab.analysis import kept_models, predictions
from shufflelab.analysis.provenance import FOLDER_FORMAT, BuiltCorpus, Provenance
from shufflelab.common.cells import csv_text
from shufflelab.common.fingerprint import file_digest
from shufflelab.common.receipts import OutputFolder
from shufflelab.common.records import Row
from shufflelab.pipeline.corpora import about_corpus
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.requests import CollectRequest, FinishedBatch, Loaded, Outcome
from shufflelab.pipeline.user_code import importing_from
from shufflelab.pipeline.versions import commit, installed_versions, machine, package_versions

_EDITED = (
    "Code, or a file that it reads, was edited while the study ran, so its runs may mix versions. "
    "Run it again."
)


def collect(
    request: CollectRequest, finished: list[Path], corpora: dict[str, Path], folder: OutputFolder
) -> tuple[dict[str, str | bytes], Loaded]:
    """The files, and the user's modules that their metrics loaded."""
    batches = [FinishedBatch.model_validate_json(path.read_bytes()) for path in finished]
    runs = sorted((run for batch in batches for run in batch.runs), key=lambda run: run[0])
    outcomes = {run_id: outcome for _, run_id, _, outcome in runs}
    study = EXPERIMENTS[str(request.study["kind"])].schema().model_validate(request.study)
    rows: list[Row] = [{"run_id": run_id} | axes | outcome.row for _, run_id, axes, outcome in runs]
    with importing_from(request.metrics.roots) as of_metrics:
        rows = study.measured(rows)
    answers, models = _take_out(rows, predictions.CELL), _take_out(rows, kept_models.CELL)
    axes = dict.fromkeys(name for run in runs for name in run[2])
    present, last = [name for row in rows for name in row], ["machine", "threads"]
    names = dict.fromkeys(["run_id", "repeat", "status", "message", *axes, *present])
    header = [name for name in names if name not in last] + last

    parts = [Loaded(modules=of_metrics), *(outcome.loaded for outcome in outcomes.values())]
    loaded, roots = Loaded.joined(parts), [*request.metrics.roots]
    roots += [root for batch in batches for root in batch.roots]
    code = {_copy_name(path, module, roots): path for path, (module, _) in loaded.modules.items()}
    code = {name: code[name] for name in sorted(code) if code[name].is_file()}
    is_edited = not all(outcome.is_as_planned for outcome in outcomes.values())
    is_edited |= not all(part.is_current() for part in parts)
    about = {name: BuiltCorpus(**about_corpus(content)) for name, content in corpora.items()}
    provenance = {
        "format": FOLDER_FORMAT,
        **request.model_dump(include={"name", "study_file", "overrides"}),
        "study": request.study,
        "commit": commit(),
        "packages": package_versions(),
        "installed": installed_versions(),
        "code": {name: file_digest(path) for name, path in code.items()},
        "files_read": dict(sorted(loaded.files.values())),
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": {"name": machine(), "cores": os.cpu_count()},
        "cache": folder.relative(request.cache),
        "corpora": about,
        "warnings": _data_warnings(about) + ([_EDITED] if is_edited else []),
        "errors": sum(row["status"] == "error" for row in rows),
        "notes": request.report_facts,
        "axis_columns": [name for name in axes if name != "repeat"],
        "text_columns": [n for n in header if any(isinstance(row.get(n), str) for row in rows)],
    }
    files: dict[str, str | bytes] = {f"code/{name}": code[name].read_bytes() for name in code}
    if answers:
        files[predictions.FILE] = predictions.joined(answers)
    if models:
        files[kept_models.FILE] = kept_models.joined(models)
    if log := _log(outcomes):
        files["runs.log"] = log
    files["runs.csv"] = csv_text([header, *(map(row.get, header) for row in rows)])
    record = Provenance.model_validate(provenance).as_json()
    return files | {"provenance.json": json.dumps(record, indent=2) + "\n"}, parts[0]


def _take_out(rows: list[Row], key: str) -> dict[str, str]:
    """By run id, the cells that go into a file of their own and not into `runs.csv`."""
    return {str(row["run_id"]): str(row.pop(key)) for row in rows if key in row}


def _copy_name(path: Path, module: str, roots: list[Path]) -> str:
    """Where a copy of the module is found again, with `code/` in place of its root."""
    path = path.absolute()
    for root in map(Path.absolute, roots):
        if path.is_relative_to(root) and ".." not in path.relative_to(root).parts:
            return path.relative_to(root).as_posix()
    return module.replace(".", "/") + ("/__init__.py" if path.stem == "__init__" else ".py")


def _log(outcomes: dict[str, Outcome]) -> str:
    """Each distinct text once, under the ids of the runs that gave it."""
    runs = defaultdict(list)
    for run_id, outcome in outcomes.items():
        runs[outcome.log].append(run_id)
    return "\n".join(f"# run_id: {' '.join(ids)}\n{text}" for text, ids in runs.items() if text)


def _data_warnings(corpora: dict[str, BuiltCorpus]) -> list[str]:
    years = [year for about in corpora.values() for year in about.nsf_years]
    return [
        f"The abstracts of {year} do not match the known digest, so results may differ from the "
        "reference."
        for year in sorted({y.year for y in years if not y.matches_known_digest})
    ]
