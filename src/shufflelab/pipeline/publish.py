"""Copying finished results out of the cache."""

import os
import shutil
from pathlib import Path

from shufflelab.common.files import atomic_path, read_json, write_json
from shufflelab.pipeline.collect import row_files


def publish(cache: Path, built: Path, destination: Path) -> None:
    """Replace the files that a run owns; any others in `destination` stay."""
    provenance = read_json(built / "provenance.json")
    # `export` finds the corpora through this.
    provenance["cache"] = os.path.relpath(cache, destination)
    write_json(destination / "provenance.json", provenance, indent=2)
    for name in ("runs.csv", "summary.csv", "report.html"):
        _copy(built / name, destination / name)
    for folder in ("figures", "tables"):
        fresh = {path.name for path in (built / folder).glob("[!.]*")}
        for name in fresh:
            _copy(built / folder / name, destination / folder / name)
        for path in (destination / folder).iterdir():
            if path.name not in fresh and path.is_file():
                path.unlink()


def forget_errors(cache: Path, built: Path) -> int:
    """Remove the batches' rows that hold errors, so that Snakemake reruns them; count those."""
    errors = 0
    for path in row_files(cache, read_json(built / "request.json")):
        if path.exists() and (count := sum(row["status"] == "error" for row in read_json(path))):
            errors += count
            path.unlink()
    return errors


def _copy(source: Path, destination: Path) -> None:
    with atomic_path(destination) as scratch:
        shutil.copyfile(source, scratch)
