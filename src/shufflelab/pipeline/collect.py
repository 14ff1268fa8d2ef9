"""From the batches' outcomes to `runs.csv`, `provenance.json` and the other records of a study."""

import json
import os
from collections import defaultdict
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from shufflelab.analysis import kept_models, predictions
from shufflelab.analysis.provenance import FOLDER_FORMAT, BuiltCorpus, Provenance
from shufflelab.common.cells import csv_text
from shufflelab.common.fingerprint import file_digest
from shufflelab.common.places import located
from shufflelab.common.receipts import OutputFolder
from shufflelab.common.records import Row
from shufflelab.common.states import LISTED, is_digest
from shufflelab.pipeline import kept_runs
from shufflelab.pipeline.corpora import about_corpus
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.kept_runs import Conditions, Kept, KeptCorpus, KeptRun
from shufflelab.pipeline.requests import CollectRequest, FinishedBatch, Loaded, Origin, Outcome
from shufflelab.pipeline.store import cache_dropped_runs
from shufflelab.pipeline.user_code import importing_from, loaded_packages
from shufflelab.pipeline.versions import (
    commit,
    installed_versions,
    library_versions,
    machine,
    package_versions,
)
from shufflelab.pipeline.watching import unwatched, watching

_FILES_OF_CELLS = {predictions.CELL: predictions.FILE, kept_models.CELL: kept_models.FILE}
_EDITED = (
    "Code, or a file that it reads, was edited while the study ran, so its runs may mix versions. "
    "Run it again."
)


def collect(
    request: CollectRequest, finished: list[Path], corpora: dict[str, Path], folder: OutputFolder
) -> tuple[dict[str, str | bytes], Loaded]:
    """The files, and what the user's metrics loaded."""
    batches = [FinishedBatch.model_validate_json(path.read_bytes()) for path in finished]
    runs = sorted((run for batch in batches for run in batch.runs), key=lambda run: run[0])
    outcomes = {run_id: outcome for _, run_id, _, outcome in runs}
    for outcome in outcomes.values():
        outcome.row.update(kept_models.cut_short(outcome.row))
    rows: list[Row] = [{"run_id": run_id} | axes | outcome.row for _, run_id, axes, outcome in runs]
    rows, of_metrics = _measured(request, rows, folder.path)
    answers, models = _take_out(rows, predictions.CELL), _take_out(rows, kept_models.CELL)
    axes = dict.fromkeys(name for run in runs for name in run[2])
    present, last = [name for row in rows for name in row], ["machine", "threads"]
    names = dict.fromkeys(["run_id", "repeat", "status", "message", *axes, *present])
    header = [name for name in names if name not in last] + last

    parts = [of_metrics, *(outcome.loaded for outcome in outcomes.values())]
    loaded, roots = Loaded.joined(parts), [*request.metrics.roots]
    roots += [root for batch in batches for root in batch.roots]
    modules = {located(path): module for path, (module, _) in loaded.modules.items()}
    code = {_copy_name(path, module, roots): path for path, module in modules.items()}
    code = {name: code[name] for name in sorted(code) if code[name].is_file()}
    is_edited = not all(outcome.is_as_planned for outcome in outcomes.values())
    distinct = {part.model_dump_json(): part for part in parts}
    is_edited |= not all(part.is_current() for part in distinct.values())
    used = sorted(loaded.files.values())
    about = {name: BuiltCorpus(**about_corpus(content)) for name, content in corpora.items()}
    provenance = {
        "format": FOLDER_FORMAT,
        **request.model_dump(include={"name", "study_file", "overrides"}),
        "study": request.study,
        "commit": commit(),
        "packages": package_versions(),
        "installed": installed_versions(),
        "code": {name: file_digest(path) for name, path in code.items()},
        "files_read": {name: state for name, state in used if is_digest(state)},
        "folders_listed": [name for name, state in used if state.startswith(LISTED)],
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
    files["runs.csv"] = csv_text([header, *(map(row.get, header) for row in rows)])
    origins = {run_id: origin for batch in batches for run_id, origin in batch.origins.items()}
    files[kept_runs.FILE] = _kept(request, outcomes, origins, about, of_metrics, files).packed()
    if log := _log(outcomes):
        files["runs.log"] = log
    cache_dropped_runs(folder.path, outcomes, request.cache)
    record = Provenance.model_validate(provenance).as_json()
    return files | {"provenance.json": json.dumps(record, indent=2) + "\n"}, of_metrics


def _measured(request: CollectRequest, rows: list[Row], folder: Path) -> tuple[list[Row], Loaded]:
    """The rows with the study's metrics, and what those of the user's loaded."""
    study = EXPERIMENTS[str(request.study["kind"])].schema().model_validate(request.study)
    roots = request.metrics.roots
    if not request.metrics.modules:
        return study.measured(rows), Loaded()
    with (
        TemporaryDirectory(prefix="shufflelab-") as scratch,
        watching(roots, [request.cache, folder], Path(scratch)) as watch,
        importing_from(roots) as modules,
    ):
        rows = study.measured(rows)
        with unwatched():
            packages = loaded_packages() if modules else {}
            return rows, Loaded(modules=modules, files=watch.inputs(modules), packages=packages)


def _kept(
    request: CollectRequest,
    outcomes: dict[str, Outcome],
    origins: dict[str, Origin],
    corpora: dict[str, BuiltCorpus],
    of_metrics: Loaded,
    files: dict[str, str | bytes],
) -> Kept:
    """What a later start needs in order to reuse these runs."""
    conditions: list[Conditions] = []
    places: dict[str, int] = {}
    runs = {}
    for run_id, outcome in outcomes.items():
        if (origin := origins.get(run_id)) is None:
            continue
        shared = Conditions(code=origin.code, corpus=origin.corpus, loaded=outcome.loaded)
        place = places.setdefault(shared.model_dump_json(), len(places))
        if place == len(conditions):
            conditions.append(shared)
        elsewhere = {cell: file for cell, file in _FILES_OF_CELLS.items() if cell in outcome.row}
        runs[run_id] = KeptRun(
            key=origin.key if outcome.is_final else "",
            conditions=place,
            row={name: cell for name, cell in outcome.row.items() if name not in elsewhere},
            log=outcome.log,
            elsewhere=elsewhere,
        )
    kept_corpora = {
        name: KeptCorpus(
            recipe=request.recipes.get(name, ""),
            files=[(file.name, file.sha256) for file in built.files],
            digest=built.digest,
        )
        for name, built in corpora.items()
    }
    contents = {name: c.encode() if isinstance(c, str) else c for name, c in files.items()}
    return Kept(
        libraries=library_versions(),
        timeout=request.study.get("timeout"),  # type: ignore[arg-type]
        corpora=kept_corpora,
        conditions=conditions,
        runs=runs,
        collecting=request.collecting,
        of_metrics=of_metrics,
        files={name: sha256(content).hexdigest() for name, content in contents.items()},
    )


def _take_out(rows: list[Row], key: str) -> dict[str, str]:
    """By run id, the cells that go into a file of their own and not into `runs.csv`."""
    return {str(row["run_id"]): str(row.pop(key)) for row in rows if key in row}


def _copy_name(path: Path, module: str, roots: list[Path]) -> str:
    """Where a copy of the module is found again, with `code/` in place of its root."""
    path = Path(os.path.normpath(path.absolute()))
    for root in (Path(os.path.normpath(root.absolute())) for root in roots):
        if path.is_relative_to(root):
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
