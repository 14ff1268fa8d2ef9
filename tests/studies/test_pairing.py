"""Which draws a run shares with its neighbours in the grid."""

import random

import pytest

from shufflelab import ShuffleIdeal
from shufflelab.experiments.learners.run import split_of
from shufflelab.experiments.learners.schema import LearnersStudy

CORPUS = {
    part: "".join(random.Random(part).choices("abcdefgh", k=60_000)) for part in ("train", "test")
}


def splits(repeats=1, positive_rate=None, **grid):
    keys = {"corpus": {"kind": "builtin"}, "learners": "greedy", "test_size": 50}
    study = LearnersStudy(**keys, grid=grid, repeats=repeats, positive_rate=positive_rate)
    return [split_of(run.settings, CORPUS) for run in study.plan(None)]


def test_training_sets_are_nested_and_share_target_and_test_set():
    small, _, large, noisy = splits(n=24, train_size=[30, 2000], noise=[0.0, 0.2])
    assert small.train == large.train[:30]
    assert noisy.train == large.train
    assert len(set(large.train)) == 2000
    for other in (large, noisy):
        assert (other.columns["target"], other.test) == (small.columns["target"], small.test)
        assert (other.test_labels == small.test_labels).all()
    assert (noisy.train_labels != large.train_labels).mean() == pytest.approx(0.2, abs=0.03)


def test_strings_are_non_overlapping_cuts_of_their_own_text():
    (split,) = splits(n=24)
    for part, strings in (("train", split.train), ("test", split.test)):
        assert {CORPUS[part].index(string) % 24 for string in strings} == {0}


def test_a_point_does_not_depend_on_the_rest_of_the_grid():
    alone, among = splits(n=20)[0], splits(n=[16, 20], repeats=2)[2]
    assert (alone.train, alone.columns) == (among.train, among.columns)
    assert len(ShuffleIdeal.parse(alone.columns["target"])) == 3


def test_targets_are_redrawn_into_the_range_and_counted():
    drawn = splits(
        repeats=10, positive_rate=[0.4, 0.6], n=16, target_length=4, target_kind="extended"
    )
    assert all(0.4 <= split.train_labels.mean() <= 0.6 for split in drawn)
    assert sum(split.columns["target_redraws"] for split in drawn) > 0
    assert any("|" in split.columns["target"] for split in drawn)
