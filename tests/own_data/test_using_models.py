"""A saved model on new strings, from the command and from Python."""

import json
import random
import unicodedata
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from shufflelab import (
    GreedyLearner,
    PatternFeatures,
    RuleListLearner,
    load_model,
    read_labelled,
    save_model,
)
from shufflelab.data.inputs.labels import Classes
from shufflelab.data.inputs.layout import Layout
from shufflelab.language.hypotheses import parse_hypothesis
from shufflelab.language.motif import Motif
from shufflelab.language.reasons import reasons
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.language.scorecard import Scorecard, Term
from shufflelab.models.automata import automaton_to_draw
from shufflelab.models.model import Model
from shufflelab.models.model_file import write_model

VISITS = "string,label\n" + "login café pay,yes\ncafé pay,yes\npay café,no\nlogin pay,no\n" * 2
QUICK = "--learner", "greedy", "--folds", 0, "-o", "m.json"
PATTERNS = "ab|a:b|b{2}a c|(start):a c|a c:(end)|(start){1}b:(any)|λ|c:c (2 times)|a:b (ignoring c)"
MOTIFS = [
    *map(Motif.parse, PATTERNS.split("|")),
    Motif.parse("a:a (3 times) (ignoring all but a|b)"),
]
RNG = random.Random(0)
STRINGS = ["".join(RNG.choices("abc", k=RNG.randint(0, 12))) for _ in range(200)]
TERMS = tuple(Term(m, tuple(RNG.uniform(-1, 1) for _ in "xyz"), (1, 1, 1)) for m in MOTIFS)
CARD = Scorecard(tuple("xyz"), None, (0.1, 0.2, 0.3), TERMS)
TESTS = Condition(MOTIFS[2], True), Condition(MOTIFS[3], False), Condition(MOTIFS[1], True)
RULES = RuleList(
    tuple("xyz"), None, (Rule(TESTS, (3, 1, 0), (1, 0, 0)), Rule((), (0, 0, 1), (0, 0, 1)))
)


def labels(done):
    return [line.rpartition(",")[2] for line in done.out.splitlines()[1:]]


@pytest.fixture
def visits(command, write):
    command("learn", write("visits.csv", VISITS), "--token-separator", "space", *QUICK)
    return lambda text, *flags, **options: command(
        "predict", "m.json", write("new.txt", text), *flags, **options
    )


def test_unknown_symbols_are_counted_and_other_unicode_forms_are_known(visits):
    done = visits("login Café pay\nlogin cafe\u0301 pay\nlogin café;pay\nlogin café pay\n")
    assert labels(done) == ["no", "yes", "no", "yes"]
    assert "in 2 of 4 strings: 'Café' (1 string, line 1), 'café;pay' (1 string, line 3)" in done.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("café pay\nCafé pay\n", "line 2: the model never saw 'Café', but it knows 'café'"),
        ("CAFÉ PAY NEW\n", "--upper-case"),
        ("café;pay\npay\n", "Set --token-separator ';'"),
        ("login, café, pay\n", "Set --token-separator ','"),
    ],
)
def test_a_slip_in_spelling_or_splitting_stops_the_command(visits, text, message):
    assert message in visits(text, fails=True).error
    assert "never saw" in visits(text, "--allow-unknown").err


def test_kinds_of_space_and_separators_between_characters():
    model = Model(Motif(["log in"]), Classes.pair("0", "1"), Layout(), None, frozenset(["log in"]))
    with pytest.raises(ValueError, match=r"kind of space.*allow_unknown=True"):
        model.predict([["log\xa0in"]])
    model = Model(Motif.parse("a:b"), Classes.pair("0", "1"), Layout(), None, frozenset("abA"))
    with pytest.raises(ValueError, match="token_separator='space'"):
        model.predict(["a b"])
    with pytest.warns(UserWarning, match="'B'"):
        assert model.predict(["abB"]).tolist() == ["1"]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("split", [list, lambda text: [text]])
def test_a_model_without_an_alphabet_keeps_its_unicode_form(form, split):
    model = Model(Motif(split(unicodedata.normalize(form, "éa"))), Classes.pair("0", "1"), Layout())
    texts = ["\xe9a", "e\u0301a"]
    assert model.predict(texts if split is list else list(map(split, texts))).tolist() == ["1", "1"]


def xes(*traces):
    event = '<event><string key="concept:name" value="Q"/><string key="state" value="{}"/></event>'
    body = "".join(
        f'<trace><int key="label" value="{label}"/>{"".join(map(event.format, states))}</trace>'
        for label, states in enumerate(traces)
    )
    return f'<log><classifier name="c" keys="concept:name state"/>{body}</log>'


@pytest.mark.parametrize(
    ("train", "flags", "new"),
    [
        (xes("ba", "ab"), (), xes("ba", "ab").replace("concept:name state", "concept:name")),
        ("2 2\n0 2 b/1 a/2\n1 2 a/3 b/4\n", (), "2 2\n2 b/7 a/7\n2 a/8 b/8\n"),
        ("label,x,y\n0,b,a\n1,a,b\n", ("--step-columns", "2:3"), "x,y\nb,a\na,b\n"),
        ("label,2001,2002\n0,b,a\n1,a,b\n", ("--step-columns", "2001:2002"), "2001,2002\nb,a\na,b"),
        ('0\ta\n1\t"a\n', ("--no-quotes",), '0\ta\n1\t"a"\n'),
        ('0\ta\n1\t"a\n', ("--no-quotes",), 'string,id\n"a",1\n"""a",2\n'),
    ],
)
def test_new_files_are_read_as_in_training(command, write, train, flags, new):
    command("learn", write("train", train), *flags, *QUICK)
    assert labels(command("predict", "m.json", write("new", new))) == ["0", "1"]


@pytest.mark.parametrize(("symbol", "new"), [("Q", xes("a")), ("a/1", "1 2\n1 2 a/1 a/2\n")])
def test_an_older_model_reads_logs_and_slashes_as_it_did(command, write, symbol, new):
    write_model(Path("m.json"), Model(Motif([symbol]), Classes.pair("0", "1"), Layout()), {})
    assert labels(command("predict", "m.json", write("new", new))) == ["1"]


def test_signs_come_back_as_they_were_typed(command, write):
    data = write("signs.csv", "string,label\nab,+\nba,-\n")
    command("learn", data, *QUICK)
    assert labels(command("predict", "m.json", data)) == ["+", "-"]


def plain_reason(model, string):
    """The reason in words, and the patterns that count in it."""
    if model is RULES:
        rule = next(r for r in model.rules if all((string in m) == has for m, has in r.conditions))
        return str(rule), [motif for motif, has in rule.conditions if has]
    held = [term for term in model.terms if string in term.motif]
    scores = np.sum([model.intercepts, *(term.weights for term in held)], axis=0)
    winner, second = np.argsort(-scores)[:2]
    leads = {term.motif: term.weights[winner] - term.weights[second] for term in held}
    fired = sorted(leads, key=lambda motif: -abs(leads[motif]))
    parts = [f"{motif} {leads[motif]:+.2f}" for motif in fired[:5]]
    if rest := fired[5:]:
        parts.append(f"{len(rest)} more {sum(map(leads.get, rest)):+.2f}")
    parts.append(f"base {model.intercepts[winner] - model.intercepts[second]:+.2f}")
    return "; ".join(parts), fired


@pytest.mark.parametrize("model", [CARD, RULES])
def test_many_strings_are_explained_as_a_plain_loop_explains_each(model):
    found = zip(STRINGS, model.explain_all(STRINGS), reasons(model, STRINGS), strict=True)
    for string, why, reason in found:
        text, motifs = plain_reason(model, string)
        assert (why.reason, why.matches) == (text, tuple((m, m.embedding(string)) for m in motifs))
        assert reason == (text, list(why.positions))
    assert model.explain(STRINGS[-1]) == why


def test_the_reasons_of_unions_and_of_patterns_by_length():
    found = reasons(parse_hypothesis("{2: ab + c; 3: c}"), ["ab", "ac", "ba", "abc", "a"])
    assert list(found) == [
        ("has ab", [0, 1]),
        ("has c", [1]),
        ("lacks ab and lacks c", []),
        ("has c", [2]),
        ("otherwise", []),
    ]


def test_python_reads_fits_and_saves_what_the_command_does(command, write):
    path = write("visits.csv", VISITS * 5)
    command(
        "learn", path, "--token-separator", "space", "--upper-case", "--folds", 0, "-o", "m.json"
    )
    data = read_labelled(path, token_separator="space", upper_case=True)
    save_model(RuleListLearner().fit(data.strings, data.labels), "own.json", data)
    files = [json.loads(Path(name).read_text()) | {"origin": 0} for name in ("m.json", "own.json")]
    assert files[0] == files[1]
    model = load_model("own.json")
    for strings in (
        ["café pay", "pay"],
        [["café", "pay"], ["pay"]],
        pd.DataFrame(["café pay", "pay"]),
    ):
        assert model.predict(strings).tolist() == ["yes", "no"]
    assert model.predict_proba(["café pay"])[0].tolist() == pytest.approx([1 / 22, 21 / 22])
    (why,) = model.explain(["login café pay"])
    assert (why.label, why.positions, model.predict([]).tolist()) == ("yes", (1, 2), [])
    assert model.patterns().iloc[0, 2:].tolist() == ["yes", 20, 1]
    with pytest.raises(ValueError, match="did not write it"):
        save_model(model, path)


@pytest.mark.parametrize("learner", [GreedyLearner(), RuleListLearner()])
@pytest.mark.parametrize("names", [("+", "-"), (0, 1), ("ham", "spam"), (True, False)])
def test_a_saved_learner_gives_its_own_labels(tmp_path, learner, names):
    learner.fit(STRINGS, [names["ab" not in s.replace("c", "")] for s in STRINGS])
    save_model(learner, tmp_path / "m.json")
    predicted = load_model(tmp_path / "m.json").predict(STRINGS)
    assert predicted.tolist() == list(map(str, learner.predict(STRINGS)))


def test_read_labelled_takes_the_keys_of_a_corpus(write):
    log = write("log.csv", "case,step,who,label\na,x,Al,1\na,y,Al,\nb,y,Bo,0\nc,y,Bo,0\n")
    keys = {"case_column": "case", "event_column": 2, "group_column": "who"}
    data = read_labelled(log, **keys, distinct=True, folds=5)
    assert (data.strings, data.labels, data.groups) == (
        [["x", "y"], ["y"]],
        ["1", "0"],
        ["Al", "Bo"],
    )
    assert read_labelled(log, **keys, test_file=log).test.labels == ["1", "0", "0"]
    with pytest.raises(ValueError, match="Did you mean 'case_column'"):
        read_labelled(log, case_colum="case")
    with pytest.raises(ValueError, match="with string_column"):
        read_labelled(log)


def test_patterns_are_features_in_a_pipeline():
    truth = np.array(["ab" in s.replace("c", "") for s in STRINGS])
    saved = Model(CARD, Classes(CARD.classes), Layout())
    for source in (GreedyLearner(), saved):
        pipeline = make_pipeline(PatternFeatures(source), LogisticRegression())
        assert cross_val_score(pipeline, STRINGS, truth, cv=2).min() == 1
    frame = PatternFeatures(saved).set_output(transform="pandas").fit_transform(STRINGS)
    assert list(frame) == saved.patterns()["pattern"].tolist()
    assert frame["a:b"].tolist() == ["ab" in string for string in STRINGS]


def test_draw_takes_ties_and_model_files(command, write):
    automaton, _ = automaton_to_draw("a:b", "c", None)
    assert automaton.accepts(STRINGS).tolist() == ["ab" in string for string in STRINGS]
    write_model(Path("m.json"), Model(RULES, Classes(RULES.classes), Layout()), {})
    automaton, _ = automaton_to_draw("m.json", "", "x")
    assert automaton.accepts(STRINGS).tolist() == (RULES.classify(STRINGS) == 0).tolist()
    assert "Set --label to 'x', 'y' or 'z'" in command("draw", "m.json", fails=True).error
    assert "No such file" in command("draw", "absent.json", fails=True).error
    assert "too large to draw" in command("draw", "a{6}b", fails=True).error
    command("draw", '"$x^":"$"', "--output", "tie.svg")
    assert "<svg" in Path("tie.svg").read_text()
