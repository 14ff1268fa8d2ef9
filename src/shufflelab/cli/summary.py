"""What a run prints when it ends."""

from pathlib import Path

import pandas as pd

from shufflelab.analysis.differences import differences
from shufflelab.common.bundle import BUNDLE
from shufflelab.common.files import read_json
from shufflelab.pipeline.opening import open_results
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
    results = open_results(folder)
    if not brief:
        table = read_json(folder / "tables" / "index.json")[0]
        print(f"\n{results.name}: {table['title']}")
        shown = pd.DataFrame(table["rows"][:_MAX_ROWS], columns=table["header"])
        print(shown.to_string(index=False))
        if table["row_count"] > _MAX_ROWS:
            print(f"… and {table['row_count'] - _MAX_ROWS:,} more rows")
        print()
    counts = results.runs["status"].value_counts()
    statuses = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    print(f"{results.name}: {statuses}. Figures, tables and report.html are in {folder}")
    failures = results.failed.fillna("").groupby(["status", "message"]).size()
    for (status, message), count in failures.head(_MAX_FAILURES).items():
        print(f"  {count:,} × {status}: {message}")
    reference = BUNDLE / "results" / "reference" / results.name
    if results.record.shipped_name and not results.record.overrides and reference.is_dir():
        found = differences(results, open_results(reference))
        verdict = "differ from" if found else "agree with"
        print(f"  These results {verdict} results/reference/{results.name}, times aside.")
        for difference in found:
            print(f"    {difference}")


def _print_claims(folder: Path) -> None:
    claims = pd.read_csv(folder / "claims.csv")
    print()
    for verdict, claim in zip(claims["verdict"], claims["claim"], strict=True):
        print(f"{verdict:>10}  {claim}")
    print(f"\nThe verdicts with their measurements are in {folder / 'report.html'}")
