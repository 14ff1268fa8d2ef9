"""No way of depending on a file leaves the old numbers standing."""

from collections import Counter
from contextlib import chdir, contextmanager
from pathlib import Path

import pytest

from shufflelab import run_study
from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import code_cache, forget_sources
from shufflelab.workflow.graph import Workflow
from shufflelab.workflow.settings import Settings
from shufflelab.workflow.standing import Standing
from tests.workflow.conftest import Lab

READERS = """\
import ctypes, glob, os, runpy, subprocess, sys
from pathlib import Path
from probes import Constant

class Reader(Constant):
    def fit(self, strings, labels):
        os.listdir("listed")
        glob.glob("globbed/*.txt")
        runpy.run_path("script.py")
        exec(open("snippet.py").read())
        subprocess.run([sys.executable, "-c", "open('by-' + 'child.txt').read()"], check=True)
        subprocess.run("cat <by-shell.txt", shell=True, check=True)
        Path("~/.cache/weights.txt").expanduser().read_text()
        Path({outside!r}).read_text()
        Path("optional.txt").exists()
        os.path.isfile(os.path.expanduser("~/.cache/optional.txt"))
        try:
            open("tried.txt")
        except FileNotFoundError:
            pass
        ctypes.CDLL(None).fopen(b"weights/layer/one.bin", b"r")
        Path("log.txt").write_text("fitted")
"""
METRIC = """\
from pathlib import Path

def cost(truth, predicted):
    return float(Path("cost.txt").read_text())
"""
FILES = (
    *("listed/a.txt", "globbed/a.txt", "script.py", "snippet.py", "by-child.txt", "by-shell.txt"),
    *("weights/layer/one.bin", "cost.txt", "unread.txt"),
)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("project"), None)
    home, outside = tmp_path_factory.mktemp("home"), lab.folder.parent / "share" / "words.txt"
    for path in (*(lab.folder / name for name in FILES), home / ".cache/weights.txt", outside):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("1\n")
    (lab.folder / "readers.py").write_text(READERS.format(outside=str(outside)))
    (lab.folder / "costs.py").write_text(METRIC)
    rows = "".join(f"{'ab' * size},{size % 2}\n" for size in range(1, 21))
    (lab.folder / "data.csv").write_text(f"string,label\n{rows}")
    lab.write(
        corpus={"kind": "labelled", "file": "data.csv"},
        grid={},
        test_size=4,
        learners=[{"name": "readers:Reader", "reads": ["weights/"]}, "probes:Constant"],
        metrics=[{"name": "costs:cost", "prefer": "lower"}],
    )
    with chdir(lab.folder), pytest.MonkeyPatch.context() as patch:
        # The compiled code stays where it was.
        patch.setenv("NUMBA_CACHE_DIR", str(code_cache()))
        patch.setenv("HOME", str(home))
        finished = run_study("study.yaml")
        assert set(finished.runs["status"]) == {"ok"}, finished.runs["message"].tolist()
        yield finished


def standing():
    forget_sources()
    return Standing(Workflow(Settings.from_config({"study": "study.yaml"})), "study")


@contextmanager
def holding(name, text):
    path = Path(name).expanduser()
    before = path.read_text() if path.exists() else None
    path.write_text(text)
    try:
        yield
    finally:
        if before is None:
            path.unlink()
        else:
            path.write_text(before)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("listed/b.txt", "listed changed"),
        ("globbed/b.txt", "globbed changed"),
        ("script.py", "script.py changed"),
        ("snippet.py", "snippet.py changed"),
        ("by-child.txt", "by-child.txt changed"),
        ("by-shell.txt", "by-shell.txt changed"),
        ("~/.cache/weights.txt", "~/.cache/weights.txt changed"),
        ("../share/words.txt", "share/words.txt changed"),
        ("optional.txt", "optional.txt is new"),
        ("~/.cache/optional.txt", "~/.cache/optional.txt is new"),
        ("tried.txt", "tried.txt is new"),
        ("weights/layer/one.bin", "weights/layer/one.bin changed"),
        ("weights/layer/two.bin", "weights/layer changed"),
    ],
)
def test_a_change_makes_that_learners_runs_due_in_the_folder_and_the_cache(results, name, reason):
    with holding(name, "2\n"):
        ((said, count),) = standing().remaining.items()
    assert (said.endswith(reason), count) == (True, 2), said
    assert standing().changes_to_runs() == []


@pytest.mark.parametrize("name", ["unread.txt", "log.txt", "new.txt", ".git", "listed/.hidden"])
def test_what_no_run_depends_on_changes_nothing(results, name):
    with holding(name, "2\n"):
        assert standing().changes_to_runs() == []


def test_a_file_that_a_metric_reads_scores_the_runs_again_and_fits_none(results):
    with holding("cost.txt", "2\n"):
        found = standing()
        assert (found.changes_to_runs(), found.remaining) == (["cost.txt changed"], Counter())
        assert set(run_study("study.yaml").runs["test_cost"]) == {2}
    again = run_study("study.yaml").runs
    assert again.equals(results.runs)


def test_the_interpreter_of_a_child_does_not_tie_a_run_to_its_machine(results):
    absolute = [name for name in results.provenance["files_read"] if Path(name).is_absolute()]
    assert [Path(name).name for name in absolute] == ["words.txt"]


def test_reads_must_name_what_is_there(results):
    text = Path("study.yaml").read_text().replace("weights/", "wieghts/")
    with holding("study.yaml", text), pytest.raises(InputError, match="reads: there is no"):
        standing()
