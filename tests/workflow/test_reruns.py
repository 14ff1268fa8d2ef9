"""What a change recomputes, on real Snakemake runs."""

import os
import shutil
import subprocess
import sys

from shufflelab.common.bundle import BUNDLE
from shufflelab.common.files import read_json


def append_comment(path):
    path.write_text(path.read_text() + "\n# edited\n")


def test_only_what_is_new_is_computed(lab):
    lab.write(learners=["greedy"])
    lab.run()
    first = lab.rows()
    assert (lab.computed, len(first)) == (2, 2)

    grid = {"n": [12, 8], "train_size": [40], "noise": [0.0]}
    lab.write(learners=["probes:Constant", "greedy"], grid=grid, repeats=3)
    assert "12 runs, 2 cached, 10 remaining" in lab.run("--dry-run").stdout
    assert lab.computed == 0
    lab.run()
    assert (lab.computed, len(lab.rows())) == (10, 12)

    lab.write(learners=["greedy"])
    lab.run()
    assert lab.computed == 0
    assert lab.rows().equals(first)

    lab.write("other", learners=["greedy", "probes:Constant"], figures={"average": "mean"})
    lab.run(name="other")
    assert lab.computed == 0

    append_comment(lab.folder / "probes.py")
    lab.run(name="other")
    assert lab.computed == 2

    before = (lab.folder / "book.txt").stat()
    lab.write_text(seed=1)
    os.utime(lab.folder / "book.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    lab.run()
    assert lab.computed == 2
    assert not lab.rows()["positive_rate"].equals(first["positive_rate"])


def test_changed_code_reruns_the_learners_that_import_it(lab):
    checkout = lab.folder / "checkout"
    for name in ("src", "workflow", "config"):
        shutil.copytree(BUNDLE / name, checkout / name)
    shutil.copy(BUNDLE / "Snakefile", checkout)
    source = checkout / "src" / "shufflelab"
    # A new path would mean compiling everything afresh.
    env = os.environ | {"PYTHONPATH": str(checkout / "src"), "NUMBA_DISABLE_JIT": "1"}
    (source / "learners" / "helper.py").write_text("ANSWER = 1\n")
    (source / "learners" / "fixed.py").write_text(
        "from shufflelab.learners.base import PatternLearner\n"
        "from shufflelab.learners.helper import ANSWER\n"
        "from shufflelab.language.ideal import ShuffleIdeal\n"
        "class Fixed(PatternLearner):\n"
        "    positive_label = None\n"
        "    def _learn(self, strings, positive):\n"
        "        return ShuffleIdeal('a' * ANSWER)\n"
    )
    with (source / "experiments" / "learners" / "registry.py").open("a") as registry:
        registry.write('LEARNERS["fixed"] = RegisteredLearner(".fixed:Fixed")\n')
    lab.write(learners=["fixed", "majority"], repeats=1)
    lab.run(env=env)

    (source / "learners" / "helper.py").write_text("ANSWER = 1 + 1\n")
    shutil.rmtree(lab.folder / ".shufflelab" / ".snakemake")
    lab.run(env=env)
    assert lab.computed == 1
    assert lab.rows()["hypothesis"][0] == "aa"

    curves = source / "reporting" / "curves.py"
    curves.write_text(curves.read_text().replace("Error and time", "A new title"))
    lab.run(env=env)
    assert lab.computed == 0
    assert "A new title" in (lab.folder / "results/study/report.html").read_text()


def test_results_depend_on_neither_cores_nor_folder_nor_launcher(lab, shufflelab):
    lab.write(learners=["greedy", "kernel"], grid={"n": [8, 12], "train_size": [40]})
    lab.run("--cores", 1)
    elsewhere = lab.folder / "a folder's $name {x}"
    elsewhere.mkdir()
    for name in ("book.txt", "study.yaml"):
        shutil.copy(lab.folder / name, elsewhere)
    snakemake = [sys.executable, "-m", "snakemake", "-s", BUNDLE / "Snakefile", "--cores", "2"]
    config = ["--config", "study=study.yaml", "threads=2"]
    for more in ([], ["--report", elsewhere / "snakemake.html"]):
        done = subprocess.run([*snakemake, *more, *config], cwd=elsewhere, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()
    assert "main.png" in (elsewhere / "snakemake.html").read_text()
    assert (
        "agree in all 8"
        in shufflelab("compare", "results/study", elsewhere / "results/study").stdout
    )

    provenance = read_json(lab.folder / "results/study/provenance.json")
    assert provenance["study"]["seed"] == 2014
    assert {"numpy", "scikit-learn", "snakemake"} <= provenance["packages"].keys()
    assert provenance["machine"]["cores"] == os.cpu_count()
    assert bool(provenance["commit"]) == (BUNDLE / ".git").exists()
    (corpus,) = provenance["corpora"].values()
    assert len(corpus["files"][0]["sha256"]) == 64

    lab.write(learners=["greedy"], seed=1)
    (lab.folder / "study.yaml").replace(elsewhere / "study.yaml")
    assert "--overwrite" in shufflelab("run", elsewhere / "study.yaml", code=1).stderr
