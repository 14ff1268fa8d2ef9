import re
import subprocess
import sys
import time

STUDY = """\
corpus: {kind: builtin, alphabet: abcd}
grid: {n: [12, 16], train_size: 128}
test_size: 128
repeats: 3
learners: [greedy, kernel, "mine:Gated"]
"""
# On the cluster its second fit hangs, once, so that the test can cancel a job half way.
LEARNER = """\
import os, time
from pathlib import Path
from sklearn.dummy import DummyClassifier

class Gated(DummyClassifier):
    fits = 0

    def fit(self, X, y):
        Gated.fits += 1
        if job := os.environ.get("SLURM_JOB_ID"):
            folder = Path(__file__).parent
            if Gated.fits == 2 and not (folder / "hanging").exists():
                (folder / "hanging").write_text(job)
                time.sleep(600)
            with open(folder / "fits", "a") as log:
                print(job, file=log)
        return super().fit(X, y)
"""
# There is no accounting database, and no need to spare this scheduler.
FOR_THIS_CLUSTER = [
    *("--slurm-status-command", "squeue", "--slurm-no-account"),
    *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"),
]


def test_slurm_gives_the_local_results_though_a_job_is_cancelled(slurm, shufflelab, tmp_path):
    folder = tmp_path / "my $work"
    folder.mkdir()
    (folder / "my sweep.yaml").write_text(STUDY)
    (folder / "mine.py").write_text(LEARNER)
    hanging = folder / "hanging"
    run = slurm.start(
        *(sys.executable, "-m", "shufflelab", "run", "my sweep.yaml", "--profile", "slurm"),
        *("--threads", "2", "--", *FOR_THIS_CLUSTER),
        *("--config", "resources={kernel: {mem_mb: 7000}}"),
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    try:
        deadline = time.monotonic() + 300
        while not (hanging.exists() and hanging.read_text()):
            assert run.poll() is None, run.stdout.read()
            assert time.monotonic() < deadline
            time.sleep(0.3)
        slurm.ask("scancel", hanging.read_text())
        printed = run.communicate(timeout=300)[0]
    finally:
        run.terminate()
    assert run.returncode == 0, printed
    assert "18 ok" in printed

    lines = slurm.ask("scontrol", "--oneliner", "show", "job").splitlines()
    jobs = [dict(re.findall(r"(\S+?)=(\S*)", line)) for line in lines]
    assert {(job["JobState"], job["TimeLimit"]) for job in jobs} == {
        ("COMPLETED", "01:00:00"),
        ("CANCELLED", "01:00:00"),
        ("COMPLETED", "02:00:00"),
    }
    assert {(job["NumCPUs"], job["MinMemoryNode"]) for job in jobs} == {
        ("2", "6000M"),
        ("2", "7000M"),
    }
    # Each of the learner's six runs was fitted in a Slurm job, and none of them twice.
    assert len((folder / "fits").read_text().split()) == 6

    local = ("--cores", 1, "--output", "local", "--cache", "local cache")
    assert "0 cached" in shufflelab("run", "my sweep.yaml", *local, cwd=folder).stdout
    compared = shufflelab("compare", "results/my sweep", "local/my sweep", cwd=folder)
    assert "agree in all 18 runs" in compared.stdout
