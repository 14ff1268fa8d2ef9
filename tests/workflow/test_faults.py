"""Failing learners and interrupted runs, on real Snakemake runs."""

import errno
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial

import psutil
import pytest

from shufflelab.common.errors import InputError
from shufflelab.workflow import launch


@contextmanager
def started(lab):
    command = [sys.executable, "-m", "shufflelab", "run", "study.yaml"]
    command += ["--cores", "1", "--", "results/study/runs.csv"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    # Tests started in the background ignore Ctrl-C, and the command would inherit that.
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    options = {"cwd": lab.folder, "start_new_session": True, "preexec_fn": heed_ctrl_c}
    with subprocess.Popen(command, **options, **pipes) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_for_learner(lab, process):
    while not (lab.folder / "waiting").exists():
        assert process.poll() is None, process.communicate()
        time.sleep(0.05)


def test_failures_become_rows_and_errors_are_retried(lab):
    learners = ["probes:Raises", "probes:Spins", "probes:Killed", "probes:Constant"]
    # Less than a worker takes to start.
    lab.write(learners=learners, repeats=1, timeout=0.5)
    assert "2 runs ended in an error" in lab.run(whole=True, code=1).stderr
    rows, results = lab.rows(), lab.folder / "results" / "study"
    assert rows["status"].tolist() == ["error", "timeout", "error", "ok"]
    assert re.fullmatch(r"RuntimeError: .* \(probes.py, line \d+\)", rows["message"][0])
    assert "memory" in rows["message"][2]
    (job_log,) = lab.folder.glob(".shufflelab/logs/runs/study/probes-raises*.log")
    for log in (results / "runs.log", job_log):
        assert re.search("about to fail.*Traceback.*RuntimeError", log.read_text(), re.S)
    with suppress(psutil.NoSuchProcess):
        assert psutil.Process(int((lab.folder / "child").read_text())).status() == "zombie"
    for name in ("tables/error.md", "tables/error.tex", "figures/index.json", "report.html"):
        assert "3 of 4 runs are missing" in (results / name).read_text()
    assert "<b>today" not in (results / "report.html").read_text()

    (lab.folder / "mended").touch()
    lab.run()
    assert lab.computed == 2
    assert lab.rows()["status"].tolist() == ["ok", "timeout", "ok", "ok"]

    lab.write(learners=learners, repeats=1, timeout=3)
    assert "3 cached, 1 remaining" in lab.run("--dry-run").stdout


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("import sys\nsys.exit(0)", "sys.exit"),
        ("class Model:\n    def __init__(self):\n        {}['key']", "KeyError.*mine.py, line 3"),
    ],
)
def test_a_learner_that_cannot_be_made_is_refused(lab, source, message):
    (lab.folder / "mine.py").write_text(source)
    lab.write(learners=["mine:Model"])
    assert re.search(message, lab.run(code=1).stderr)


def test_a_file_system_without_locks_is_named_with_a_way_out(tmp_path, monkeypatch):
    def flock(*_):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(launch.fcntl, "flock", flock)
    with pytest.raises(InputError, match=r"cannot lock files.*--cache.*--nolock"):
        launch.exclusive(tmp_path, is_wanted=True).__enter__()
    with launch.exclusive(tmp_path, is_wanted=False) as lock:
        assert not lock.closed


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_carries_on_after_an_interruption(lab, interruption):
    lab.write(learners=["probes:WaitsAtItsSecondFit"])
    with started(lab) as process:
        wait_for_learner(lab, process)
        os.killpg(process.pid, interruption)
        _, said = process.communicate(timeout=120)
    assert ("Finished runs are kept" in said) == (interruption == signal.SIGINT)
    assert not (lab.folder / "results").exists()
    (lab.folder / "go").touch()
    lab.run()
    assert lab.computed == 1
    assert lab.rows()["status"].tolist() == ["ok", "ok"]


def test_killing_the_command_alone_stops_snakemake_and_its_jobs(lab):
    lab.write(learners=["probes:Waits"])
    with started(lab) as process:
        wait_for_learner(lab, process)
        members = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        deadline = time.monotonic() + 60
        while any(map(is_alive, members)):
            assert time.monotonic() < deadline
            time.sleep(0.1)


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != "zombie"


def test_the_same_command_carries_on_after_a_full_disk(lab):
    (lab.folder / "full").mkdir()
    (lab.folder / "full" / "sitecustomize.py").write_text(
        "import errno, pathlib\n"
        "whole, stored = pathlib.Path.write_text, []\n"
        "def write_text(path, text, **options):\n"
        "    stored.extend([path] * path.match('.shufflelab/runs/*/*'))\n"
        "    if len(stored) < 2:\n"
        "        return whole(path, text, **options)\n"
        "    whole(path, text[:9], **options)\n"
        "    raise OSError(errno.ENOSPC, 'No space left on device')\n"
        "pathlib.Path.write_text = write_text\n"
    )
    lab.write(learners=["probes:Constant"], repeats=3)
    said = lab.run(code=1, env=os.environ | {"PYTHONPATH": str(lab.folder / "full")}).stderr
    assert "Free some space" in said
    assert lab.computed == 1
    lab.run()
    assert lab.computed == 2


def test_a_second_run_waits_for_the_first(lab):
    lab.write(learners=["probes:Waits"])
    with started(lab) as first:
        wait_for_learner(lab, first)
        with started(lab) as second:
            assert "Waiting for another run" in second.stderr.readline()
            (lab.folder / "go").touch()
            assert "2 cached, 0 remaining" in second.communicate()[0]
            assert (first.wait(), second.returncode) == (0, 0)
    assert (len(lab.stored()), lab.rows()["status"].tolist()) == (2, ["ok", "ok"])


def test_a_stale_lock_is_cleared_by_the_command_in_the_message(lab):
    lab.write(learners=["probes:Constant"])
    lock = lab.folder / ".snakemake" / "locks" / "0.output.lock"
    lock.parent.mkdir(parents=True)
    lock.write_text(".shufflelab/studies/study/checked\n")
    remedy = lab.run(code=1).stderr.partition("with: shufflelab ")[2]
    lab.command(*shlex.split(remedy))
    assert not lock.exists()


MODULE = """\
import shufflelab

module lab:
    snakefile: shufflelab.SNAKEFILE
    config: {"study": "study.yaml"}

use rule * from lab exclude all as lab_*
"""


def test_a_workflow_that_uses_ours_as_a_module_fails_with_its_runs(lab):
    (lab.folder / "Snakefile").write_text(MODULE)
    (lab.folder / "mine.py").write_text(
        "from pathlib import Path\nfrom probes import Constant\n"
        "class EditsItself(Constant):\n    def fit(self, strings, labels):\n"
        "        with Path(__file__).open('a') as code:\n            code.write('EDITED = 1\\n')\n"
    )
    lab.write(learners=["mine:EditsItself", "probes:Raises"])
    printed = lab.snakemake("results/study/runs.csv", snakefile="Snakefile", code=1)
    assert "2 runs ended in an error" in printed
    assert "edited while the study ran" in printed
