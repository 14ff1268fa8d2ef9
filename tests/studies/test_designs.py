"""Tests follow the splits that were made, and the strings that were new to the learner."""

import random
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from shufflelab.analysis.designs import estimate_of
from shufflelab.analysis.paired import paired
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.reading import read_sample
from shufflelab.entries.tables import TableOptions
from shufflelab.experiments.learners import report
from shufflelab.learners.folds import Grouping, deal_folds, hold_out, left_out_counts
from shufflelab.models.chosen_learner import ChosenLearner
from shufflelab.models.evaluation import Evaluation
from shufflelab.models.scores import Scores
from shufflelab.reporting.tables.claims import study_claims
from shufflelab.reporting.tables.comparisons import learner_table

LEARNERS = """
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

class Memory(ClassifierMixin, BaseEstimator):
    def fit(self, strings, labels):
        self.known_, self.classes_ = dict(zip(strings, labels)), np.unique(labels)
        return self

    def predict(self, strings):
        return np.array([self.known_.get(s, s[0] < "e") for s in strings], int)

class Coin(Memory):
    def __init__(self, random_state=None):
        self.random_state = random_state

    def predict(self, strings):
        return np.random.default_rng(self.random_state).integers(2, size=len(strings))
"""
MEMORY = {"name": "mine:Memory", "id": "memory"}


def random_rows(count, seed=0):
    rng = random.Random(seed)
    return [("".join(rng.choices("abcdefgh", k=10)), rng.randrange(2)) for _ in range(count)]


@pytest.fixture
def save(tmp_path, own_module):
    own_module(LEARNERS)

    def write(name, rows, more=""):
        lines = [f"string,label{more}", *(",".join(map(str, row)) for row in rows)]
        (tmp_path / name).write_text("\n".join(lines))
        return name

    return write


@pytest.fixture
def half_seen(save):
    """A test file that shares half its strings with training. The labels are random."""
    rows = random_rows(300)
    files = {"file": save("d.csv", rows[:200]), "test_file": save("t.csv", rows[100:])}
    return {"kind": "labelled"} | files


def scores_of(tmp_path, test=None, folds=None, split_copies=False, learner="mine:Memory", **keys):
    train = read_sample(tmp_path / "d.csv", None, Layout(**keys))
    held_out = test and read_sample(tmp_path / test, None, train.layout, classes=train.classes)
    trial = Evaluation.plan(train, held_out, folds, 0, split_copies)
    chosen = ChosenLearner(learner, {}, 0)
    fits = trial.fits(chosen)
    return Scores(trial, learner, fits, {learner: trial.predictions(fits)})


def test_copies_do_not_move_a_cut_by_time():
    times, labels = np.arange(1000) // 10, np.arange(1000) % 2
    grouping = Grouping(np.where(np.arange(1000) % 5, 0, np.arange(1000)), times)
    fold = hold_out(labels, 200, np.random.default_rng(0), grouping)
    assert (len(fold.train), fold.test.tolist()) == (800, list(range(800, 1000, 5)))
    folds = deal_folds(labels, 4, 0, grouping)
    assert [len(fold.train) for fold in folds] == [200, 400, 600, 800]
    assert left_out_counts(folds, 1000) == [160] * 4


def test_both_commands_count_the_strings_that_a_cut_by_time_leaves_out(finished, save, tmp_path):
    rows = [("aaa", 0) if day % 2 else row for day, row in enumerate(random_rows(100))]
    save("d.csv", [(*row, day) for day, row in enumerate(rows)], ",day")
    corpus = {"kind": "labelled", "file": "d.csv", "time_column": "day"}
    run = finished(corpus=corpus, learners=["majority"]).runs.iloc[0]
    assert run[["train_strings", "test_strings", "left_out_strings"]].tolist() == [80, 10, 10]
    notes = " ".join(scores_of(tmp_path, time_column="day").notes())
    assert "left out of the test, as they are in training too: 10." in notes


def test_repeats_that_make_the_same_split_count_once(finished, save):
    save("d.csv", [(*row, day) for day, row in enumerate(random_rows(150))], ",day")
    corpus = {"kind": "labelled", "file": "d.csv", "time_column": "day", "folds": 2}
    results = finished(corpus=corpus, learners=[MEMORY], repeats=10)
    once = estimate_of(results, results.runs[results.runs["repeat"] < 2], "test_error")
    # Folders of the first releases kept no predictions.
    without = replace(results, folder=results.folder / "nowhere")
    for found in (estimate_of(each, results.runs, "test_error") for each in (results, without)):
        assert found.count == 2
        assert found.p_value(0.3) == pytest.approx(once.p_value(0.3))


@pytest.mark.parametrize("split_copies", [False, True])
def test_seen_test_strings_earn_no_verdict(finished, half_seen, tmp_path, split_copies):
    claims = [
        {"text": "Beats it.", "better": "memory", "than": "majority"},
        {"text": "In recall.", "better": "memory", "than": "majority", "metric": "recall"},
        {"text": "Is good.", "learner": "memory", "metric": "test_accuracy", "at_least": 0.62},
    ]
    corpus = half_seen | {"split_copies": split_copies}
    results = finished(corpus=corpus, learners=["majority", MEMORY], claims=claims, repeats=1)
    own = results.runs.iloc[1]
    assert own["test_error"] == pytest.approx(own["unseen_error"] / 2)
    assert estimate_of(results, results.runs[1:], "test_error").value == own["test_error"]
    beats, in_recall, is_good = (judged.finding for judged in study_claims(results, report))
    assert [beats.verdict == "holds", is_good.verdict == "holds"] == [split_copies] * 2
    assert ("on unseen strings" in in_recall.measurement) != split_copies
    assert f"from {200 if split_copies else 100} test strings" in in_recall.measurement
    assert (paired(results)["p_value"][0] < 0.05) == split_copies
    caption = learner_table("t", results, [], TableOptions(stars=False)).caption
    assert ("include test strings that were trained on" in caption) != split_copies
    assert scores_of(tmp_path, "t.csv", split_copies=split_copies).beats_chance == split_copies


def test_a_test_file_with_nothing_new_says_so(finished, half_seen, tmp_path):
    claims = [{"text": "So.", "better": "memory", "than": "majority"}]
    corpus = half_seen | {"test_file": "d.csv"}
    results = finished(corpus=corpus, learners=["majority", MEMORY], claims=claims)
    assert "training holds every test string" in study_claims(results, report)[0][1].measurement
    assert paired(results)["p_value"].isna().all()
    scores = scores_of(tmp_path, "d.csv")
    assert not scores.beats_chance
    assert not scores.trial.balanced_error(scores.own, scores.own).test


@pytest.mark.parametrize("repeats", [1, 3, 5])
def test_a_random_learner_needs_five_repeats_on_a_test_file(finished, half_seen, repeats):
    results = finished(
        corpus=half_seen, learners=["majority", MEMORY, "mine:Coin"], repeats=repeats
    )
    assert paired(results)["p_value"].notna().tolist() == [True, repeats == 5]


def test_a_small_sample_is_corrected_by_the_whole_file(finished, save):
    corpus = {"kind": "labelled", "file": save("d.csv", random_rows(500))}
    results = finished(corpus=corpus, learners=["mine:Coin"], grid={"train_size": 10}, repeats=10)
    runs = results.runs
    expected = runs["train_error"].std() * np.sqrt(1 / 10 + 100 / 400)
    assert estimate_of(results, runs, "train_error").standard_error == pytest.approx(expected)
    older = estimate_of(results, runs.drop(columns="train_available"), "train_error")
    assert expected <= older.standard_error < 1.15 * expected


def test_two_groups_give_no_test_and_say_what_would(finished, save):
    save("d.csv", [(*row, place % 2) for place, row in enumerate(random_rows(60))], ",who")
    corpus = {"kind": "labelled", "file": "d.csv", "group_column": "who", "folds": 2}
    results = finished(corpus=corpus, learners=[MEMORY], repeats=4)
    found = estimate_of(results, results.runs, "test_error")
    assert (found.test, found.obstacle) == (None, "an interval needs at least 3 groups and not 2")


@pytest.mark.parametrize(("folds", "positives"), [(2, 50), (5, 5)])
def test_learn_finds_a_plain_signal(save, tmp_path, folds, positives):
    rows = [
        ("az"[k >= positives] + s, int(k < positives)) for k, (s, _) in enumerate(random_rows(100))
    ]
    save("d.csv", rows)
    scores = scores_of(tmp_path, folds=folds)
    assert scores.beats_chance
    low, high = scores.trial.balanced_error(scores.own).interval()
    assert low == 0
    assert 1 / positives < high < 2.5 / positives


def test_following_a_drift_of_the_classes_is_not_beating_chance(save, tmp_path):
    labels = [int((day % 10 > 0) == (day >= 100)) for day in range(600)]
    rows = [(row[0], labels[day], day) for day, row in enumerate(random_rows(600))]
    save("d.csv", rows, ",day")
    assert not scores_of(tmp_path, folds=11, learner="majority", time_column="day").beats_chance


def plainly_dealt(codes, members, count, rng):
    shares = np.zeros((members.max() + 1, codes.max() + 1))
    np.add.at(shares, (members, codes), 1 / np.bincount(codes)[codes])
    order = rng.permutation(len(shares))
    held, dealt = np.zeros((count, shares.shape[1])), np.empty(len(shares), int)
    for group in order[np.argsort(-np.bincount(members)[order], kind="stable")]:
        dealt[group] = (held @ (shares[group] + 1e-12)).argmin()
        held[dealt[group]] += shares[group]
    return dealt[members]


@pytest.mark.parametrize("classes", [2, 7, 40])
def test_groups_are_dealt_as_with_a_whole_table_of_shares(classes):
    rng = np.random.default_rng(classes)
    codes = rng.permutation(np.arange(400) % classes)
    members = np.unique(rng.integers(150, size=400), return_inverse=True)[1]
    expected = plainly_dealt(codes, members, 5, np.random.default_rng(3))
    for number, fold in enumerate(deal_folds(codes, 5, 3, Grouping(members))):
        assert fold.test.tolist() == np.flatnonzero(expected == number).tolist()


def test_dealing_many_classes_takes_memory_by_the_rows():
    codes, members = np.arange(8000) // 2, np.arange(8000).clip(min=1)
    tracemalloc.start()
    deal_folds(codes, 2, 0, Grouping(members))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * len(codes)
