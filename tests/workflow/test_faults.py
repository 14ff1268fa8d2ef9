"""Failing learners and interrupted runs, on real Snakemake runs."""

import os
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import partial

import pytest

from shufflelab.common.files import read_json


@contextmanager
def started(lab):
    command = [sys.executable, "-m", "shufflelab", "run", "study.yaml"]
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
    lab.write(learners=learners, repeats=1, timeout=2)
    assert "2 runs ended in an error" in lab.run(code=1).stderr
    rows, results = lab.rows(), lab.folder / "results" / "study"
    assert rows["status"].tolist() == ["error", "timeout", "error", "ok"]
    assert "memory" in rows["message"][2]
    for name in ("tables/error.md", "tables/error.tex", "figures/index.json", "report.html"):
        assert "3 of 4 runs are missing" in (results / name).read_text()
    assert "<b>today" not in (results / "report.html").read_text()

    (lab.folder / "mended").touch()
    lab.run()
    assert lab.computed == 2
    assert lab.rows()["status"].tolist() == ["ok", "timeout", "ok", "ok"]

    lab.write(learners=learners, repeats=1, timeout=3)
    assert "3 cached, 1 remaining" in lab.run("--dry-run").stdout


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_the_same_command_carries_on_after_an_interruption(lab, interruption):
    lab.write(learners=["probes:Constant", "probes:Waits"], repeats=1)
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


def test_the_same_command_carries_on_after_a_full_disk(lab):
    (lab.folder / "full").mkdir()
    (lab.folder / "full" / "sitecustomize.py").write_text(
        "import errno, pathlib\n"
        "whole, stored = pathlib.Path.write_text, []\n"
        "def write_text(path, text, **options):\n"
        "    stored.extend([path] * ('runs' in path.parts))\n"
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
    assert [read_json(path)["outcome"]["status"] for path in lab.stored()] == ["ok", "ok"]


def test_a_stale_lock_is_cleared_by_the_command_in_the_message(lab):
    lab.write(learners=["probes:Constant"])
    lock = lab.folder / ".shufflelab" / ".snakemake" / "locks" / "0.output.lock"
    lock.parent.mkdir(parents=True)
    lock.write_text("results\n")
    remedy = lab.run(code=1).stderr.partition("with: shufflelab ")[2]
    lab.command(*shlex.split(remedy))
    assert not lock.exists()
