"""What a change recomputes, on real Snakemake runs."""

import os
import shutil

import pandas as pd

from shufflelab.common.bundle import BUNDLE
from shufflelab.common.files import read_json
from tests.workflow.test_faults import started, wait_for_learner
from tests.workflow.test_targets import rules_run

# Its hypothesis shows which code ran. No import statement leads to `helper`.
MINE = '''\
"""A learner of one's own."""
import importlib, sys
from pathlib import Path
from probes import Constant
sys.path.append(str(Path(__file__).parents[1] / "lib"))

class Model(Constant):
    hypothesis_ = sys.modules["package"].NAME + importlib.import_module("helper").NAME
'''


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_only_what_is_new_is_computed(lab):
    lab.write(learners=["greedy"])
    lab.run()
    first = lab.rows()
    assert (lab.computed, len(first)) == (2, 2)

    grid = {"n": [12, 8], "train_size": [40], "noise": [0.0]}
    lab.write(learners=["probes:Constant", "greedy"], grid=grid, repeats=3)
    before = lab.files()
    assert "12 runs, 2 cached, 10 remaining" in lab.run("--dry-run").stdout
    assert lab.files() == before
    lab.run()
    assert (lab.computed, len(lab.rows())) == (10, 12)

    lab.write(learners=["greedy"])
    lab.run()
    assert lab.computed == 0
    assert lab.rows().equals(first)

    lab.write("other", learners=["greedy", "probes:Constant"])
    lab.run("--recompute", "probes:Constant", name="other")
    assert lab.computed == 2
    assert lab.rows("other")["fit_seconds"][::2].tolist() == first["fit_seconds"].tolist()
    assert "0 cached" in lab.command("run", "--recompute", "other.yaml", "-n").stdout
    assert "Did you mean 'greedy'" in lab.run("--recompute", "gredy", code=1).stderr

    before = (lab.folder / "book.txt").stat()
    lab.write_text(seed=1)
    os.utime(lab.folder / "book.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    lab.run()
    assert lab.computed == 2
    assert not lab.rows()["positive_rate"].equals(first["positive_rate"])


def test_each_study_runs_the_code_beside_it_as_it_is_now(lab):
    for name in "ab":
        folder = lab.folder / name
        corpus = {"kind": "text", "train_files": ["../book.txt"], "alphabet": "abcd"}
        lab.write(f"{name}/{name}", learners=["package.mine:Model"], repeats=1, corpus=corpus)
        shutil.copy(lab.folder / "probes.py", folder)
        for path, text in {
            "package/mine.py": MINE,
            "package/__init__.py": "NAME = 'p'",
            "lib/helper.py": f"NAME = '{name}'",
        }.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text)

    def run():
        with lab.counting():
            targets = [f"results/{name}/runs.csv" for name in "ab"]
            lab.command("run", "a/a.yaml", "b/b.yaml", "--", *targets)
        return [lab.rows(name)["hypothesis"][0] for name in "ab"]

    assert run() == ["pa", "pb"]
    edit(lab.folder / "a/package/mine.py", 'of one\'s own."""', 'of mine."""\n\n# A comment.')
    run()
    assert "Nothing to be done" in (lab.folder / ".shufflelab/snakemake.log").read_text()
    edit(lab.folder / "a/package/__init__.py", "'p'", "'q'")
    edit(lab.folder / "b/lib/helper.py", "'b'", "'c'")
    assert run() == ["qa", "pc"]
    assert (lab.folder / "results/b/code/lib/helper.py").read_text() == "NAME = 'c'"


def test_an_edit_during_a_run_is_not_stored_as_the_old_code(lab):
    mine = lab.folder / "mine.py"
    mine.write_text(
        "from probes import Constant\nclass Model(Constant):\n    hypothesis_ = 'old'\n"
    )
    # The check imports this module after the runs are planned, and before any worker starts.
    (lab.folder / "gate.py").write_text(
        "import sys\nfrom probes import Constant, Waits\n"
        "if 'check' in sys.argv:\n    Waits().fit([], [])\n"
    )
    lab.write(learners=["gate:Constant", "mine:Model"], repeats=1)
    with started(lab) as process:
        wait_for_learner(lab, process)
        edit(mine, "old", "new")
        (lab.folder / "go").touch()
        assert "edited while the study ran" in process.communicate()[1]
    assert lab.rows()["hypothesis"][1] == "new"
    edit(mine, "new", "old")
    lab.run()
    assert lab.rows()["hypothesis"][1] == "old"
    assert not read_json(lab.folder / "results/study/provenance.json")["warnings"]


def test_an_edit_to_our_code_or_to_a_rule_reruns_what_depends_on_it(lab):
    checkout = lab.folder / "checkout"
    for name in ("src", "workflow", "config"):
        shutil.copytree(BUNDLE / name, checkout / name)
    shutil.copy(BUNDLE / "Snakefile", checkout)
    source, rules = checkout / "src" / "shufflelab", checkout / "workflow" / "rules"
    env = os.environ | {"PYTHONPATH": str(checkout / "src")}
    lab.write(learners=["greedy", "majority"], repeats=1)

    def snakemake(*more):
        options = {"snakefile": checkout / "Snakefile", "env": env}
        printed = lab.snakemake(*more, "--config", "study=study.yaml", **options)
        shutil.rmtree(lab.folder / ".snakemake")
        return printed

    def pending_after(path, old, new):
        before = path.read_text()
        edit(path, old, new)
        printed = snakemake("--dry-run")
        path.write_text(before)
        return printed

    snakemake()
    printed = pending_after(source / "learners" / "greedy.py", "\nclass ", "\nNEW = 1\nclass ")
    assert "learner=greedy" in printed
    assert "learner=majority" not in printed
    printed = pending_after(source / "reporting/figures/files.py", "_PHONE_DPI", "_SMALL_DPI")
    assert {"figures", "report"} <= rules_run(printed) <= {"figures", "tables", "report", "all"}
    printed = pending_after(rules / "reports.smk", "jobs tables", "jobs  tables")
    assert rules_run(printed) == {"tables", "report", "all"}
    edit(rules / "runs.smk", "    threads:", "    # A comment.\n    threads:")
    assert "Nothing to be done" in snakemake()


def test_damage_to_the_cache_or_the_results_costs_only_time(lab, shufflelab):
    lab.write(learners=["greedy"], repeats=3)
    lab.run()
    first = lab.rows().drop(columns=["fit_seconds", "fit_cpu_seconds", "predict_seconds"])
    results = [lab.folder / "results/study" / name for name in ("runs.csv", "reuse.json.xz")]
    for number, path in enumerate([*results, *(lab.folder / ".shufflelab").rglob("*.json")]):
        if ".written" not in path.parts:
            path.write_bytes(path.read_bytes()[: number % 2 * 200])
    lab.run()
    assert lab.computed == 3
    assert lab.rows()[first.columns].equals(first)


def test_an_upgrade_of_a_package_that_a_learner_loads_is_noticed(lab):
    installed = lab.folder / "site-packages"
    (installed / "dep-1.dist-info").mkdir(parents=True)
    (installed / "dep.py").touch()
    (installed / "dep-1.dist-info" / "top_level.txt").write_text("dep")
    (installed / "dep-1.dist-info" / "METADATA").write_text("Name: dep\nVersion: 1\n")
    (lab.folder / "mine.py").write_text("import dep\nfrom probes import Constant\n")
    lab.write(learners=["mine:Constant"])
    env = os.environ | {"PYTHONPATH": str(installed)}
    lab.run(env=env)
    edit(installed / "dep-1.dist-info" / "METADATA", "1", "2")
    lab.run(env=env)
    assert lab.computed == 2


LEXICON = """
from pathlib import Path
from probes import Constant

class Model(Constant):
    def fit(self, strings, labels):
        self.hypothesis_ = (Path(__file__).parent / "words" / "lexicon.txt").read_text()
        with open("log.txt", "a") as log:
            log.write("fitted")
        Path("log.txt").read_text()
"""


def test_a_file_that_a_learner_reads_is_watched_in_a_copy_and_by_reproduce(lab, tmp_path_factory):
    (lab.folder / "mine.py").write_text(LEXICON)
    (lab.folder / "words").mkdir()
    (lab.folder / "words" / "lexicon.txt").write_text("old")
    lab.write(learners=["mine:Model"])
    lab.run()
    copy = tmp_path_factory.mktemp("copy") / "project"
    shutil.copytree(lab.folder, copy)
    lab.run(cwd=copy)
    assert len(list(copy.glob(".shufflelab/runs/*/*"))) == 2
    assert (copy / "log.txt").read_text() == "fitted" * 2

    edit(lab.folder / "words" / "lexicon.txt", "old", "new")
    lab.run()
    assert (lab.computed, lab.rows()["hypothesis"][0]) == (2, "new")
    assert list(read_json(lab.folder / "results/study/provenance.json")["files_read"]) == [
        "words/lexicon.txt"
    ]
    assert "agree in all 2 runs" in lab.command("reproduce", "results/study").stdout
    edit(lab.folder / "words" / "lexicon.txt", "new", "newer")
    said = lab.command("reproduce", "results/study", code=1).stdout
    assert "words/lexicon.txt is not the file" in said


def test_a_stored_run_that_was_altered_is_computed_again(lab):
    lab.write(learners=["probes:Constant"])
    lab.run()
    shutil.rmtree(lab.folder / "results")
    edit(next(iter(lab.stored())), '"threads":1', '"threads":2')
    assert "1 cached, 1 remaining" in lab.run("--dry-run").stdout


def test_a_package_installed_in_a_target_folder_is_no_code_of_the_users(lab):
    target = lab.folder / "libs"
    (target / "dep-1.dist-info").mkdir(parents=True)
    (target / "dep.py").touch()
    (target / "dep-1.dist-info" / "RECORD").write_text("dep.py,,\n")
    (target / "dep-1.dist-info" / "METADATA").write_text("Name: dep\nVersion: 1\n")
    (lab.folder / "mine.py").write_text("import dep\nfrom probes import Constant\n")
    lab.write(learners=["mine:Constant"])
    lab.run(env=os.environ | {"PYTHONPATH": str(target)})
    copied = {path.name for path in (lab.folder / "results/study/code").rglob("*")}
    assert copied == {"mine.py", "probes.py"}


def test_an_added_figure_is_redrawn_with_the_rest(lab):
    lab.write(learners=["probes:Constant"])
    lab.run(whole=True)
    lab.command("plot", "results/study", "--name", "mine", "--x", "n", "--y", "test_error")
    figures = lab.folder / "results/study/figures"
    before = (figures / "mine.png").read_bytes()
    lab.write(learners=["probes:Constant"], grid={"n": [8, 12], "train_size": [40]})
    lab.run(whole=True)
    assert set(pd.read_csv(figures / "mine.csv")["n"]) == {8, 12}
    assert (figures / "mine.png").read_bytes() != before
