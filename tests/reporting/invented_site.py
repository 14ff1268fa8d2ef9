"""A small site of pages, for the tests that read them."""

import json

import numpy as np
import pandas as pd

from shufflelab.common.files import read_json
from shufflelab.common.outputs import write_files
from shufflelab.experiments.claims import index_files
from shufflelab.experiments.learners import report
from shufflelab.pipeline.opening import open_results
from shufflelab.reporting.contents import Table
from shufflelab.reporting.figures.files import render_figures
from shufflelab.reporting.pages.study import indexes, render_report
from shufflelab.reporting.tables.files import frame_csv, render_tables
from tests.conftest import ROOT


class _WithMeans:
    """The report of a study of learners, and a table that ends in a row of means."""

    summary = report.summary

    def tables(results):
        frame = pd.DataFrame({"task": ["a", "b", "mean"], "accuracy": [0.9, 0.7, 0.8]})
        return [*report.tables(results), Table("tasks", "Tasks", "", frame, closing_rows=1)]


def _write_study(folder, runs, **study):
    provenance = read_json(ROOT / "tests/formats/v1/provenance.json")
    provenance["study"] |= {"repeats": int(runs["repeat"].max()) + 1, **study}
    provenance["text_columns"] = list(runs.select_dtypes(exclude="number"))
    provenance |= {"name": folder.name, "study_file": f"shipped:{folder.name}"}
    write_files(folder, {"runs.csv": frame_csv(runs), "provenance.json": json.dumps(provenance)})
    results = open_results(folder)
    write_files(folder, render_tables(results, _WithMeans))
    write_files(folder, render_figures(results, report))
    write_files(folder, {"report.html": render_report(results, report, *indexes(folder), True)})


def build_site(root):
    """Pages of invented results: `paper` with 1,200 runs, `broken` with only failures, and `all`.

    In `paper`, greedy-cv is the better learner, but the very last run is the worst.
    """
    first = pd.read_csv(ROOT / "tests/formats/v1/runs.csv").query("repeat == 0")
    runs = pd.concat([first.assign(repeat=repeat) for repeat in range(300)], ignore_index=True)
    noise = np.random.default_rng(0).uniform(size=(2, len(runs)))
    runs["run_id"] = [f"run{number:09}" for number in runs.index]
    runs["test_error"] = noise[0] / 10 + 0.2 * (runs["learner"] == "greedy")
    runs["fit_seconds"] = 10 ** (8 * noise[1] - 6)
    runs.loc[len(runs) - 1, ["test_error", "target", "hypothesis"]] = 0.9, "hag", "</script><i>"
    cv_wins = {"better": "greedy-cv", "than": "greedy"}
    claims = [
        {"text": "Tuning helps.", **cv_wins, "group": "paper", "see": "figures/main"},
        {"text": "Tuning hurts.", "better": "greedy", "than": "greedy-cv", "group": "paper"},
        {"text": "Errors are <b>small</b>.", "learner": "greedy-cv", "at_most": 0.1},
        {"text": "It lasts.", "not_tested": "nobody waited"},
    ]
    _write_study(root / "paper", runs, claims=claims)
    failed = first.drop(columns=first.loc[:, "target_redraws":"predict_seconds"].columns)
    failed = failed.assign(status="error", message="ValueError: <b>no</b>")
    write_files(root / "broken", {"runs.log": "Traceback (most recent call last): <module>\n"})
    _write_study(root / "broken", failed, claims=claims[:1])
    write_files(root / "all", index_files([root / "broken", root / "paper"], root / "all"))
    return root
