"""What a run prints when it ends."""

import csv
import sys
from collections import Counter
from pathlib import Path

from shufflelab.common.bundle import BUNDLE
from shufflelab.common.cells import unguard
from shufflelab.common.files import read_json
from shufflelab.workflow.graph import provenance_in
from shufflelab.workflow.settings import Settings

_MAX_ROWS = 40
_MAX_FAILURES = 5


def print_summaries(settings: Settings) -> None:
    # Arguments for Snakemake may have asked for part of a study only.
    for folder in (settings.output / path.stem for path in settings.studies):
        if (folder / "report.html").exists():
            _print_summary(folder, brief=settings.is_all)
    if settings.is_all and (settings.output / "all" / "claims.csv").exists():
        _print_claims(settings.output / "all")


def _print_summary(folder: Path, brief: bool) -> None:
    if (record := provenance_in(folder)) is None:
        return
    if not brief:
        table = read_json(folder / "tables" / "index.json")[0]
        print(f"\n{record.name}: {table['title']}")
        _print_rows([table["header"], *table["rows"][:_MAX_ROWS]])
        if table["row_count"] > _MAX_ROWS:
            print(f"… and {table['row_count'] - _MAX_ROWS:,} more rows")
        print()
    endings = _columns(folder / "runs.csv", "status", "message")
    counts = Counter(status for status, _ in endings).most_common()
    statuses = ", ".join(f"{count:,} {status}" for status, count in counts)
    print(f"{record.name}: {statuses}. Figures, tables and report.html are in {folder}")
    failures = Counter((status, message) for status, message in endings if status != "ok")
    for (status, message), count in sorted(failures.items())[:_MAX_FAILURES]:
        print(f"  {count:,} × {status}: {message}")
    reference = BUNDLE / "results" / "reference" / record.name
    if record.shipped_name and not record.overrides and reference.is_dir():
        _print_differences(folder, reference)


def _print_rows(rows: list[list[str]]) -> None:
    cells = [[" ".join(cell.splitlines()) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print(*(cell.rjust(width) for cell, width in zip(row, widths, strict=True)))


def _columns(path: Path, *names: str) -> list[list[str]]:
    """These cells of each row. Importing pandas for them would take a second."""
    csv.field_size_limit(sys.maxsize)
    with path.open(encoding="utf-8", newline="") as stream:
        return [[unguard(row[name]) for name in names] for row in csv.DictReader(stream)]


def _print_differences(folder: Path, reference: Path) -> None:
    from shufflelab.analysis.differences import differences
    from shufflelab.pipeline.opening import open_results

    found = differences(open_results(folder), open_results(reference))
    verdict = "differ from" if found else "agree with"
    print(f"  These results {verdict} results/reference/{reference.name}, times aside.")
    for difference in found:
        print(f"    {difference}")


def _print_claims(folder: Path) -> None:
    print()
    for verdict, claim in _columns(folder / "claims.csv", "verdict", "claim"):
        print(f"{verdict:>10}  {claim}")
    print(f"\nThe verdicts with their measurements are in {folder / 'report.html'}")
