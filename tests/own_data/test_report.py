"""The page of `learn --report`."""

import html
import random
import re
from pathlib import Path

import numpy as np
import pytest

from shufflelab.common.cells import csv_text
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.reading import read_sample
from shufflelab.language.motif import Motif
from shufflelab.language.scorecard import Scorecard, Term
from shufflelab.models.evaluation import Evaluation, FoldFit
from shufflelab.models.findings import evidence
from shufflelab.models.model import Model
from shufflelab.models.report import write_report
from shufflelab.models.scores import MAJORITY, Scores


def sample(label, count=200, seed=0, alphabet="abcd"):
    rng = random.Random(seed)
    strings = sorted({"".join(rng.choices(alphabet, k=9)) for _ in range(count)})
    return [(string, label(string, rng)) for string in strings]


def tied(string, _):
    return "hot" if "ab" in string else "cold"


@pytest.fixture
def page(command, write):
    def text_of(rows, *flags):
        data = write("data.csv", csv_text([("string", "label"), *rows]))
        command("learn", data, "--report", "r.html", *flags)
        body = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", "", Path("r.html").read_text())
        return " ".join(html.unescape(body).split())

    return text_of


def test_a_real_pattern_is_put_in_words_with_its_held_out_counts(page):
    rows = sample(tied)
    rows[0] = rows[0][0], {"hot": "cold", "cold": "hot"}[rows[0][1]]
    text = page(rows)
    hot = [string for string, label in rows if label == "hot"]
    assert "predicts better than chance" in text
    assert "a, and directly after it b" in text
    assert "found again in 5 of 5 folds" in text
    assert f" of {len(hot)})" in text
    assert rows[0][0] in text.partition("The worst mistakes")[2].partition("The whole model")[0]
    assert not re.search(r"""(src|href)=["']?(https?:)?//""", Path("r.html").read_text())


@pytest.mark.parametrize("learner", ["rules", "scorecard", "greedy", "ngram-logistic"])
def test_on_random_labels_nothing_was_found(page, learner):
    text = page(sample(lambda _, rng: rng.choice("01"), 100), "--learner", learner)
    assert "Nothing was found" in text
    assert "found again" not in text


def test_the_page_says_what_was_held_out(page, write):
    assert "was not tested" in page(sample(tied), "--folds", 0)
    rows = sample(tied, 100, seed=1)
    hot = sum(label == "hot" for _, label in rows)
    text = page(sample(tied), "--test", write("test.csv", csv_text(rows)))
    assert re.search(rf"hot(100% \({hot}|0% \(0) of {hot}\)", text)


def test_symbols_and_labels_stay_text(page):
    rows = [(" ".join(s).replace("a", "<img/src=x>"), f"<i>{c}") for s, c in sample(tied)]
    assert "<img/src=x>, and directly" in page(rows, "--token-separator", "space", "--folds", 2)
    assert not re.search("<img/|<i>(hot|cold)", Path("r.html").read_text())


def test_only_a_report_is_replaced(command, write):
    data = write("data.csv", csv_text(sample(tied)))
    for name, message in ((write("mine.html", "mine"), "--overwrite"), (data, "is an input")):
        assert message in command("learn", data, "--report", name, fails=True).error


class Fitted:
    def __init__(self, model):
        self.model_ = self.hypothesis_ = model
        self.predict, self.predict_proba = model.classify, model.probabilities


def scored(write, rows, final, of_folds):
    train = read_sample(write("data.csv", csv_text([("string", "label"), *rows])), None, Layout())
    trial, names = Evaluation.plan(train, None, len(of_folds), 0, False), train.classes.names

    def card(patterns):
        weights = tuple(np.linspace(-1, 1, len(names)).tolist())
        terms = (Term(Motif.parse(text), weights, (1,) * len(names)) for text in patterns)
        return Scorecard(names, None, (0,) * len(names), tuple(terms))

    fits = [
        FoldFit(Fitted(card(own)), fold.test)
        for own, fold in zip(of_folds, trial.folds, strict=True)
    ]
    own = trial.predictions(fits)
    return Model(card(final), train.classes, Layout()), Scores(
        trial, "x", fits, {"x": own, MAJORITY: own}
    )


def test_a_line_is_counted_only_by_its_twin_on_the_fold_that_it_never_saw(write):
    rows = sample(tied)
    model, scores = scored(write, rows, ["a:b", "c:c"], [["d:d", "a:(b|z)"], ["d:d"]])
    found, _ = evidence(model.hypothesis, scores)
    held_out = [rows[row][1] for row in scores.fits[0].rows]
    assert found.folds[:2].tolist() == [1, 0]
    assert found.fitting[:2].tolist() == [[0, held_out.count("hot")], [0, 0]]
    assert found.held_out[0].tolist() == [held_out.count("cold"), held_out.count("hot")]


def test_500_patterns_of_many_classes_stay_under_2_mb(write, monkeypatch):
    monkeypatch.setattr("shufflelab.models.report.beats_chance", lambda _: True)
    rows = sample(lambda _, rng: f"a class with a long name {rng.randrange(40)}", 600)
    patterns = [string[:4] for string, _ in rows[:500]]
    model, scores = scored(write, rows, patterns, [patterns] * 2)
    write_report(Path("r.html"), scores, model, {"shufflelab": "", "params": {}, "seed": 0})
    assert Path("r.html").read_text().count("found again in 2 of 2") == 500
    assert Path("r.html").stat().st_size < 2_000_000
