"""A project in git, as a co-author finds it: with the results, and with no cache."""

import json
import random
import shutil
import subprocess

import pandas as pd
import pytest

from shufflelab import load_results
from shufflelab.analysis.provenance import StoredStudy
from shufflelab.common.bundle import shipped_studies
from shufflelab.pipeline.requests import Loaded
from shufflelab.pipeline.study_files import load_study
from shufflelab.workflow.standing import changed_study_keys
from tests.workflow.conftest import Lab
from tests.workflow.test_reruns import edit

BEAM = """\
from pathlib import Path

class Beam:
    def fit(self, strings, labels):
        self.words = (Path(__file__).parent / "words.txt").read_text().split()
        return self

    def predict(self, strings):
        return [int(any(word in string for word in self.words)) for string in strings]
"""
STUDY = """\
corpus: {kind: labelled, file: data.csv}
repeats: 2
learners: [majority, "beam:Beam"]
metrics: [f1]
tables:
  f1: {metric: test_f1, labels: {majority: Baseline}}
"""


def git(folder, *arguments):
    who = ["-c", "user.name=Ada", "-c", "user.email=ada@example.org", "-c", "commit.gpgsign=false"]
    command = ["git", *who, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def write_project(folder):
    generator = random.Random(0)
    strings = ["".join(generator.choices("abc", k=8)) for _ in range(60)]
    rows = "".join(f"{string},{int('ab' in string)}\n" for string in strings)
    (folder / "data.csv").write_text(f"string,label\n{rows}")
    (folder / "words.txt").write_text("ab\ncc\n")
    (folder / "beam.py").write_text(BEAM)
    (folder / "study.yaml").write_text(STUDY)


def text_table(lab):
    return pd.read_csv(lab.folder / "results/study/runs.csv", dtype=str).set_index("run_id")


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_co_author_checks_redraws_extends_and_reproduces(lab, tmp_path_factory):
    write_project(lab.folder)
    ended = lab.run(whole=True)
    assert "code/beam.py" in ended.stderr
    git(lab.folder, "init", "-q")
    git(lab.folder, "add", "-A")
    git(lab.folder, "commit", "-qm", "Results")
    tracked = git(lab.folder, "ls-files").splitlines()
    assert "results/study/runs.csv" in tracked
    assert not [name for name in tracked if name.startswith((".shufflelab", ".snakemake"))]

    # The clone has other times, another path, and the line ends of Windows.
    place = tmp_path_factory.mktemp("elsewhere") / "clone"
    git(lab.folder, "clone", "-q", "-c", "core.autocrlf=true", ".", place)
    assert b"\r\n" in (place / "data.csv").read_bytes()
    clone = Lab(place, lambda *words, **options: lab.command(*words, cwd=place, **options))
    results, study = place / "results/study", place / "study.yaml"

    def check(code):
        before = clone.files()
        printed = clone.command("run", "study.yaml", "--check", code=code).stdout
        assert clone.files() == before
        return printed

    assert "up to date" in check(0)

    # A heading needs no data, no learner and no cache.
    edit(study, "Baseline", "Commoner label")
    assert "the study changed in tables" in check(1)
    for name in ("data.csv", "beam.py"):
        (place / name).rename(place.parent / name)
    assert "out of date" not in clone.command("plot", "study.yaml").stderr
    assert "Commoner label" in (results / "tables/f1.tex").read_text()
    assert not (place / ".shufflelab").exists()
    for name in ("data.csv", "beam.py"):
        (place.parent / name).rename(place / name)
    assert "up to date" in check(0)

    # One more learner: the runs of the others keep their times and their predictions.
    edit(study, '"beam:Beam"', '"beam:Beam", "probes:Constant"')
    assert "2 runs: new in the study" in check(1)
    assert "not those that study.yaml asks for" in clone.command("plot", "study.yaml").stderr
    assert "6 runs, 4 cached, 2 remaining" in clone.run(whole=True).stdout
    first, second = text_table(lab), text_table(clone)
    assert (clone.computed, len(second)) == (2, 6)
    assert second.loc[first.index, first.columns].equals(first)
    theirs, ours = load_results(lab.folder / "results/study"), load_results(results)
    for run_id in first.index:
        assert ours.predictions(run_id).equals(theirs.predictions(run_id))
    assert not list(results.rglob("*.edited*"))
    assert "up to date" in check(0)
    assert "0 cached, 6 remaining" in clone.run("--recompute", "--dry-run", whole=True).stdout

    edit(place / "beam.py", "any(", "all(")
    assert "2 runs: beam.py changed" in check(1)
    assert "2 runs: beam.py changed" in clone.run("--dry-run", whole=True).stdout
    printed = clone.command("reproduce", "results/study").stdout
    assert "agree in all 6 runs" in printed
    assert "The project's beam.py differs from code/beam.py" in printed
    assert "probes.py differs" not in printed


@pytest.mark.parametrize("name", shipped_studies())
def test_a_study_equals_its_own_stored_form(name):
    resolved = load_study(shipped_studies()[name]).resolved()
    stored = json.loads(json.dumps(StoredStudy.model_validate(resolved).as_json()))
    assert changed_study_keys(stored, resolved) == []
    assert changed_study_keys(stored, resolved | {"seed": 1}) == ["seed"]


def test_runs_that_leave_a_folder_are_not_lost_where_no_cache_had_them(lab):
    write_project(lab.folder)
    lab.run()
    results, study = lab.folder / "results/study", lab.folder / "study.yaml"
    first, stored = text_table(lab), load_results(results)
    predictions = {run_id: stored.predictions(run_id) for run_id in first.index}
    shutil.rmtree(lab.folder / ".shufflelab")

    edit(study, ', "beam:Beam"', "")
    edit(study, "repeats: 2", "repeats: 1")
    lab.run()
    assert len(text_table(lab)) == 1

    study.write_text(STUDY)
    assert "4 runs, 4 cached, 0 remaining" in lab.run(whole=True).stdout
    assert text_table(lab).equals(first)
    stored = load_results(results)
    assert all(stored.predictions(run_id).equals(known) for run_id, known in predictions.items())

    (results / "predictions.npz").unlink()
    printed = lab.command("run", "study.yaml", "--check", code=1).stdout
    assert "4 runs: predictions.npz is gone" in printed


def test_a_module_that_is_not_found_is_not_said_to_have_changed(tmp_path):
    path = tmp_path / "beam.py"
    loaded = Loaded(modules={path: ("beam", "0" * 16)})
    assert list(loaded.changes()) == [f"{path} is gone"]
    path.write_text(BEAM)
    assert list(loaded.changes()) == [f"{path} changed"]


def test_plot_takes_a_new_direction_and_asks_for_a_run_only_for_a_new_metric(lab):
    write_project(lab.folder)
    (lab.folder / "cost.py").write_text("def cost(y_true, y_pred):\n    return y_pred.mean()\n")
    study, table = lab.folder / "study.yaml", lab.folder / "results/study/tables/cost.md"
    edit(study, "[f1]", '[f1, {name: "cost:cost", prefer: lower}]')
    edit(study, "tables:\n", "tables:\n  cost: {metric: test_cost}\n")
    lab.run(whole=True)
    before = table.read_text()

    edit(study, "prefer: lower", "prefer: higher")
    assert "changed in metrics" in lab.command("run", "study.yaml", "--check", code=1).stdout
    assert "out of date" not in lab.command("plot", "study.yaml").stderr
    assert table.read_text() != before
    assert "up to date" in lab.command("run", "study.yaml", "--check").stdout

    edit(study, "[f1, ", "[f1, balanced_accuracy, ")
    edit(study, "tables:\n", "tables:\n  balanced: {metric: test_balanced_accuracy}\n")
    printed = lab.command("plot", "study.yaml", code=1).stderr
    assert "Run the study first" in printed
    assert "must be listed under metrics" not in printed
