"""Automata as targets: the corpus `automaton`, MLRegTest's published languages, and `rpni`."""

import hashlib
import json
import sys
import zipfile
from collections import Counter
from itertools import product
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from scipy import stats

from shufflelab.common.errors import InputError
from shufflelab.data.archive import fetch_members
from shufflelab.data.corpus import CorpusSources
from shufflelab.data.mlregtest import LONG, SHORT, Language, published_automata, published_language
from shufflelab.distributions.error import balanced_error
from shufflelab.distributions.paths import LabelSampler
from shufflelab.distributions.sources import Source
from shufflelab.experiments.learners import run as learners_run
from shufflelab.experiments.learners.schema import LearnersStudy
from shufflelab.experiments.mlregtest import run as mlregtest_run
from shufflelab.experiments.mlregtest.catalogue import AUTOMATA, COMPLEMENTS, Family
from shufflelab.experiments.mlregtest.schema import MLRegTestStudy
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import parse_hypothesis
from shufflelab.learners.rpni import RPNILearner
from shufflelab.pipeline.corpora import build_corpus
from shufflelab.pipeline.plan import corpus_request, url_name
from shufflelab.pipeline.study_files import load_study

PARITY = "0 1 a\n0 0 b\n1 0 a\n1 1 b\n0\n"
NO_AA = "0 1 a\n0 0 b\n0 0 c\n1 0 b\n1 0 c\n0\n1\n"
FIXED = f"{__name__}:Fixed"


class Fixed:
    """A user's learner whose hypothesis is an automaton."""

    def __init__(self, text):
        self.hypothesis_ = Automaton.parse(text)

    def fit(self, X, y):
        return self

    def predict(self, X):
        return self.hypothesis_.accepts(X).astype(int)


def planned(folder, text, corpus=(), **keys):
    (folder / "target.att").write_text(text)
    corpus = {"kind": "automaton", "file": "target.att", **dict(corpus)}
    study = {"corpus": corpus, "repeats": 1, "learners": ["majority"], **keys}
    for run in LearnersStudy.model_validate(study).plan(folder):
        content, _ = build_corpus(corpus_request(run.recipe), [], list(run.recipe.files))
        learners_run.check(run.settings, content := json.loads(content))
        yield run.settings, content


def test_any_learner_of_automata_is_judged_exactly(tmp_path):
    guesses = [NO_AA, NO_AA.removesuffix("1\n"), NO_AA.replace("\n0\n", "\n")]
    learners = [{"name": FIXED, "grid": {"text": guesses}}]
    runs = planned(tmp_path, NO_AA, learners=learners, grid={"n": 5, "test_n": 2})
    rows = [learners_run.execute(*run) for run in runs]
    assert [row["recovered"] for row in rows] == [1, 0, 0]
    assert [row["counterexample"] for row in rows] == [None, '"a"', '""']
    assert [row["exact_error"] for row in rows] == pytest.approx([0, 2 / 9, 6 / 9], abs=1e-6)


@pytest.mark.parametrize("balanced", [False, True])
def test_training_sets_are_nested_and_labelled_by_the_automaton(balanced, tmp_path):
    corpus, grid = {"balanced": balanced, "lengths": "uniform"}, {"train_size": [30, 600]}
    small, large = (
        learners_run.split_of(*run) for run in planned(tmp_path, NO_AA, corpus, grid=grid)
    )
    assert (small.train, small.test) == (large.train[:30], large.test)
    assert large.train_labels.tolist() == ["aa" not in string for string in large.train]
    assert set(map(len, large.train)) == set(range(1, 33))
    assert (large.train_labels.mean() == 0.5) == balanced


def test_symbols_may_be_words_or_a_part_of_the_alphabet(tmp_path):
    [run] = planned(tmp_path, PARITY.replace("a", "open"), {"balanced": True})
    split = learners_run.split_of(*run)
    assert split.test_labels.tolist() == [x.count("open") % 2 == 0 for x in split.test]
    [run] = planned(tmp_path, NO_AA, {"alphabet": "ca"})
    assert set("".join(learners_run.split_of(*run).train)) == {"a", "c"}


@pytest.mark.parametrize(
    ("text", "grid", "message"),
    [
        (PARITY, {"target_length": 2}, "the automaton is the target"),
        (PARITY, {"alphabet": "abc"}, "has no move on 'c'"),
        ("0 1 a\n1 0 a\n0", {"n": 3}, "accepts no string of the lengths drawn at n = 3"),
        (PARITY + "0 0 a", {}, "line 6: state 0 has a second move"),
    ],
)
def test_a_corpus_that_cannot_work_is_refused(text, grid, message, tmp_path):
    with pytest.raises(InputError, match=message):
        list(planned(tmp_path, text, grid=grid))


def sampler_of(text, longest):
    automaton = Automaton.of(Automaton.parse(text), "abc")
    table, accepting = automaton.table("abc")
    return LabelSampler(table[:-1], accepting[:-1], "abc", longest)


@pytest.mark.parametrize("label", [0, 1])
def test_draws_are_uniform_and_reach_labels_too_rare_for_a_float(label):
    sampler, rng = sampler_of(NO_AA, 10_000), np.random.default_rng(0)
    drawn = Counter(sampler.draw(np.full(20_000, 4), np.full(20_000, label), rng))
    every = map("".join, product("abc", repeat=4))
    assert set(drawn) == {string for string in every if ("aa" not in string) == label}
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001
    [long] = sampler.draw(np.array([10_000]), np.array([label]), rng)
    assert (len(long), "aa" not in long) == (10_000, label)


@pytest.mark.parametrize("text", ["aa", "b:c + ca", "{2: b; 3: ab}"])
def test_the_balanced_error_agrees_with_enumeration(text):
    hypothesis, target, shares = parse_hypothesis(text), Automaton.parse(NO_AA), {0: [], 1: []}
    for length, label in product(range(1, 5), shares):
        every = map("".join, product("abc", repeat=length))
        if strings := [string for string in every if (string in target) == label]:
            shares[label].append(np.mean(hypothesis.accepts(strings) != label))
    expected = np.mean(list(map(np.mean, shares.values())))
    source = Source.uniform("abc", [0.25] * 4)
    assert balanced_error(source, hypothesis, target) == pytest.approx(expected)


def test_the_built_languages_keep_the_strings_of_earlier_releases():
    strings = []
    for shape in ((4, 2, 8), (16, 4, 1), (64, 2, 7, True)):
        language, rng = Language(*shape), np.random.default_rng(0)
        strings += language.balanced(50, SHORT, rng)[0] + language.adversarial(10, LONG, rng)[0]
    assert hashlib.sha256(" ".join(strings).encode()).hexdigest()[:16] == "7e5fd1f5d42ff719"


def test_an_archive_is_checked_by_content_however_it_is_packed(tmp_path):
    def fetch(text, folder="top", packing=zipfile.ZIP_STORED):
        with zipfile.ZipFile(tmp_path / "in.zip", "w", packing) as archive:
            archive.writestr(f"{folder}/README", folder)
            archive.writestr(f"{folder}/att/a.att", text)
        listing = f"{hashlib.sha256(PARITY.encode()).hexdigest()}  a.att\n"
        digest = hashlib.sha256(listing.encode()).hexdigest()
        fetch_members(tmp_path / "in.zip", "att/*.att", digest, tmp_path / "out.zip", print)
        return (tmp_path / "out.zip").read_bytes()

    with pytest.raises(InputError, match=r"are not those .* Set --data-source"):
        fetch(NO_AA)
    assert not (tmp_path / "out.zip").exists()
    assert fetch(PARITY) == fetch(PARITY, "other", zipfile.ZIP_DEFLATED)


def test_the_catalogue_names_the_published_automata(shared, tmp_path):
    [file] = AUTOMATA.files
    origin = shared("mlregtest") / url_name(file)
    fetch_members(origin, file.members, file.sha256, tmp_path / "kept.zip", print)
    automata = published_automata(CorpusSources({}, [tmp_path / "kept.zip"])).content
    study = {"grid": {"family": list(get_args(Family))}, "learners": ["majority"]}
    names = [run.columns["language"] for run in MLRegTestStudy.model_validate(study).plan(tmp_path)]
    assert len(names) == 1800
    assert {name for name in names if "co" not in name} == set(automata)
    with zipfile.ZipFile(shared("mlregtest") / "published-strings.zip") as archive:
        for name in (name for name in archive.namelist() if name.endswith("TestSA.txt")):
            family = name.split(".")[2]
            own = "SP" if family in ("SP", "coSP") else COMPLEMENTS.get(family, family)
            text = automata[name.split("_")[0].replace(family, own)]
            automaton = published_language(text).automaton
            strings, labels = zip(*map(str.split, archive.read(name).decode().splitlines()))  # noqa: B905
            assert (
                automaton.accepts(strings) == (np.array(labels) == "TRUE") ^ (own != family)
            ).all()


def test_a_complement_reverses_the_labels_of_its_automaton(tmp_path):
    text = NO_AA + "0 0 d\n1 0 d\n"
    grid = {"family": ["SL", "coSL"], "alphabet_size": 4, "width": 2, "variant": 0}
    learners = [{"name": FIXED, "params": {"text": text}}]
    study = MLRegTestStudy.model_validate({"grid": grid, "test_size": 40, "learners": learners})
    corpus = {"04.04.SL.2.1.0": text}
    rows = [mlregtest_run.execute(run.settings, corpus) for run in study.plan(tmp_path)]
    assert [(row["mean_error"], row["recovered"]) for row in rows] == [(0, 1), (1, 0)]


def plain_short_error(guess, target, reverse):
    """Counts the strings that lead to each pair of states, a symbol at a time."""
    counts, shares = Counter({(0, 0): 1}), []
    for length in range(1, SHORT.stop):
        before, counts = counts, Counter()
        for ((one, other), count), symbol in product(before.items(), "abcd"):
            counts[guess.transitions[one][symbol], target.transitions[other][symbol]] += count
        for label in (False, True) if length in SHORT else ():
            said = Counter()
            for (one, other), count in counts.items():
                if ((other in target.accepting) != reverse) == label:
                    said[one in guess.accepting] += count
            shares.append(said[not label] / said.total())
    return np.mean(shares)


@pytest.mark.parametrize("family", ["SL", "coSL", "SP", "coSP", "PT"])
def test_the_exact_error_on_mlregtest_is_that_of_the_short_test(family, tmp_path):
    text = NO_AA + "0 0 d\n1 0 d\n"
    guess = Automaton.of(parse_hypothesis("a:b + d:d:d"), "abcd")
    moves = [
        f"{at} {to} {symbol}"
        for at, row in enumerate(guess.transitions)
        for symbol, to in row.items()
    ]
    own = {"name": FIXED, "params": {"text": "\n".join([*moves, *map(str, guess.accepting)])}}
    grid = {"family": family, "alphabet_size": 4, "width": 2, "variant": 0, "train_size": 100}
    study = {"grid": grid, "test_size": 2000, "learners": [own, "greedy", "majority"]}
    runs = list(MLRegTestStudy.model_validate(study).plan(tmp_path))
    corpus = {"04.04.SL.2.1.0": text} if runs[0].recipe else None
    fixed, greedy, majority = (mlregtest_run.execute(run.settings, corpus) for run in runs)
    language = Automaton.parse(text) if corpus else Language(4, 2, 0, family == "PT").automaton
    expected = plain_short_error(guess, Automaton.of(language, "abcd"), family in COMPLEMENTS)
    assert fixed["exact_error"] == pytest.approx(expected, rel=1e-5)
    for row in fixed, greedy:
        assert row["exact_error"] == pytest.approx(row["short_error"], abs=0.035)
    assert majority["exact_error"] is None


@pytest.mark.slow
def test_a_large_model_gets_no_exact_error_on_mlregtest(tmp_path, monkeypatch):
    grid = {"family": "coSP", "alphabet_size": 4, "width": 2, "variant": 0}
    [run] = MLRegTestStudy.model_validate({"grid": grid, "learners": "rules"}).plan(tmp_path)
    assert mlregtest_run.execute(run.settings, None)["exact_error"] < 0.01
    monkeypatch.setattr(mlregtest_run, "_MAX_MODEL_SIZE", 1)
    assert mlregtest_run.execute(run.settings, None)["exact_error"] is None


def test_the_module_of_a_tune_metric_is_part_of_a_run_on_mlregtest(tmp_path):
    entry = {"name": "greedy", "tune": {"ratio": [1, 2]}, "tune_metric": "mine:misses"}
    run = next(MLRegTestStudy.model_validate({"learners": [entry]}).plan(tmp_path))
    assert "mine" in run.modules


def test_the_sample_has_ten_of_each_family_and_only_some_need_a_download():
    path = Path(__file__).parents[2] / "config" / "studies" / "mlregtest-sample.yaml"
    runs = list(load_study(path).plan(path.parent))
    counts = Counter((run.columns["learner"], run.columns["family"]) for run in runs)
    assert [counts["rules-tight", family] for family in get_args(Family)] == [10] * 16
    assert len({run.columns["language"] for run in runs}) == 160
    assert {run.columns["family"] for run in runs if not run.recipe} == {"SP", "coSP", "PT"}


def test_rpni_recovers_a_language_once_it_sees_short_strings(tmp_path):
    pytest.importorskip("aalpy")
    learners, grid = ["shufflelab.learners.rpni:RPNILearner"], {"n": 8, "train_size": 300}
    [run] = planned(tmp_path, NO_AA, {"lengths": "uniform"}, learners=learners, grid=grid)
    assert learners_run.execute(*run)["recovered"] == 1
    model = RPNILearner().fit(["a", "a", "a", "b", ""], ["no", "yes", "yes", "no", "no"])
    assert model.predict(["a", "b", ""]).tolist() == ["yes", "no", "no"]


def test_rpni_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "aalpy.learning_algs", None)
    with pytest.raises(InputError, match=r"shufflelab\[rpni\]"):
        RPNILearner().fit(["a", "b"], [0, 1])
