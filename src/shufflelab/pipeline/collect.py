"""From the batches' rows to `runs.csv` and `provenance.json`."""

import os
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from shufflelab.common.cells import csv_text
from shufflelab.common.files import read_json, write_json, write_text
from shufflelab.pipeline.batch import machine
from shufflelab.pipeline.experiments import EXPERIMENTS

FORMAT = 1


def row_files(cache: Path, request: dict[str, Any]) -> list[Path]:
    return [cache / f"plans/{request['plan']}/rows-{i}.json" for i in range(request["batches"])]


def collect(cache: Path, folder: Path) -> None:
    request = read_json(folder / "request.json")
    outcomes = [row for path in row_files(cache, request) for row in read_json(path)]
    outcomes.sort(key=lambda row: row["order"])
    axes = dict.fromkeys(name for row in outcomes for name in row["columns"])
    rows = [row["columns"] | row for row in outcomes]
    study = EXPERIMENTS[request["study"]["kind"]].schema().model_validate(request["study"])
    sys.path[:0] = read_json(cache / f"plans/{request['plan']}/batch-0.json")["import_roots"]
    rows = [study.measured(row) if row["status"] == "ok" else row for row in rows]
    present = dict.fromkeys(name for row in rows for name in row)
    last = ["machine", "threads"]
    names = dict.fromkeys(["run_id", "repeat", "status", "message", *axes, *present])
    header = [name for name in names if name not in ("order", "columns", *last)] + last
    write_text(folder / "runs.csv", csv_text([header, *(map(row.get, header) for row in rows)]))
    corpora = {
        name: read_json(cache / "corpora" / name / "about.json") for name in request["corpora"]
    }
    provenance = {
        "format": FORMAT,
        **{key: request[key] for key in ("name", "study_file", "study", "commit", "packages")},
        "created": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": {"name": machine(), "cores": os.cpu_count()},
        "corpora": corpora,
        "warnings": _warnings(corpora),
        "notes": request["notes"],
        "axis_columns": [name for name in axes if name != "repeat"],
        "text_columns": [
            name for name in header if any(isinstance(row.get(name), str) for row in rows)
        ],
    }
    write_json(folder / "provenance.json", provenance, indent=2)


def _warnings(corpora: dict[str, Any]) -> list[str]:
    years = [year for about in corpora.values() for year in about["nsf_years"]]
    return [
        f"The abstracts of {year} do not match the known digest, so results may differ from the "
        "reference."
        for year in sorted({y["year"] for y in years if y["matches_known_digest"] is False})
    ]
