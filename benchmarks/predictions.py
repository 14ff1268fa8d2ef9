"""What keeping each run's predictions adds to a study on labelled strings with a test file."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from benchmarks.harness import Ratio, sample, seconds
from shufflelab.analysis import predictions
from shufflelab.experiments.learners import run
from shufflelab.pipeline.study_files import parse_study

_STUDY = {
    "corpus": {"kind": "labelled", "file": "strings.csv", "test_file": "strings.csv"},
    "learners": ["rules", "scorecard", "ngram-logistic", "majority"],
    "repeats": 3,
}


def measure():
    strings, labels = sample(4000, n=32)
    flags = [bool(label) != (row % 10 == 0) for row, label in enumerate(labels)]
    corpus = {
        part: {"strings": strings[rows], "positive": flags[rows]}
        for part, rows in (("train", slice(3000)), ("test", slice(3000, None)))
    }
    study, split_of = parse_study(_STUDY, "benchmark"), run.split_of
    with TemporaryDirectory() as folder:
        Path(folder, "strings.csv").touch()
        planned = list(study.plan(Path(folder)))

    def compute():
        return [{"status": "ok"} | run.execute(each.settings, corpus) for each in planned]

    def compute_and_keep():
        rows = study.measured(compute())
        predictions.joined({str(place): row[predictions.CELL] for place, row in enumerate(rows)})

    kept = seconds(compute_and_keep, rounds=3)
    with patch.object(run, "split_of", lambda *given: replace(split_of(*given), about_test={})):
        without = seconds(compute, rounds=3)
    yield Ratio("A study's runs with predictions kept / without", kept, without, at_most=1.1)
