"""Copies, groups and times: what a split must keep apart, in `learn` and in studies."""

import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from shufflelab import load_results
from shufflelab.learners.folds import Grouping, deal_folds, hold_out

RNG = random.Random(0)
# 60 strings with random labels.
ROWS = [("".join(RNG.choices("abcdefgh", k=8)), RNG.randrange(2)) for _ in range(60)]


def table(header, rows):
    return "\n".join([header, *(",".join(map(str, row)) for row in rows), ""])


def accuracy(done, learner="ngram-logistic"):
    return float(re.search(rf"^  {learner} +([\d.]+)", done.out, re.M)[1])


@given(st.lists(st.integers(0, 14), min_size=30, max_size=60), st.booleans(), st.randoms())
def test_no_split_parts_a_group_or_trains_on_the_future(groups, has_times, rng):
    groups = np.array([*range(15), *groups])
    labels = np.array([rng.randrange(2) for _ in groups])
    times = np.array([rng.randrange(50) for _ in groups]) if has_times else None
    grouping = Grouping(groups, times)
    folds = deal_folds(labels, 3, 0, grouping)
    for train, test in [*folds, hold_out(labels, 10, np.random.default_rng(0), grouping)]:
        assert not set(groups[train]) & set(groups[test])
        if has_times and len(train) and len(test):
            assert times[train].max() < times[test].min()
    if not has_times:
        assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(len(groups)))


def test_copies_of_a_string_do_not_flatter_learn(command, write):
    flags = write("d.csv", table("string,label", ROWS * 12)), "--learner", "ngram-logistic"
    done = command("learn", *flags)
    assert accuracy(done) < 0.7
    assert "Copies stay on one side" in done.out
    assert accuracy(command("learn", *flags, "--split-copies")) == 1


def test_a_group_stays_on_one_side(command, write):
    rows = [(string + end, label, string) for string, label in ROWS for end in "wxyz"]
    flags = write("d.csv", table("string,label,patient", rows)), "--learner", "ngram-logistic"
    assert accuracy(command("learn", *flags)) > 0.95
    assert accuracy(command("learn", *flags, "--group-column", "patient")) < 0.7


def test_a_rule_that_changes_with_time_is_not_learned_from_the_future(command, write):
    rows = [
        (
            string + ("z" if day > 47 else ""),
            int(day > 47 or "a" in string),
            f"2024-03-01 0:{day:02}",
        )
        for day, (string, _) in enumerate(ROWS)
    ]
    flags = write("d.csv", table("string,label,day", rows[::-1])), "--learner", "search"
    done = command("learn", *flags, "--time-column", "day")
    assert "Tested on the last 12 strings by day" in done.out
    expected = np.mean(["a" in string for string, _ in ROWS[48:]])
    assert accuracy(done, "search") == pytest.approx(expected, abs=0.001)


@pytest.mark.parametrize(
    ("flag", "cells", "message"),
    [
        ("--group-column", "p,q,,r", "line 4: .*empty|line 4: .*missing"),
        ("--group-column", "p,q,p,q", "line 2: there are too few groups.*finer --group-column"),
        ("--time-column", "1,2,soon,4", "line 4: .*'soon'"),
        ("--time-column", "1,1,1,1", "no time parts the strings"),
    ],
)
def test_a_bad_group_or_time_gets_its_line(command, write, flag, cells, message):
    rows = zip("abcd", "0101", cells.split(","), strict=True)
    done = command("learn", write("d.csv", table("string,label,c", rows)), flag, "c", fails=True)
    assert re.search(message, done.error), done.error


@pytest.mark.slow
def test_a_study_keeps_copies_together_and_tests_a_fixed_file_string_by_string(
    shufflelab, write, tmp_path
):
    write("d.csv", table("string,label", ROWS * 12))
    new = [(string[::-1], label) for string, label in ROWS]
    write("test.csv", table("string,label", ROWS[:20] + new[20:]))
    write(
        "s.yaml",
        """
        grid:
          corpus:
            - {kind: labelled, name: together, file: d.csv}
            - {kind: labelled, name: apart, file: d.csv, split_copies: true}
            - {kind: labelled, name: fixed, file: d.csv, test_file: test.csv}
        repeats: 6
        learners: [majority, ngram-logistic]
        metrics: [roc_auc]
        """,
    )
    shufflelab("run", "s.yaml")
    results = load_results(tmp_path / "results" / "s")
    runs = results.runs[results.runs["learner"] == "ngram-logistic"]
    errors = runs.groupby("corpus")["test_error"].mean()
    assert errors["apart"] == 0
    assert errors["together"] > 0.3

    fixed = runs[runs["corpus"] == "fixed"].iloc[0]
    kept = results.predictions(fixed["run_id"])
    assert kept["label"].tolist() == [label for _, label in ROWS]
    wrong = kept["label"] != kept["predicted"]
    assert (fixed["seen_strings"], fixed["unseen_error"]) == (20, pytest.approx(wrong[20:].mean()))
    assert "20 of the 60 test strings" in (results.folder / "tables" / "error.md").read_text()
    assert ROWS[0][0].encode() not in (results.folder / "predictions.npz").read_bytes()
    for metric in ("test_error", "test_roc_auc"):
        row = results.paired(metric=metric).set_index("corpus").loc["fixed"]
        assert row["unit"] == "test string"
        assert 0.1 < row["high"] - row["low"] < 0.5

    write("s.yaml", (tmp_path / "s.yaml").read_text().replace("[roc_auc]", "[neg_log_loss]"))
    assert "36 cached, 0 remaining" in shufflelab("run", "s.yaml").stdout
    assert load_results(results.folder).runs["test_neg_log_loss"].notna().all()
