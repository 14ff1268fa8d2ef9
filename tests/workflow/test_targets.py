"""The workflow as a Snakemake user meets it, on real Snakemake runs."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.rule_graph import PAGE, rule_graph
from shufflelab import load_results
from shufflelab.common.bundle import BUNDLE
from shufflelab.common.files import read_json


def rules_run(printed):
    return set(re.findall(r"^(?:local)?rule (\w+):", printed, re.M))


def test_a_file_is_built_by_its_name_with_only_what_it_needs(lab):
    corpus = {"kind": "text", "train_files": ["../../book.txt"], "alphabet": "abcd"}
    lab.write("config/studies/mine", learners=["greedy"], corpus=corpus)
    results = lab.folder / "results" / "mine"

    printed = lab.snakemake("results/mine/figures/main.pdf")
    assert rules_run(printed) == {"corpus", "check", "runs", "collect", "figure"}
    assert not (results / "tables").exists()
    assert rules_run(lab.snakemake("results/mine/tables/error.tex")) == {"table"}
    assert {path.stem for path in (results / "tables").iterdir()} == {"error"}
    (results / "figures" / "notes.txt").write_text("mine")
    assert rules_run(lab.snakemake("results/mine/report.html")) == {"figures", "tables", "report"}
    assert (results / "figures" / "notes.txt").read_text() == "mine"

    shutil.rmtree(lab.folder / ".snakemake")
    files = [f"results/mine/{name}" for name in ("report.html", "runs.csv", "tables/time.md")]
    assert "Nothing to be done" in lab.snakemake(*files, "results/mine/figures/main.png")
    summary = lab.snakemake(files[0], "--summary")
    assert ".shufflelab/studies/mine/greedy-0.json" in summary
    assert "update pending" not in summary

    lab.snakemake("results/mine/runs.csv", "--forcerun", "runs")
    assert lab.computed == 2
    lab.snakemake("results/mine/figures/mian.pdf", code=1)
    assert "'main'" in (lab.folder / ".shufflelab/logs/figure/mine/mian.log").read_text()


def test_two_targets_of_one_rule_are_built_on_a_fresh_cache(lab):
    for name in "ab":
        lab.write(f"config/studies/{name}", learners=["majority"], corpus={"kind": "uniform"})
    lab.snakemake("results/a/report.html", "results/b/report.html")
    assert len(lab.rows("a")) == len(lab.rows("b")) == 2


@pytest.mark.parametrize("limit", [(), ("--max-jobs-per-timespan", "50/1s")])
def test_the_scheduler_sleeps_while_jobs_run_unless_the_user_limits_their_rate(lab, limit):
    rules = "rule wait:\n    output: touch('{n}.done')\n    shell: 'sleep {wildcards.n}'\n"
    (lab.folder / "Snakefile").write_text(
        f"include: {str(BUNDLE / 'workflow/Snakefile')!r}\n{rules}"
    )
    targets = "0.done", "2.done", "3.done"
    printed = lab.snakemake(*targets, "-c1", "--verbose", *limit, snakefile="Snakefile")
    assert (printed.count("Ready jobs:") > len(targets)) == bool(limit)


def test_the_strings_that_runs_draw_from_are_files_on_request(lab):
    (lab.folder / "book.txt").rename(lab.folder / "{book}.txt")
    text = {"kind": "text", "train_files": ["{book}.txt"], "alphabet": "abcd"}
    lab.write(learners=["greedy"], corpus=text)
    lab.run()
    folder = lab.folder / "results" / "study"
    assert not (folder / "strings").exists()
    lab.command("run", "study.yaml", "--", "results/study/strings/train-8.txt")
    train, test = (
        (folder / f"strings/{part}-8.txt").read_text().split() for part in ("train", "test")
    )
    assert "".join(train + test) == (lab.folder / "{book}.txt").read_text()
    run = load_results(folder).replay(lab.rows()["run_id"][1])
    assert set(run.train) < set(train)
    assert set(run.test) < set(test)

    lab.write(learners=["greedy"], grid={"n": 8, "corpus": [text, {"kind": "uniform"}]})
    said = lab.command("run", "study.yaml", "--", "results/study/strings/train-8.txt", code=1)
    assert "strings/uniform-abcdefgh/train-8.txt" in said.stderr


def test_the_graph_reads_like_the_experiment_and_changes_nothing(lab):
    before = lab.files()
    resources = "resources={kernel: {mem_mb: 16000, slurm_partition: big}, majority: {mem: 2GB}}"
    printed = lab.snakemake("results/paper/report.html", "--dry-run", "--config", resources)
    assert lab.files() == before
    steps = {"download", "abstracts", "corpus", "check", "runs", "collect", "figures", "tables"}
    assert rules_run(printed) == {*steps, "report"}
    for name in ("nsf/Part1.zip", "nsf/1993.json", "corpora/nsf-1993-1992-abcdefgh/content.json"):
        assert f".shufflelab/{name}" in printed
    asked = dict(re.findall(r"learner=(\w+).*\n\s*resources: (.*)", printed))
    assert {"mem_mb=16000", "slurm_partition=big"} <= set(asked["kernel"].split(", "))
    assert "mem_mb=6000" in asked["greedy"]
    assert "mem_mb=2000" in asked["majority"]
    assert "big" not in asked["greedy"]


@pytest.mark.slow
def test_the_manual_shows_the_real_rule_graph():
    assert rule_graph() in PAGE.read_text(encoding="utf-8"), "Run `make docs`."


def test_the_linter_finds_only_what_the_manual_explains(lab):
    findings = re.findall(r"^    \* (.*):$", lab.snakemake("--lint", code=1), re.M)
    assert set(findings) == {"Specify a conda environment or container for each rule."}


def test_results_depend_on_neither_cores_nor_folder_nor_launcher(lab, shufflelab):
    name = "a study's {name} $x"
    lab.write(name, learners=["greedy", "kernel"], grid={"n": [8, 12], "train_size": [40]})
    (lab.folder / "default").mkdir()
    (lab.folder / "profiles" / "default").mkdir(parents=True)
    (lab.folder / "profiles" / "default" / "config.yaml").write_text("executor: touch\n")
    (lab.folder / "random.py").write_text("raise SystemExit('not the standard library')\n")
    command = [Path(sys.executable).with_name("shufflelab")]
    places = ["--output", "out {y}", "--cache", "cache <z>", "--cores", "1"]
    subprocess.run([*command, "run", f"{name}.yaml", *places], cwd=lab.folder, check=True)
    first = lab.folder / "out {y}" / name
    assert (first / "report.html").exists()

    elsewhere = lab.folder / "a folder's $name {x}"
    elsewhere.mkdir()
    shutil.copy(lab.folder / "book.txt", elsewhere)
    shutil.copy(lab.folder / f"{name}.yaml", elsewhere / "study.yaml")
    config = ["--config", "study=study.yaml", "threads=2"]
    lab.snakemake(*config, cwd=elsewhere)
    lab.snakemake("--report", "snakemake.html", *config, cwd=elsewhere)
    assert "summary.csv" in (elsewhere / "snakemake.html").read_text()
    assert "agree in all 8" in shufflelab("compare", first, "results/study", cwd=elsewhere).stdout

    provenance = read_json(first / "provenance.json")
    assert provenance["study"]["seed"] == 2014
    assert {"numpy", "scikit-learn", "snakemake"} <= provenance["packages"].keys()
    assert provenance["machine"]["cores"] == os.cpu_count()
    assert bool(provenance["commit"]) == (BUNDLE / ".git").exists()
    (corpus,) = provenance["corpora"].values()
    assert len(corpus["files"][0]["sha256"]) == 64
