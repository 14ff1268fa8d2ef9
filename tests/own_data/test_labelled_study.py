import random
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold

from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import file_digest
from shufflelab.data.corpus import CorpusSources
from shufflelab.data.labelled_corpus import labelled_strings
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.labelled import check, split
from shufflelab.pipeline.runs import Download
from shufflelab.pipeline.study_files import load_study


def part(positives, negatives):
    strings = [f"p{i}" for i in range(positives)] + [f"n{i}" for i in range(negatives)]
    return {"strings": strings, "positive": [True] * positives + [False] * negatives}


def many(*sizes):
    classes = [code for code, size in enumerate(sizes) for _ in range(size)]
    return {"strings": [f"{code}-{i}" for i, code in enumerate(classes)], "classes": classes}


def built(write, *texts, positive=None, **options):
    files = [write(f"{index}.csv", f"string,label\n{text}") for index, text in enumerate(texts)]
    roles = ["file", "test_file"][: len(files)]
    return labelled_strings(CorpusSources({}, files), roles, positive, {}, **options)


def point(**given):
    return Point(
        **{"seed": 1, "repeat": 0, "train_size": None, "test_size": None, "noise": 0.0} | given
    )


@given(st.integers(2, 40), st.integers(2, 40), st.data())
def test_splits_are_apart_stratified_and_nested(positives, negatives, data):
    total, corpus = positives + negatives, {"all": part(positives, negatives)}
    test_size = data.draw(st.integers(2, total - 2))
    size = data.draw(st.integers(2, total - test_size))
    check(point(test_size=test_size, train_size=size), corpus)
    whole = split(point(test_size=test_size), corpus)
    small = split(point(test_size=test_size, train_size=size), corpus)
    assert sorted(whole.train + whole.test) == sorted(corpus["all"]["strings"])
    assert (small.train, small.test) == (whole.train[:size], whole.test)
    assert abs(whole.test_labels.sum() - test_size * positives / total) < 2
    for strings, labels in ((small.train, small.train_labels), (small.test, small.test_labels)):
        assert labels.tolist() == [string[0] == "p" for string in strings]
        assert set(labels) == {True, False}


def test_repeats_differ_and_noise_spares_the_test_set():
    corpus = {"all": part(50, 150)}
    clean, noisy = split(point(), corpus), split(point(noise=0.3), corpus)
    assert (len(clean.train), len(clean.test)) == (160, 40)
    assert set(clean.test) != set(split(point(repeat=1), corpus).test)
    assert (clean.test_labels == noisy.test_labels).all()
    assert 30 < (clean.train_labels != noisy.train_labels).sum() < 70


def test_two_classes_are_split_as_in_the_first_release():
    drawn = split(point(train_size=6, noise=0.3), {"all": part(6, 9)})
    assert (drawn.train, drawn.test) == (["n3", "p0", "n2", "p4", "n1", "n5"], ["p1", "n4", "n0"])
    assert drawn.train_labels.tolist() == [False, True, False, True, False, False]


def test_many_classes_keep_their_shares_and_noise_moves_labels_to_the_others():
    corpus = {"all": many(500, 300, 200)}
    clean, noisy = split(point(), corpus), split(point(noise=0.3), corpus)
    assert np.abs(np.bincount(clean.test_labels) - [100, 60, 40]).max() <= 1
    assert clean.train_labels.tolist() == [int(string[0]) for string in clean.train]
    shifts = np.bincount((noisy.train_labels - clean.train_labels) % 3) / 800
    assert shifts == pytest.approx([0.7, 0.15, 0.15], abs=0.04)
    assert set(split(point(train_size=3), corpus).train_labels) == {0, 1, 2}


def test_folds_are_those_of_scikit_learn_and_are_then_shuffled_again():
    strings, classes = many(12, 7, 5).values()
    corpus = {"all": {"strings": strings, "classes": classes}}
    drawn = [split(point(seed=0, repeat=r, source={"folds": 3}), corpus) for r in range(6)]
    expected = StratifiedKFold(3, shuffle=True, random_state=0).split(strings, classes)
    for ours, (train, test) in zip(drawn[:3], expected, strict=True):
        assert ours.test == [strings[row] for row in test]
        assert sorted(ours.train) == sorted(strings[row] for row in train)
    assert [ours.columns["fold"] for ours in drawn] == [0, 1, 2, 0, 1, 2]
    assert sorted(string for ours in drawn[3:] for string in ours.test) == sorted(strings)
    assert drawn[3].test != drawn[0].test


def test_classes_are_numbered_in_order_or_set_one_against_the_rest(write):
    text = "a,red\nb,blue\nc,green\nd,red\ne,blue\nf,green\n"
    corpus = built(write, text)
    assert corpus.content["all"]["classes"] == [2, 0, 1, 2, 0, 1]
    assert corpus.statistics[0]["classes"] == "blue (2), green (2), red (2)"
    assert built(write, text, positive="red").content["all"]["positive"] == [1, 0, 0, 1, 0, 0]
    with pytest.raises(InputError, match=r"corpus\.positive"):
        built(write, "a,red\nb,blue\n")


def test_distinct_strings_take_their_commonest_label_and_leave_the_test_set(write):
    train, test = "ab,0\nab,1\nab,1\nc,0\nc,1\nd,0\n", "ab,1\ne,1\ne,1\nf,0\n"
    assert built(write, train, test, distinct=True).content == {
        "train": {"strings": ["ab", "c", "d"], "positive": [True, False, False], "rows": [0, 3, 5]},
        "test": {"strings": ["e", "f"], "positive": [True, False], "rows": [1, 3]},
    }
    with pytest.raises(InputError, match="every test string is in the training set"):
        built(write, train, "ab,1\nd,0\n", distinct=True)
    with pytest.raises(InputError, match=r"labelled '1' .* would vanish"):
        built(write, "a,0\na,1\nb,0\n", distinct=True)


def test_a_url_is_planned_as_a_download_named_after_its_file(write):
    url = "http://127.0.0.1:9/some/my%20data.csv?raw=1"
    file = f"{{url: '{url}', sha256: {'AB' * 32}}}"
    study = load_study(
        write("s.yaml", f"corpus: {{kind: labelled, file: {file}}}\nlearners: greedy\n")
    )
    assert next(study.plan(Path())).recipe.files == (Download(url, "ab" * 32),)
    assert study.corpus.label == "my data"


def test_a_test_file_is_the_test_set_of_every_repeat(write):
    files = [write("p.txt", "ab\naab\n"), write("n.txt", "ba\n"), write("t.csv", "abb,1\nb,0\n")]
    corpus = labelled_strings(
        CorpusSources({}, files), ["file", "negatives", "test_file"], None, {}
    )
    check(point(), corpus.content)
    for repeat in range(3):
        drawn = split(point(repeat=repeat), corpus.content)
        assert (sorted(drawn.train), sorted(drawn.test)) == (["aab", "ab", "ba"], ["abb", "b"])


@pytest.mark.parametrize(
    ("corpus", "sizes", "message"),
    [
        ({"all": part(5, 5)}, {"train_size": 9}, "train_size: 9 .* only 8 are left beside the 2"),
        ({"all": part(5, 5)}, {"test_size": 9}, "test_size: 9 .* can spare only 8"),
        ({"all": part(1, 9)}, {}, "a class has only one string"),
        ({"all": many(9, 9, 4)}, {"source": {"folds": 5}}, "only 4 strings, too few for 5 folds"),
        ({"all": part(5, 5)}, {"source": {"folds": 2}, "test_size": 2}, "each fold is a test set"),
        ({"all": part(5, 6)}, {"source": {"folds": 2}, "train_size": 6}, "only 5 are left"),
        ({"train": part(5, 5), "test": part(1, 1)}, {"test_size": 3}, "can spare only 2"),
    ],
)
def test_impossible_splits_are_refused(corpus, sizes, message):
    with pytest.raises(InputError, match=message):
        check(point(**sizes), corpus)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("file: absent.csv", "there is no file absent.csv"),
        ("file: d.csv, positive: yes", "put it in quotes"),
        ("file: d.csv, case_column: id", "needs both case_column and event_column"),
        ("file: d.csv, folds: 1", "corpus.folds: should be greater than or equal to 2"),
        ("file: d.csv, folds: 2, test_file: t.csv", "folds and test_file"),
        ("file: 'http://127.0.0.1:9/d.csv'", "corpus.file: a URL needs the file's SHA-256"),
        ("file: {url: 'http://127.0.0.1:9/d.csv'}", "the key 'sha256' is missing"),
        ("file: {url: 'http://127.0.0.1:9/d.csv', sha256: abc}", "64 hexadecimal digits"),
        ("file: {url: 'file:///d.csv', sha256: abc}", "must begin with https://"),
        ("file: d.csv, string_col: s", "Did you mean 'string_column'"),
    ],
)
def test_bad_keys_are_refused_in_planning(write, keys, message):
    study = write("s.yaml", f"corpus: {{kind: labelled, {keys}}}\nlearners: [greedy]\n")
    with pytest.raises(InputError, match=message):
        list(load_study(study).plan(Path()))


@pytest.fixture
def served(tmp_path):
    """The address of a loopback server for the test's folder."""
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_study_of_local_and_downloaded_strings_keeps_text_as_text(shufflelab, write, served):
    rng = random.Random(0)
    strings = ["".join(rng.choices("=%<$", k=8)) for _ in range(100)]
    labels = ["=<b>$x_%" if re.search("=.*%.*<", string) else "rest" for string in strings]
    name = "my $data_<i>.csv"
    lines = [f"{string};{label}\n" for string, label in zip(strings, labels, strict=True)]
    write(f"my study/{name}", "".join(lines[:80]))
    remote = write(f"server/test {name}", "".join(lines[80:]))
    test_file = f"{{url: '{served}/{quote(str(remote))}', sha256: '{file_digest(remote)}'}}"
    study = write(
        "my study/own.yaml",
        f"corpus: {{kind: labelled, file: '{name}', test_file: {test_file},\n"
        "  positive: '=<b>$x_%'}\n"
        "repeats: 3\nlearners: [search, majority]\n",
    )
    shufflelab("run", study, "--cores", 1)
    results = Path("results/own")
    runs = pd.read_csv(results / "runs.csv").set_index("learner")
    assert "target" not in runs
    assert set(zip(runs["train_strings"], runs["test_strings"], strict=True)) == {(80, 20)}
    search = runs.loc["search", ["hypothesis", "test_error", "precision", "recall"]]
    assert search.to_numpy().tolist() == [['"="%<', 0, 1, 1]] * 3
    assert (runs.loc["majority", "test_error"] > 0.2).all()
    assert set(pd.read_csv(results / "figures" / "main.csv")["train_size"]) == {80}
    assert "'=<b>$x_%" in (results / "tables" / "corpus.csv").read_text()
    assert r"\$x\_\%" in (results / "tables" / "corpus.tex").read_text()
    report = (results / "report.html").read_text()
    assert "&lt;b&gt;$x_%" in report
    assert "<b>$x" not in report
    assert "data_<i>" not in report
