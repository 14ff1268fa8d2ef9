"""A finished study from Python, exported for other tools, and reproduced elsewhere."""

import functools
import hashlib
import re
import shutil
import sys
import threading
from contextlib import chdir
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from shufflelab import ShuffleIdeal, load_results, run_study
from shufflelab.cli.main import app
from shufflelab.common.bundle import BUNDLE
from tests.workflow.conftest import Lab

COIN = """\
import numpy as np
from sklearn.base import BaseEstimator

class Coin(BaseEstimator):
    def __init__(self, random_state=None):
        self.random_state = random_state

    def fit(self, strings, labels):
        return self

    def predict(self, strings):
        return np.random.default_rng(self.random_state).random(len(strings)) < 0.5
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """Its study file and its learner are gone, so the folder must do without them."""
    lab = Lab(tmp_path_factory.mktemp("lab"), None)
    (lab.folder / "coin.py").write_text(COIN)
    lab.write(learners=["greedy", "coin:Coin"], grid={"n": 12, "train_size": 60, "noise": 0.1})
    with chdir(lab.folder):
        finished = run_study("study.yaml", set={"repeats": np.int64(3)})
    for name in ("study.yaml", "coin.py"):
        (lab.folder / name).unlink()
    return finished


def export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)])


def test_python_gets_the_runs_the_paired_table_and_a_figure(results):
    assert len(results.runs) == 6
    assert results.provenance["overrides"] == ["repeats=3"]
    errors = results.runs.groupby("learner")["test_error"].mean()
    (difference,) = load_results(results.folder).paired(baseline="greedy")["mean_difference"]
    assert difference == pytest.approx(errors["coin:Coin"] - errors["greedy"])
    assert results.figure(x="n", y="test_error", width=3.3).get_figwidth() == 3.3


def test_a_refused_study_raises_its_message(tmp_path):
    (tmp_path / "bad.yaml").write_text("repeets: 3\n")
    with pytest.raises(ValueError, match="Did you mean 'repeats'"):
        run_study(tmp_path / "bad.yaml", cache=tmp_path, output=tmp_path)


def test_replay_repeats_a_random_learner(results):
    for row in results.runs.itertuples():
        run = results.replay(row.run_id)
        assert (run.model.predict(run.test) != run.test_labels).mean() == pytest.approx(
            row.test_error
        )
        assert (len(run.train), len(run.train_labels)) == (60, 60)
    assert "coin" not in sys.modules
    with pytest.raises(ValueError, match="no run 'nope'"):
        results.replay("nope")


def test_export_gives_the_data_that_the_learner_saw(results, tmp_path):
    first, row = results.runs["run_id"][0], results.runs.iloc[2]
    export(results.folder, first, "--output", tmp_path)
    for form in ("csv", "abbadingo"):
        done = export(results.folder, row["run_id"], "--output", tmp_path, "--format", form)
        assert done.exit_code == 0, done.exception
    train, test = (pd.read_csv(tmp_path / f"{part}.csv") for part in ("train", "test"))
    target = ShuffleIdeal.parse((tmp_path / "target.txt").read_text())
    assert str(target) == row["target"]
    assert (target.accepts(test["string"]) == test["label"]).all()
    assert (target.accepts(train["string"]) != train["label"]).any()
    assert train["string"].tolist() == results.replay(row["run_id"]).train
    size, line, *_ = (tmp_path / "train.abbadingo").read_text().splitlines()
    codes = [str("abcd".index(symbol)) for symbol in train["string"][0]]
    assert (size, line.split()) == ("60 4", [str(train["label"][0]), "12", *codes])

    export(results.folder, first, "--output", tmp_path)
    assert not (tmp_path / "train.abbadingo").exists()
    (tmp_path / "train.csv").write_text("string,label\nab,1\n")
    assert "--overwrite" in str(export(results.folder, first, "--output", tmp_path).exception)
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "train.csv").write_text("string,label\nab,1\n")
    assert "--overwrite" in str(
        export(results.folder, first, "--output", tmp_path / "mine").exception
    )


def test_reproduce_runs_the_folders_code_on_data_found_by_digest(results, shufflelab, tmp_path):
    shutil.copytree(results.folder, tmp_path / "sent" / "study")
    assert "SHA-256" in shufflelab("reproduce", "sent/study", code=1).stderr
    (tmp_path / "data").mkdir()
    shutil.copy(results.folder.parents[1] / "book.txt", tmp_path / "data" / "renamed.txt")
    printed = shufflelab("reproduce", "sent/study", "--data-source", "data").stdout
    assert "runs the code" in printed
    assert "agree in all 6 runs" in printed

    for name in ("tables/error.tex", "figures/main.csv"):
        path = tmp_path / "sent" / "study" / name
        path.write_text(path.read_text().replace("0.", "1.", 1))
    printed = shufflelab("reproduce", "sent/study", "--data-source", "data", code=1).stdout
    assert re.findall(r"^  (\S+), line", printed, re.M) == ["tables/error.tex", "figures/main.csv"]

    (tmp_path / "book.txt").write_text((tmp_path / "data" / "renamed.txt").read_text()[::-1])
    record = tmp_path / "sent" / "study" / "provenance.json"
    record.write_text(record.read_text().replace('"numpy": "', '"numpy": "0.'))
    printed = shufflelab("reproduce", "sent/study", code=1).stdout
    for text in ("results differ", "book.txt is not the file", "numpy was 0."):
        assert text in printed


def test_a_corpus_file_comes_from_its_url_or_from_a_mirror(lab):
    rows = "".join(f"{'ab' if i % 2 else 'ba'}{'c' * i},{i % 2}\n" for i in range(20))
    served = lab.folder / "served"
    served.mkdir()
    (served / "my data.csv").write_text(f"string,label\n{rows}")
    sha256 = hashlib.sha256((served / "my data.csv").read_bytes()).hexdigest()
    handler = functools.partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        file = {"url": f"http://127.0.0.1:{server.server_port}/my%20data.csv", "sha256": sha256}
        corpus = {"kind": "labelled", "file": file}
        lab.write(learners=["probes:Constant"], corpus=corpus, grid={}, test_size=4)
        try:
            assert "Needs 1 data file, from 127.0.0.1" in lab.run().stdout
        finally:
            server.shutdown()
    shutil.rmtree(lab.folder / ".shufflelab" / "data")
    lab.run("--data-source", served)
    assert (lab.computed, lab.rows()["train_strings"].tolist()) == (0, [16, 16])


@pytest.mark.slow
def test_a_run_on_the_abstracts_is_replayed_from_the_folder_and_the_archive(shared, tmp_path):
    shutil.copytree(BUNDLE / "results" / "reference" / "paper", tmp_path / "paper")
    results = load_results(tmp_path / "paper")
    row = results.runs.iloc[0]
    with chdir(tmp_path):
        with pytest.raises(ValueError, match="nsf_source"):
            results.replay(row["run_id"])
        run = results.replay(row["run_id"], nsf_source=shared("nsf"))
    assert str(run.model.hypothesis_) == row["hypothesis"]
