"""Copy the results of `shufflelab run all` to results/reference, less what `plot` can redraw."""

import shutil
import sys
from pathlib import Path

from shufflelab.analysis import predictions
from shufflelab.common.bundle import shipped_studies
from shufflelab.common.files import read_json, write_json
from shufflelab.pipeline import kept_runs
from shufflelab.pipeline.opening import open_results

RESULTS = Path("results")
REFERENCE = RESULTS / "reference"
_REDRAWN = (
    "report.html",
    "index.json",
    "index.svg",
    "reports.zip",
    "*.phone.webp",
    "runs.log",
    ".written",
    # Nothing is reused from the reference, which exists to be computed again.
    kept_runs.FILE,
)
# Only the paper's own experiment keeps the forms for print.
_PAPER_ONLY = ("*.pdf", "*.tex", "patterns.*")

if __name__ == "__main__":
    for name in shipped_studies():
        results = open_results(RESULTS / name)
        if len(results.failed) or results.record.warnings:
            sys.exit(f"results/{name} has failed runs or warnings, so it cannot be the reference.")
    shutil.rmtree(REFERENCE, ignore_errors=True)
    for name in [*shipped_studies(), "all"]:
        left_out = _REDRAWN if name == "paper" else _REDRAWN + _PAPER_ONLY
        shutil.copytree(RESULTS / name, REFERENCE / name, ignore=shutil.ignore_patterns(*left_out))
    for path in REFERENCE.glob("*/provenance.json"):
        write_json(path, {k: v for k, v in read_json(path).items() if k != "cache"}, indent=2)
    for path in REFERENCE.glob(f"*/{predictions.FILE}"):
        path.write_bytes(predictions.without_scores(path.read_bytes()))
