from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

from shufflelab.common.bundle import BUNDLE
from shufflelab.common.fingerprint import file_digest
from shufflelab.data.corpus import CorpusSources
from shufflelab.data.labelled_corpus import labelled_strings
from shufflelab.entries.figures import PlotOptions
from shufflelab.experiments.learners import tasks_report
from shufflelab.experiments.learners.splits.labelled import check
from shufflelab.pipeline.plan import copy_in
from shufflelab.pipeline.runs import Download
from shufflelab.pipeline.study_files import load_study
from tests.invented import invented

# For each part of each task: its strings and its classes.
SIZES = {
    "promoters": [(106, 2)],
    "splice": [(3190, 3)],
    "peptides": [(1424, 2), (1424, 2)],
    "clicks": [(2000, 2)],
    "hdfs": [(4962, 2)],
    "sepsis": [(782, 2)],
    "production": [(220, 2)],
    "aslbu": [(424, 7)],
    "context": [(240, 5)],
    "unix": [(5472, 4)],
}
UNSEEN_SIZES = {
    "CTCF": [(2000, 2), (2000, 2)],
    "SIN3A": [(2000, 2), (2000, 2)],
    "BBBP": [(2050, 2)],
    "SMS": [(5574, 2)],
    "HemoPI-3": [(1298, 2), (325, 2)],
    "aslgt": [(3464, 40)],
    "webkb": [(4199, 4)],
    "surnames": [(20050, 18)],
}


def shipped(name):
    return load_study(BUNDLE / "config" / "studies" / f"{name}.yaml")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "expected"), [("real-labels", SIZES), ("unseen-tasks", UNSEEN_SIZES)]
)
def test_a_study_reads_its_pinned_files_unchanged_and_can_split_them(shared, name, expected):
    study, sizes = shipped(name), {}
    runs = {run.columns["corpus"]: run for run in study.plan(Path())}
    for task, run in runs.items():
        files = [copy_in(shared("real"), file) for file in run.recipe.files]
        assert list(map(file_digest, files)) == [file.sha256 for file in run.recipe.files]
        built = labelled_strings(CorpusSources({}, files), **run.recipe.arguments)
        assert not any(row["warning"] for row in built.statistics)
        check(run.settings.point, built.content)
        parts = (list(part.values())[:2] for part in built.content.values())
        sizes[task] = [(len(strings), len(set(labels))) for strings, labels in parts]
    assert sizes == expected


def test_the_unseen_tasks_get_one_pass_of_folds_or_their_test_file_once():
    runs = Counter(run.columns["corpus"] for run in shipped("unseen-tasks").plan(Path()))
    assert runs == {task: 7 if len(parts) == 2 else 35 for task, parts in UNSEEN_SIZES.items()}


def results_of(*rows):
    runs = pd.DataFrame(rows, columns=["corpus", "learner", "test_error", "model_size"])
    status = runs["test_error"].notna().map({True: "ok", False: "error"})
    learners = [{"name": "scorecard", "id": "small"}, {"name": "scorecard"}, {"name": "majority"}]
    return invented(
        runs.assign(status=status, train_strings=10, test_strings=10),
        {"notes": {"axes": {"": ["corpus"]}}, "study": {"learners": learners}},
    )


RUNS = (
    *(("z", "small", 0.2, 2), ("z", "small", 0.4, 4), ("z", "scorecard", 0.1, 20)),
    *(("z", "majority", 0.5, None), ("a", "small", 0.1, 5), ("a", "scorecard", 0.0, 40)),
    ("a", "majority", None, None),
)


def test_tasks_count_equally_in_the_mean_and_a_missing_one_leaves_none():
    accuracy, size = tasks_report.tables(results_of(*RUNS))
    assert accuracy.frame.to_dict("list") == {
        "task": ["z", "a", "mean"],
        "small": ["0.700", "0.900", "0.800"],
        "scorecard": ["0.900", "1.000", "0.950"],
        "majority": ["0.500", "missing", "missing"],
    }
    assert "1 of 7 runs are missing" in accuracy.caption
    assert size.frame.iloc[-1].tolist() == ["mean", "4", "30"]


def test_the_settings_of_one_learner_make_one_line():
    overall, by_task = tasks_report.figures(results_of(*RUNS), PlotOptions())
    (line,) = overall.figure.axes[0].lines
    assert line.get_xydata().ravel() == pytest.approx([4, 0.8, 30, 0.95])
    assert [axes.get_title() for axes in by_task.figure.axes] == ["z", "a"]


def test_a_copy_is_found_by_its_name_or_in_the_folders_of_its_url(tmp_path):
    download = Download("http://127.0.0.1:9/data/names/Greek.txt", "0" * 64)
    assert copy_in(tmp_path, download) == tmp_path / "Greek.txt"
    (tmp_path / "names").mkdir()
    (tmp_path / "names" / "Greek.txt").touch()
    assert copy_in(tmp_path, download) == tmp_path / "names" / "Greek.txt"
