"""The page of `learn --report`."""

import html
import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import fisher_exact

from shufflelab.common.cells import csv_text
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.reading import read_sample
from shufflelab.language.motif import Motif, match_all
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.language.scorecard import Scorecard, Term
from shufflelab.models.evaluation import Evaluation, FoldFit
from shufflelab.models.findings import Evidence, evidence
from shufflelab.models.line_counts import ModelLines, Split
from shufflelab.models.model import Model
from shufflelab.models.report import write_report
from shufflelab.models.report_lines import Findings
from shufflelab.models.scores import MAJORITY, Scores
from shufflelab.reporting.pages.model_view import model_view

OWN_LEARNER = """
from shufflelab import GreedyLearner

class Mine(GreedyLearner):
    def __init__(self, weights=None):
        super().__init__()
        self.weights = weights
"""


def sample(label, count=200, seed=0, alphabet="abcd"):
    rng = random.Random(seed)
    strings = sorted({"".join(rng.choices(alphabet, k=9)) for _ in range(count)})
    return [(string, label(string, rng)) for string in strings]


def tied(string, _):
    return "hot" if "ab" in string else "cold"


def page_text():
    body = re.sub(r"(?s)<(style|script).*?</\1>|<[^>]*>", "", Path("r.html").read_text())
    return " ".join(html.unescape(body).split())


@pytest.fixture
def page(command, write):
    def text_of(rows, *flags):
        data = write("data.csv", csv_text([("string", "label"), *rows]))
        command("learn", data, "--report", "r.html", *flags)
        return page_text()

    return text_of


def test_a_real_pattern_is_put_in_words_with_its_held_out_counts(page):
    rows = sample(tied)
    rows[0] = rows[0][0], {"hot": "cold", "cold": "hot"}[rows[0][1]]
    text = page(rows)
    hot = [string for string, label in rows if label == "hot"]
    assert "predicts better than chance" in text
    assert "a, and directly after it b" in text
    assert "stable Found again in 5 of 5 folds" in text
    assert f" of {len(hot)})" in text
    assert rows[0][0] in text.partition("The worst mistakes")[2].partition("The whole model")[0]
    assert not re.search(r"""(src|href)=["']?(https?:)?//""", Path("r.html").read_text())


@pytest.mark.parametrize("learner", ["rules", "scorecard", "greedy", "ngram-logistic"])
def test_on_random_labels_nothing_was_found(page, learner):
    text = page(sample(lambda _, rng: rng.choice("01"), 100), "--learner", learner)
    assert "Nothing was found" in text
    assert "found again" not in text.lower()


def test_the_page_says_what_was_held_out(page, write):
    assert "was not tested" in page(sample(tied), "--folds", 0)
    train, new = sample(tied), sample(tied, 100, seed=1)
    new = [row for row in new if row not in train]
    hot = sum(label == "hot" for _, label in new)
    text = page(train, "--test", write("test.csv", csv_text(new + train[:50])))
    assert re.search(rf"confirmed Of the ({hot}|{len(new) - hot}) test strings that it", text)
    assert "accuracy on unseen strings" in text


def test_a_test_file_of_training_strings_confirms_nothing(page, write):
    text = page(sample(tied), "--test", write("test.csv", csv_text(sample(tied)[::2])))
    assert "Training holds all of these strings too" in text
    assert "could not be tested against chance" in text
    assert "Nothing was found" not in text


def test_data_that_allow_no_test_are_not_said_to_show_nothing(page, write):
    rows = list(dict(sample(tied)).items())
    grouped = [("string", "label", "site"), *((*row, i % 2) for i, row in enumerate(rows))]
    assert "at least 3 groups and not 2" in page(grouped, "--group-column", "site")
    hot = [row for row in sample(tied, 100, seed=1) if row[1] == "hot"]
    assert "all of one class" in page(rows, "--test", write("test.csv", csv_text(hot)))


def test_the_page_and_the_model_name_no_folder(command, write):
    rows = [*sample(tied), ("abab", "HOT")]
    train = write("private/train.csv", csv_text([("string", "label"), *rows])).resolve()
    test = write("private/test.csv", csv_text(sample(tied, seed=1))).resolve()
    write("mine.py", OWN_LEARNER)
    flags = "--learner", "mine:Mine", "--set", f"weights={train}", "--positive", "hot"
    command("learn", train, "--test", test, *flags, "--report", "r.html", "-o", "m.json")
    assert "train.csv: the labels" in page_text()
    assert "Tested on test.csv" in page_text()
    assert "private" not in page_text() + Path("m.json").read_text()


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


def card(names, *patterns):
    """Each pattern speaks for the last class or, with a minus sign, for the first."""
    terms = []
    for text in patterns:
        weights = np.linspace(-1, 1, len(names)) * (-1 if text[0] == "-" else 1)
        terms.append(Term(Motif.parse(text.lstrip("-")), tuple(weights), (1,) * len(names)))
    return Scorecard(names, None, (0,) * len(names), tuple(terms))


@pytest.fixture
def scored(write, monkeypatch):
    """A model and its scores, where the final model and those of the folds are given."""
    monkeypatch.setattr(Scores, "beats_chance", True)

    def build(rows, final, of_folds):
        data = write("data.csv", csv_text([("string", "label"), *rows]))
        train = read_sample(data, None, Layout())
        trial = Evaluation.plan(train, None, len(of_folds), 0, False)
        final, *of_folds = (
            card(train.classes.names, *model) if isinstance(model, list) else model
            for model in (final, *of_folds)
        )
        pairs = zip(of_folds, trial.folds, strict=True)
        fits = [FoldFit(Fitted(model), fold.test) for model, fold in pairs]
        own = trial.predictions(fits)
        scores = Scores(trial, "x", fits, {"x": own, MAJORITY: own})
        model = Model(final, train.classes, Layout())
        write_report(Path("r.html"), scores, model, {"shufflelab": "", "params": {}, "seed": 0})
        return Findings(model, model_view(model.hypothesis), scores, True)

    return build


def verdicts(findings):
    return {str(f.line.clauses[0].motif): f.verdict for f in findings.every if f.line.clauses}


def test_a_line_is_tested_only_by_its_twin_on_the_fold_that_it_never_saw(scored):
    rows = sample(tied)
    found = scored(rows, ["a:b", "c:c"], [["d:d", "a:(b|z)"], ["d:d"]])
    held_out = [rows[row][1] for row in found.scores.fits[0].rows]
    hot, cold = held_out.count("hot"), held_out.count("cold")
    assert evidence(ModelLines.of(found.model.hypothesis), found.scores)[:2] == [
        Evidence(1, Split(hot, hot, cold, 0), True),
        Evidence(0, Split(0, 0, 0, 0), False),
    ]


def test_the_counts_under_a_pattern_are_its_own_and_not_its_twins(scored):
    rows = sample(tied, 400)
    own = sum("ab" in string[:8] for string, _ in rows)
    hot = sum(label == "hot" for _, label in rows)
    scored(rows, ["a:b (any)"], [["a:b"]] * 5)
    assert own < hot
    assert f"({own} of {hot})" in page_text()
    assert f"({hot} of {hot})" not in page_text()


def test_the_luckiest_of_many_chance_patterns_are_not_confirmed(scored):
    rows = sample(lambda _, rng: rng.choice(["cold", "hot"]), 600)
    strings, is_hot = [s for s, _ in rows], np.array([label == "hot" for _, label in rows])
    texts = [f"{a}{{{gap}}}{b}:{c}" for a, b, c in product("abcd", repeat=3) for gap in range(1, 7)]
    splits = {}
    for text, held in zip(texts, match_all(list(map(Motif.parse, texts)), strings), strict=True):
        splits[text] = Split(held.sum(), is_hot[held].sum(), (~held).sum(), is_hot[~held].sum())
    luckiest = sorted(texts, key=lambda text: -splits[text].strength)[:3]
    # On all the strings, the luckiest would pass even after the correction.
    assert splits[luckiest[0]].p_value < 0.05 / 3
    found = scored(rows, luckiest, [luckiest] * 5)
    assert [finding.evidence.folds for finding in found.every] == [5, 5, 5]
    assert set(verdicts(found).values()) == {"not confirmed"}
    assert "confirm no single one" in page_text()


def test_where_one_symbol_carries_the_label_only_that_one_is_stable(scored):
    def label(string, rng):
        return "hot" if ("x" in string) != (rng.random() < 0.1) else "cold"

    patterns = ["xa", "b:c", "x", "-x:d"]
    found = scored(sample(label, 600, alphabet="aabbccddx"), patterns, [patterns] * 5)
    expected = {"xa": "not confirmed", "x": "stable", "x:d": "only corrects others"}
    assert verdicts(found).items() > expected.items()
    assert [finding.number for finding in found.trusted] == [3]
    assert "It narrows no. 3" in page_text()
    assert "Its weight only corrects other patterns" in page_text()


def test_a_chance_pattern_joined_to_the_true_one_is_not_confirmed(scored):
    def label(string, rng):
        return "hot" if ("x" in string) != (rng.random() < 0.1) else "cold"

    # The second adds much to the rare `c:d`, but nothing to `x`.
    patterns = ["x", "x c:d", "c:d"]
    found = scored(sample(label, 4000, alphabet="aabbccddx"), patterns, [patterns] * 5)
    assert [finding.number for finding in found.trusted] == [1]
    assert found.every[1].narrows == 1


def test_a_tail_of_faint_patterns_does_not_hide_the_most_influential(scored):
    def label(string, rng):
        return "hot" if rng.random() < (0.62 if "x" in string else 0.38) else "cold"

    rows = sample(label, 500, alphabet="aabbccddx")
    faint = [f"{a}{{{gap}}}{b}:{c}" for a, b, c in product("abcd", repeat=3) for gap in range(1, 7)]
    first, last = ["x", *faint], [*faint, "x"]
    assert verdicts(scored(rows, first, [first] * 2))["x"] == "stable"
    assert verdicts(scored(rows, last, [last] * 2))["x"] == "not confirmed"


def test_copies_of_a_string_are_one_piece_of_evidence(scored):
    rows = sample(lambda _, rng: rng.choice(["cold", "hot"])) + [("xyz", "hot")] * 100
    assert verdicts(scored(rows, ["x"], [["x"]] * 5)) == {"x": "not confirmed"}


def test_ten_unlike_patterns_lead_and_the_best_supported_is_first(scored):
    letters = "ABCDEFGHIJKL"
    rows = sample(lambda *_: "cold", 1500)
    for place, letter in enumerate(letters):
        rows += [(letter + string, "hot") for string, _ in rows[: 50 + 10 * place]]
    patterns = [*letters, "(start):L"]
    found = scored(rows, patterns, [patterns] * 5)
    assert len(found.trusted) == 13
    assert [str(f.line.clauses[0].motif) for f in found.leaders] == list(letters[:1:-1])


def test_a_list_of_rules_on_strings_of_one_length(scored):
    def label(string, _):
        return "one" if string[4:6] == "ab" else "two" if string[0] == "c" else "zero"

    tests = Condition(Motif.parse("a:b{3}(end)"), True), Condition(Motif.parse("(start):c"), False)
    rules = (
        Rule(tests[:1], (1, 0, 0), (1, 0, 0)),
        Rule(tests[1:], (0, 0, 1), (0, 0, 1)),
        Rule((), (0, 1, 0), (0, 1, 0)),
    )
    model = RuleList(("one", "two", "zero"), None, rules)
    rows = [(s, "zero" if s.startswith("aaa") else own) for s, own in sample(label, 1500)]
    found = scored(rows, model, [model] * 5)
    assert "If it has ab at 5\N{EN DASH}6" in page_text()
    assert "A string of two has c at 1 (100% of them" in page_text()
    examples = ["".join(text for text, _ in f.example) for f in found.listed.values()]
    assert model.classify(examples).tolist() == [0, 2, 1]


def test_500_patterns_of_many_classes_are_a_table_under_2_mb(scored):
    rows = sample(lambda _, rng: f"a class with a long name {rng.randrange(40)}", 600)
    patterns = [string[:4] for string, _ in rows[:500]]
    assert len(scored(rows, patterns, [patterns] * 2).table.rows) == 500
    assert "The first 200 of 500 rows" in page_text()
    assert Path("r.html").stat().st_size < 2_000_000


@pytest.mark.parametrize("counts", [(10, 9, 20, 3), (1, 1, 4826, 700), (3000, 1600, 9000, 4500)])
def test_a_split_has_the_p_value_of_fishers_exact_test(counts):
    fitting, with_label, others, others_with_label = counts
    table = [[with_label, fitting - with_label], [others_with_label, others - others_with_label]]
    assert Split(*counts).p_value == pytest.approx(fisher_exact(table, "greater").pvalue, rel=1e-6)
