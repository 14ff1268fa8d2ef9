"""Any target on any corpus, half of each class, and the axis `alphabet_size`."""

import random
import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
import yaml

from shufflelab.analysis.pairing import planned_runs
from shufflelab.analysis.pooling import pooled_axes
from shufflelab.common.errors import InputError
from shufflelab.distributions.error import balanced_error
from shufflelab.distributions.sources import Source
from shufflelab.experiments.learners.introduction import introduction
from shufflelab.experiments.learners.replay import recovered_run
from shufflelab.experiments.learners.splits.classes import Classes
from shufflelab.language.hypotheses import parse_hypothesis
from shufflelab.pipeline.study_files import load_study
from shufflelab.reporting.figures.words import FigureWords

PARITY = "0 1 a\n0 0 b\n1 0 a\n1 1 b\n0\n"
TEXT = {"kind": "text", "train_files": ["book.txt"], "alphabet": "ab"}
UNIFORM = {"kind": "uniform", "alphabet": "ab"}
MARKOV = {"kind": "markov", "alphabet": "ab"}
KNOWING = """
from shufflelab import Automaton
class Parity:
    hypothesis_ = Automaton("ab", [{"a": 1}, {"a": 0}], accepting=[0])
    def fit(self, strings, labels): pass
    def predict(self, strings): return self.hypothesis_.accepts(strings)
"""


@pytest.fixture
def study(finished, tmp_path):
    (tmp_path / "parity.att").write_text(PARITY)
    (tmp_path / "book.txt").write_text("".join(random.Random(0).choices("abc", k=30_000)))

    def run(corpus, grid, **keys):
        usual = {"learners": ["majority"], "test_size": 40, "repeats": 1}
        return finished(corpus=corpus, grid={"n": 6, "train_size": 30} | grid, **usual | keys)

    return run


def splits_of(results):
    for run_id in results.runs["run_id"]:
        with recovered_run(results, run_id) as (_, split):
            yield split


@pytest.mark.parametrize("corpus", [TEXT, UNIFORM, MARKOV], ids=lambda corpus: corpus["kind"])
def test_every_form_of_target_labels_any_corpus_and_is_judged(study, own_module, corpus):
    own_module(KNOWING)
    targets = ["ab", {"regex": "b*(ab*ab*)*"}, {"automaton": "parity.att"}]
    results = study(corpus, {"target": targets}, learners=["mine:Parity"])
    runs = results.runs
    assert runs["target"].tolist() == ["ab", "/b*(ab*ab*)*/", "parity.att"]
    assert runs["recovered"].tolist() == [0, 1, 1]
    assert (runs["test_error"] == 0).tolist() == [False, True, True]
    if corpus is not TEXT:
        assert (runs["exact_error"] == 0).tolist() == [False, True, True]
    for split in list(splits_of(results))[1:]:
        assert split.train_labels.tolist() == [s.count("a") % 2 == 0 for s in split.train]


def test_a_changed_automaton_is_noticed(study, tmp_path):
    results = study(TEXT, {"target": {"automaton": "parity.att"}})
    (tmp_path / "parity.att").write_text(PARITY[:-2] + "1\n")
    with pytest.raises(InputError, match=r"parity\.att has changed"):
        list(splits_of(results))
    again = study(TEXT, {"target": {"automaton": "parity.att"}})
    assert again.runs["positive_rate"][0] == pytest.approx(1 - results.runs["positive_rate"][0])


@pytest.mark.parametrize(
    ("corpus", "grid", "name"),
    [
        ({"kind": "automaton", "file": "parity.att"}, {}, "parity.att"),
        (TEXT, {"target": {"automaton": "parity.att"}}, "parity.att"),
        (UNIFORM, {"target": {"regex": "b*(ab*ab*)*"}}, "/b*(ab*ab*)*/"),
    ],
)
def test_the_page_shows_how_a_target_was_read(study, corpus, grid, name):
    assert (
        f"The target {name} has the alphabet “a” and “b”. The shortest strings that it accepts "
        "are the empty string, “b”, “aa”, “bb” and “aab”; the shortest that it rejects are “a”,"
    ) in introduction(study(corpus, grid)).text


@pytest.mark.parametrize("corpus", [TEXT, MARKOV], ids=lambda corpus: corpus["kind"])
@pytest.mark.parametrize("target", [None, "aab", {"regex": ".*aaa.*"}], ids=str)
def test_balanced_sets_are_even_nested_and_shared(study, corpus, target):
    grid = {"train_size": [11, 30], "test_n": [6, 8]} | ({"target": target} if target else {})
    results = study(
        corpus, grid, balanced=True, learners=["majority", {"name": "majority", "id": "b"}]
    )
    splits = list(splits_of(results))
    largest = splits[-1]
    assert largest.train_labels.sum() == 15
    for split, test_n in zip(splits, results.runs["test_n"], strict=True):
        assert split.test_labels.sum() == 20
        assert split.train == largest.train[: len(split.train)]
        assert max(map(len, split.test)) == test_n
    assert len({tuple(split.test) for split in splits}) == 2


def test_balanced_draws_a_class_that_is_rarer_than_any_float(study):
    grid = {"target_length": 2, "n": 2000, "train_size": 4}
    split = next(splits_of(study(UNIFORM, grid, balanced=True, test_size=4)))
    assert split.train_labels.sum() == split.test_labels.sum() == 2


def test_balanced_on_the_automaton_corpus_is_its_own_key(study):
    corpus = {"kind": "automaton", "file": "parity.att"}
    outer, inner = study(corpus, {}, balanced=True), study(corpus | {"balanced": True}, {})
    assert outer.runs["run_id"].tolist() == inner.runs["run_id"].tolist()


def test_the_rarer_class_limits_what_a_balanced_text_gives(study, tmp_path):
    text = (tmp_path / "book.txt").read_text().replace("c", "")
    halves = text[: len(text) // 2], text[len(text) // 2 :]
    train, test = (Counter("aaaa" in s for s in re.findall(".{6}", half)) for half in halves)
    grid = {"target": {"regex": ".*aaaa.*"}, "train_size": 1.0}
    row = study(TEXT, grid, balanced=True).runs.iloc[0]
    assert (row["train_strings"], row["test_available"]) == (2 * train[True], 2 * test[True])
    row = study(TEXT, grid).runs.iloc[0]
    assert (row["test_size"], row["test_available"]) == (40, test.total())


SOURCES = [
    Source.iid("ab", [0.8, 0.2], [0.1, 0.2, 0.3, 0.4]),
    Source.product("ab", [[0.1, 0.9], [0.5, 0.5], [1, 0], [0.3, 0.7]], [0.1, 0.2, 0.3, 0.4]),
    Source.markov("ab", [0.3, 0.7], [[0.9, 0.1], [0.4, 0.6]], [0.1, 0.2, 0.3, 0.4]),
    Source.uniform("ab", [0.1, 0.2, 0.3, 0.4]),
]


def balanced_law(source, target, label):
    """The chance of each string of a label, by listing them all."""

    def chance(string):
        total, context = 1.0, 0
        for position, code in enumerate(map(source.alphabet.index, string)):
            total, context = total * source.step(position)[context, code], source.contexts[code]
        return total

    law = {}
    for length in range(1, source.n + 1):
        strings = map("".join, product(source.alphabet, repeat=length))
        chances = {s: chance(s) for s in strings if (s in target) == label and chance(s)}
        law |= {s: source.lengths[length] * p / sum(chances.values()) for s, p in chances.items()}
    return {string: p / sum(law.values()) for string, p in law.items()}


@pytest.mark.parametrize("source", SOURCES)
def test_balanced_strings_and_exact_errors_follow_one_law(source):
    target, guess, errors = parse_hypothesis("ab"), parse_hypothesis("bb"), []
    for label in (False, True):
        law = balanced_law(source, target, label)
        drawn = Classes(target, source).draw(np.full(20_000, label), np.random.default_rng(0))
        shares = {string: count / len(drawn) for string, count in Counter(drawn).items()}
        assert shares == pytest.approx(law, abs=0.012)
        errors.append(sum(p for string, p in law.items() if (string in guess) != label))
    assert balanced_error(source, guess, target) == pytest.approx(np.mean(errors))


def test_a_constant_answer_has_an_exact_balanced_error_of_a_half(study, own_module):
    own_module(KNOWING.replace("accepting=[0]", "accepting=[]"))
    results = study(MARKOV, {"target": "aab"}, balanced=True, learners=["mine:Parity"])
    assert results.runs["exact_error"][0] == 0.5


@pytest.mark.parametrize("kind", [TEXT, UNIFORM], ids=lambda corpus: corpus["kind"])
def test_alphabet_size_takes_the_first_letters(study, kind):
    corpus = kind | {"alphabet": "cab"}
    by_size, by_text = (
        study(corpus, grid).runs
        for grid in ({"alphabet_size": [2, 3]}, {"alphabet": ["ca", "cab"]})
    )
    assert by_size["alphabet_size"].tolist() == [2, 3]
    shared = ["alphabet", "target", "positive_rate", "test_error"]
    assert by_size[shared].equals(by_text[shared])


def test_a_verdict_names_the_alphabet_once(study):
    corpus = UNIFORM | {"alphabet": "abc"}
    for grid, words in (
        ({"alphabet_size": [2, 3]}, "alphabet_size (2, 3)"),
        ({"alphabet": ["ab", "abc"]}, "alphabet (ab, abc)"),
    ):
        results = study(corpus, grid)
        assert pooled_axes(results, planned_runs(results)) == words


def test_a_figure_gives_no_length_to_an_expression(study):
    results = study(UNIFORM, {"target": ["aba", {"regex": ".*ab"}]})
    words = FigureWords({}, results.kind)
    assert "targets of length 3" in words.fixed(results.runs[:1], ["target"])
    assert "targets of length" not in words.fixed(results.runs, ["target"])


@pytest.mark.parametrize("corpus", [TEXT, MARKOV], ids=lambda corpus: corpus["kind"])
@pytest.mark.parametrize(
    "grid",
    [{"target_kind": "extended"}, {"target": "a:a + b{1}b:(end)"}, {"target": "(start):a b"}],
    ids=str,
)
def test_noise_changes_only_the_labels_of_balanced_training_strings(study, corpus, grid):
    clean, noisy = splits_of(study(corpus, grid | {"noise": [0, 0.4]}, balanced=True))
    assert (clean.train, clean.test) == (noisy.train, noisy.test)
    assert (clean.train_labels.sum(), noisy.test_labels.sum()) == (15, 20)
    assert (clean.train_labels != noisy.train_labels).any()


def test_alphabet_size_counts_an_automatons_words(study, tmp_path):
    (tmp_path / "door.att").write_text("0 1 close\n1 0 open\n1 1 wait\n0\n")
    results = study({"kind": "automaton", "file": "door.att"}, {"alphabet_size": 2})
    assert next(splits_of(results)).alphabet == ("close", "open")


@pytest.mark.parametrize(
    ("corpus", "grid", "keys", "message"),
    [
        (UNIFORM, {"alphabet_size": 3}, {}, "3 is more than the 2 symbols of 'ab'"),
        (UNIFORM, {"alphabet_size": 2, "alphabet": "abc"}, {}, "each set the alphabet"),
        (UNIFORM, {"target": {"regex": ".*a.{30}"}}, {}, r"target: /\.\*a\.\{30\}/ is too large"),
        (UNIFORM, {"target": {"regex": "ab"}}, {}, "accepts no string.*the whole string"),
        (TEXT, {"target": {"regex": ".*"}}, {}, "rejects no string"),
        (UNIFORM, {"target": ".*ab"}, {}, "is written {regex:"),
        (UNIFORM, {"target": {}}, {}, "write either"),
        (UNIFORM, {"target": {"automaton": "parity.att"}, "alphabet": "abc"}, {}, "no move on 'c'"),
        (UNIFORM, {"target": "aab", "test_n": 2}, {"balanced": True}, "at test_n = 2"),
        (TEXT, {"target": "ab", "test_n": 40}, {"balanced": True}, "test text has .* 0 negative"),
        (TEXT, {"target_length": 6, "train_size": 200}, {"balanced": True}, "of repeat 0"),
        ({"kind": "labelled", "file": "x.csv"}, {}, {"balanced": True}, "used as they are"),
    ],
)
def test_refusals_come_before_any_run(study, corpus, grid, keys, message, monkeypatch):
    monkeypatch.delattr("shufflelab.experiments.learners.run.execute")
    with pytest.raises(InputError, match=message):
        study(corpus, grid, **keys)


def test_balanced_false_changes_no_run(tmp_path):
    def ids(**keys):
        path = tmp_path / "study.yaml"
        path.write_text(yaml.safe_dump({"corpus": UNIFORM, "learners": ["greedy"]} | keys))
        return [run.id_in("learners") for run in load_study(path).plan(tmp_path)]

    assert ids(balanced=False) == ids() != ids(balanced=True)
