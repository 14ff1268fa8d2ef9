import random
import re
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab.common.errors import InputError
from shufflelab.data.corpus import CorpusSources
from shufflelab.data.formats.corpus import labelled_strings
from shufflelab.experiments.learners.settings import Point
from shufflelab.experiments.learners.splits.labelled import check, split
from shufflelab.pipeline.study_files import load_study


def part(positives, negatives):
    strings = [f"p{i}" for i in range(positives)] + [f"n{i}" for i in range(negatives)]
    return {"strings": strings, "positive": [True] * positives + [False] * negatives}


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
        ("file: d.csv, string_col: s", "Did you mean 'string_column'"),
    ],
)
def test_bad_keys_are_refused_in_planning(write, keys, message):
    study = write("s.yaml", f"corpus: {{kind: labelled, {keys}}}\nlearners: [greedy]\n")
    with pytest.raises(InputError, match=message):
        list(load_study(study).plan(Path()))


def test_a_study_of_own_strings_keeps_their_text_as_text(shufflelab, write):
    rng = random.Random(0)
    strings = ["".join(rng.choices("=%<$", k=8)) for _ in range(100)]
    labels = ["=<b>$x_%" if re.search("=.*%.*<", string) else "rest" for string in strings]
    name = "my $data_<i>.csv"
    write(f"my study/{name}", "".join(f"{s};{y}\n" for s, y in zip(strings, labels, strict=True)))
    study = write(
        "my study/own.yaml",
        f"corpus: {{kind: labelled, file: '{name}', positive: '=<b>$x_%'}}\n"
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
