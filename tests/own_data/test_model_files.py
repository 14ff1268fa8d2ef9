"""What a model's file reveals, and which files `learn` and `save_model` replace."""

import json
import random
import stat
from dataclasses import replace
from pathlib import Path

import pytest

from shufflelab import (
    GreedyLearner,
    RuleListLearner,
    ScorecardLearner,
    load_model,
    read_labelled,
    save_model,
)
from shufflelab.common.cells import csv_text
from shufflelab.data.inputs.layout import Layout
from shufflelab.learners.rpni import RPNILearner

QUICK = "--learner", "greedy", "--folds", 0


def visits(first=0, count=80):
    """Each string has its own patient's name. It is positive if it has a fever."""
    rng = random.Random(first)
    return [
        (f"Patient{n} {rng.choice(['ward', 'home'])} {('rest', 'fever')[n % 2]}", str(n % 2))
        for n in range(first, first + count)
    ]


@pytest.fixture
def learned(command, write):
    """Learns from the rows, and gives `predict` for a list of strings."""

    def learn(rows, *flags):
        data = write("data.csv", csv_text([("string", "label"), *rows]))
        command("learn", data, "--token-separator", "space", "-o", "m.json", *(flags or QUICK))
        return lambda strings, **options: command(
            "predict", "m.json", write("new.txt", "\n".join(strings)), **options
        )

    return learn


def labels(done):
    return [line.rpartition(",")[2] for line in done.out.splitlines()[1:]]


def test_a_model_names_no_patient_and_warns_of_none(learned):
    predict = learned(visits())
    assert "Patient" not in Path("m.json").read_text()
    assert load_model("m.json").alphabet == {"ward", "home", "rest", "fever"}
    for rows in visits(), visits(1000), visits(count=1):
        done = predict([string for string, _ in rows])
        assert (labels(done), done.err) == ([label for _, label in rows], "")


def test_a_patient_with_many_visits_counts_once_as_a_group(command, write):
    rows = [
        (f"Patient{n % 12} {string}", label, n % 12)
        for n, (string, label) in enumerate(visits(count=240))
    ]
    data = write("data.csv", csv_text([("string", "label", "who"), *rows]))
    flags = "--token-separator", "space", "--group-column", "who", "-o", "m.json"
    command("learn", data, *flags, *QUICK)
    assert "Patient" not in Path("m.json").read_text()


def test_rare_tokens_that_look_like_slips_are_still_known(learned):
    odd = [("Fever rest", "0"), ("ward;home", "0"), ("home rest,", "0")]
    predict = learned(visits() + odd)
    for string, label in odd:
        done = predict([string])
        assert (labels(done), done.err) == ([label], "")
    assert "token-separator" in predict(["home;fever"], fails=True).error


def test_strings_unlike_those_of_training_still_get_a_warning(learned):
    predict = learned(visits())
    assert "never saw 'FEVER'" in predict(["ward FEVER"], fails=True).error
    joined = [string.replace(" ", "_") for string, _ in visits()]
    assert "nothing but tokens that were rare or absent in training in 80" in predict(joined).err
    usual = [(f"ward {s.partition(' ')[2]}", label) for s, label in visits()]
    predict = learned([*usual, *visits(count=1)])
    assert not predict(["ward cough"]).err
    assert "in 9 of 9 strings, against 1 of the 81" in predict(["ward cough"] * 9).err


def test_text_is_not_read_as_characters_where_only_short_tokens_are_listed(write):
    rows = [(f"Patient{n} {'ab'[n % 2]}", n % 2) for n in range(40)]
    data = read_labelled(write("data.csv", csv_text(rows)), token_separator="space")
    save_model(GreedyLearner().fit(data.strings, data.labels), "m.json", data)
    model = replace(load_model("m.json"), layout=Layout())
    assert model.alphabet == {"a", "b"}
    with pytest.raises(ValueError, match="symbols are words"):
        model.predict(["Patient1 b"])


def test_a_slash_in_a_rare_token_keeps_its_meaning(command, write):
    data = write("data.csv", "string,label\nab cd,1\ncd ab,0\ncd x/y,0\n")
    command("learn", data, "--token-separator", "space", "-o", "m.json", *QUICK)
    assert "x/y" not in Path("m.json").read_text()
    new = write("new", "2 3\n2 ab cd\n2 ab/1 cd/2\n")
    assert labels(command("predict", "m.json", new)) == ["1", "0"]


@pytest.mark.parametrize("names", [("0", "1"), ("-", "+"), ("left", "kept")])
def test_learn_saves_the_automaton_of_rpni_as_python_does(learned, names):
    pytest.importorskip("aalpy")
    rows = [(string, names[int(label)]) for string, label in visits()]
    flags = "--learner", "rpni", "--folds", 2, "--report", "r.html"
    done = learned(rows, *flags)([string for string, _ in rows])
    assert labels(done) == [label for _, label in rows]
    assert "leads to state" in Path("r.html").read_text()
    data = read_labelled("data.csv", token_separator="space")
    learner = RPNILearner().fit(data.strings, data.labels)
    for given in data, None:
        save_model(learner, "own.json", given)
        assert load_model("own.json").predict(data.strings).tolist() == data.labels
        assert "Patient" not in Path("m.json").read_text() + Path("own.json").read_text()


@pytest.mark.parametrize("kind", [GreedyLearner, RuleListLearner, ScorecardLearner])
@pytest.mark.parametrize("names", [("ham", "spam"), ("spam", "ham"), ("no", "yes"), ("yes", "no")])
def test_a_saved_model_predicts_as_its_learner_whichever_class_is_positive(write, kind, names):
    rows = [(string, names[int(label)]) for string, label in visits()]
    file = write("data.csv", csv_text([("string", "label"), *rows]))
    data = read_labelled(file, token_separator="space")
    learner = kind().fit(data.strings, data.labels)
    new = data.strings + [string.split() for string, _ in visits(1000)]
    named = [read_labelled(file, token_separator="space", positive=name) for name in names]
    for given in None, data, *named:
        save_model(learner, "m.json", given)
        assert load_model("m.json").predict(new).tolist() == learner.predict(new).tolist()


@pytest.mark.parametrize(("flag", "name"), [("-o", "m.json"), ("--report", "r.html")])
def test_an_edited_file_is_kept_and_a_replaced_one_keeps_its_mode(command, write, flag, name):
    flags = write("data.csv", "string,label\nab,yes\nba,no\n"), *QUICK, flag, name
    path = Path(name)
    command("learn", *flags)
    path.chmod(0o600)
    write(name, path.read_bytes().replace(b"\n", b"\r\n"))
    command("learn", *flags)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    for edited in path.read_text().replace("yes", "sure"), path.read_text() + "a note":
        write(name, edited)
        assert "--overwrite" in command("learn", *flags, fails=True).error
        assert path.read_text() == edited
    command("learn", *flags, "--overwrite")
    assert "sure" not in path.read_text()
    assert sorted(file.name for file in Path().iterdir()) == ["data.csv", name]


def test_save_model_loses_no_edit(tmp_path):
    learner, path = GreedyLearner().fit(["ab", "ba"], ["yes", "no"]), tmp_path / "m.json"
    save_model(learner, path)
    content = json.loads(path.read_text())
    content["labels"]["positive"] = "sure"
    path.write_text(json.dumps(content))
    with pytest.raises(ValueError, match="has been edited"):
        save_model(learner, path)
    del content["origin"]["checksum"]
    path.write_text(json.dumps(content))
    path.chmod(0o600)
    with pytest.warns(UserWarning, match="previous-1"):
        save_model(learner, path)
    copy = tmp_path / "m.previous-1.json"
    assert (json.loads(copy.read_text()), stat.S_IMODE(copy.stat().st_mode)) == (content, 0o600)
