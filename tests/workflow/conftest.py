import random
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml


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
        (self.folder / f"{name}.yaml").write_text(yaml.safe_dump(study))

    def run(self, *arguments, name="study", **options):
        """Run the study; `computed` is then the number of runs that it added to the store."""
        before = self.stored()
        done = self.command("run", f"{name}.yaml", *arguments, **options)
        after = self.stored()
        assert before.items() <= after.items(), "a stored run was computed again"
        self.computed = len(after) - len(before)
        return done

    def stored(self):
        runs = self.folder.glob(".shufflelab/runs/*/*.json")
        return {path: path.stat().st_mtime_ns for path in runs}

    def rows(self, name="study"):
        return pd.read_csv(self.folder / "results" / name / "runs.csv")


@pytest.fixture
def lab(tmp_path, shufflelab):
    return Lab(tmp_path, shufflelab)
