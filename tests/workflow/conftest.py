import random
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
import yaml

from shufflelab import SNAKEFILE


class Lab:
    """A folder with a text, the learners of `probes.py`, and study files."""

    def __init__(self, folder, command):
        self.folder, self.command = folder, command
        shutil.copy(Path(__file__).with_name("probes.py"), folder)
        self.write_text(seed=0)

    def write_text(self, seed):
        text = "".join(random.Random(seed).choices("abcd", k=20_000))
        (self.folder / "book.txt").write_text(text)

    def write(self, name="study", **keys):
        corpus = {"kind": "text", "train_files": ["book.txt"], "alphabet": "abcd"}
        grid = {"n": [8], "train_size": [40]}
        study = {"corpus": corpus, "grid": grid, "test_size": 40, "repeats": 2} | keys
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / f"{name}.yaml").write_text(yaml.safe_dump(study))

    def run(self, *arguments, name="study", whole=False, **options):
        """Run the study as far as runs.csv, or `whole`. `computed` counts the runs it stored."""
        target = [] if whole else ["--", f"results/{name}/runs.csv"]
        with self.counting():
            return self.command("run", f"{name}.yaml", *arguments, *target, **options)

    def snakemake(self, *arguments, snakefile=SNAKEFILE, code=0, **options):
        """Run plain Snakemake, and return what it printed."""
        command = [sys.executable, "-m", "snakemake", "-s", snakefile, "-c2", *map(str, arguments)]
        options = {"cwd": self.folder, "capture_output": True, "text": True} | options
        with self.counting():
            done = subprocess.run(command, **options)
        assert done.returncode == code, done.stdout + done.stderr
        return done.stdout + done.stderr

    @contextmanager
    def counting(self):
        before = self.stored()
        yield
        self.computed = len(self.stored().items() - before.items())

    def files(self):
        """When each file was last written, Snakemake's own aside."""
        paths = (path for path in self.folder.rglob("*") if ".snakemake" not in path.parts)
        return {path: path.stat().st_mtime_ns for path in paths if path.is_file()}

    def stored(self):
        runs = self.folder.glob(".shufflelab/runs/*/*.json")
        return {path: path.stat().st_mtime_ns for path in runs}

    def rows(self, name="study"):
        return pd.read_csv(self.folder / "results" / name / "runs.csv")


@pytest.fixture
def lab(tmp_path, shufflelab):
    return Lab(tmp_path, shufflelab)
