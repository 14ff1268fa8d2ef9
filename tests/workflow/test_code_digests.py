"""Which edits discard a run."""

import os
import re
import shutil

import pytest

from shufflelab.common.bundle import BUNDLE


@pytest.fixture
def own_copy(tmp_path_factory):
    """A copy of shufflelab that a test may edit, and the options that make a command use it."""
    root = tmp_path_factory.mktemp("copy")
    for name in "src", "workflow", "config":
        shutil.copytree(BUNDLE / name, root / name)
    shutil.copy(BUNDLE / "Snakefile", root)
    return root / "src" / "shufflelab", {"env": os.environ | {"PYTHONPATH": str(root / "src")}}


def test_an_edit_discards_just_the_runs_that_loaded_the_module(lab, own_copy):
    package, options = own_copy
    lab.write(corpus={"kind": "uniform", "alphabet": "ab"}, learners=["greedy"])
    lab.run(**options)
    assert lab.computed == 2

    def remaining_after_editing(name):
        with (package / name).open("a") as module:
            module.write("EDITED = True\n")
        return re.search(r"(\d+) remaining", lab.run("--dry-run", **options).stdout)[1]

    for name in (
        "language/automaton_files.py",
        "language/scorecard.py",
        "common/sheets.py",
        "experiments/learners/splits/labelled.py",
        "evaluation/metrics.py",
    ):
        assert remaining_after_editing(name) == "0", name
    # No import at the top of a module leads to it.
    assert remaining_after_editing("experiments/learners/splits/drawn.py") == "2"
    lab.run(**options)
    assert lab.computed == 2


def test_a_folder_whose_name_ends_in_packages_is_the_users(lab, shufflelab):
    project = lab.folder / "my-packages" / "project"
    project.mkdir(parents=True)
    (project / "study.yaml").write_text(
        "corpus: {kind: uniform, alphabet: ab}\ngrid: {n: 6}\nrepeats: 1\nlearners: ['mine:make']"
    )
    (project / "mine.py").write_text(
        "import importlib\nmake = importlib.import_module('hidden').DummyClassifier\n"
    )
    hidden = "from sklearn.dummy import DummyClassifier\n"
    (project / "hidden.py").write_text(hidden)
    shufflelab("run", "study.yaml", "--", "results/study/runs.csv", cwd=project)
    assert "0 remaining" in shufflelab("run", "study.yaml", "-n", cwd=project).stdout
    (project / "hidden.py").write_text(f"{hidden}EDITED = True\n")
    assert "1 remaining" in shufflelab("run", "study.yaml", "-n", cwd=project).stdout
