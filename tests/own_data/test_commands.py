import csv
import io
import json
import os
import random
import re
from pathlib import Path

import pytest

from shufflelab.cli.examples import marked

MODEL_V1 = Path(__file__).parent / "fixtures" / "model-v1.json"
LOG_FLAGS = ("--case-column", "case", "--event-column", "event", "--order-column", "step")


def labelled(count=120, target="a.*b.*c", seed=0, alphabet="abcd"):
    rng = random.Random(seed)
    strings = ["".join(rng.choices(alphabet, k=rng.randint(4, 12))) for _ in range(count)]
    return [(string, bool(re.search(target, string))) for string in strings]


def table(pairs, labels=("no", "Yes")):
    return "string,label\n" + "".join(f"{string},{labels[flag]}\n" for string, flag in pairs)


def rows(done):
    return list(csv.DictReader(io.StringIO(done.out)))


def scores(done, name):
    return re.search(rf"^  {name} +(\S+) +(\S+) +(\S+)$", done.out, re.M).groups()


def test_learn_then_predict_in_folders_with_spaces(command, write):
    data = write("my data/train set.csv", table(labelled()))
    done = command("learn", data, "--output", "my models/m 1.json")
    assert "Pattern: abc\n" in done.out
    assert "Cross-validated in 5 folds" in done.out
    assert scores(done, "search") == ("1.000", "1.000", "1.000")
    assert re.search(r"match +line \d+ +\w*\[a\]\w*\[b\]\w*\[c\]\w*\n", done.out)
    new = labelled(seed=1)
    predicted = rows(command("predict", "my models/m 1.json", write("new.csv", table(new))))
    assert [row["prediction"] for row in predicted] == [("no", "Yes")[flag] for _, flag in new]


def test_scores_on_a_test_file_are_those_counted_by_hand(command, write):
    test = [("abc", 1), ("dabc", 1), ("abdc", 1), ("aabc", 0), ("cba", 1), ("ca", 1), ("d", 0)]
    train = write("train.csv", table(labelled()))
    done = command("learn", train, "--test", write("test.csv", table(test, "01")))
    assert scores(done, "search") == ("0.571", "0.750", "0.600")
    # The baseline is the majority of training, which is the minority here.
    assert scores(done, "majority baseline") == ("0.286", "n/a", "0.000")
    assert re.search(r"missed +line 6 +cba\n +false alarm +line 5 +\[a\]a\[b\]\[c\]", done.out)


def test_cross_validation_never_scores_a_string_that_was_fitted(command, write):
    write(
        "by_heart.py",
        "class Memory:\n"
        "    def fit(self, X, y): self.seen = dict(zip(X, y))\n"
        "    def predict(self, X): return [self.seen.get(x, 0) for x in X]\n",
    )
    data = write("data.csv", table(dict(labelled()).items()))
    done = command("learn", data, "--learner", "by_heart:Memory")
    assert scores(done, "by_heart:Memory") == scores(done, "majority baseline")
    done = command("learn", data, "--learner", "by_heart:Memory", "--folds", 0)
    assert "flatters" in done.out
    assert scores(done, "by_heart:Memory") == ("1.000", "1.000", "1.000")


def test_set_passes_parameters(command, write):
    data = write("data.csv", table(labelled(300, "a.*b.*c|d.*d.*d.*d")))
    command("learn", data, "--set", "max_patterns=3", "--set", "effort=5e-1", "-o", "m.json")
    model = json.loads(Path("m.json").read_text())
    assert sorted(model["pattern"].split(" + ")) == ["abc", "dddd"]
    assert model["origin"]["params"] == {"max_patterns": 3, "effort": 0.5}


def test_an_event_log_model_remembers_its_columns(command, write):
    names = {"a": "log in", "b": "search", "c": "pay", "d": "help"}
    pairs = labelled()
    events = [
        f"c{case},{names[symbol]},{step},{int(flag)}\n"
        for case, (string, flag) in enumerate(pairs)
        for step, symbol in enumerate(string)
    ]
    random.Random(0).shuffle(events)
    log = write("log.csv", "case,event,step,label\n" + "".join(events))
    assert '"log in" "search" "pay"' in command("learn", log, *LOG_FLAGS, "-o", "m.json").out
    predicted = {row["case"]: row["prediction"] for row in rows(command("predict", "m.json", log))}
    assert predicted == {f"c{case}": str(int(flag)) for case, (_, flag) in enumerate(pairs)}
    traces = write("traces.txt", "log in; search; pay\npay; log in\n")
    assert "--token-separator" in command("predict", "m.json", traces, fails=True).error
    done = command("predict", "m.json", traces, "--token-separator", ";")
    assert [row["prediction"] for row in rows(done)] == ["1", "0"]


def test_fasta_in_mixed_case(command, write):
    pairs = labelled(target="A.*C.*G", alphabet="ACGT")
    positives = write("p.fa", "".join(f">p\n{s}\n" for s, flag in pairs if flag))
    negatives = write("n.fa", "".join(f">n\n{s.lower()}\n" for s, flag in pairs if not flag))
    assert "--upper-case" in command("learn", positives, "--negatives", negatives).err
    done = command("learn", positives, "--negatives", negatives, "--upper-case", "-o", "m.json")
    assert "Pattern: ACG\n" in done.out
    done = command("predict", "m.json", write("new.fa", ">x 1\nac\ng\n>y\nGCA\n"))
    assert done.out == "id,string,prediction\nx 1,acg,1\ny,GCA,0\n"


def test_a_version_1_model_still_predicts(command, write):
    visits = write("v.csv", "Visit;id\nlog in>help>cash;7\ncard>log in;8\ngift;9\n")
    assert command("predict", MODEL_V1, visits).out == (
        "Visit,id,prediction\nlog in>help>cash,7,bought\ncard>log in,8,left\ngift,9,bought\n"
    )


def test_predictions_hold_no_formula_and_keep_earlier_ones(command, write):
    data = write("data.csv", table(labelled(), ("@no", "=yes")))
    command("learn", data, "--positive", "=yes", "--folds", 0, "-o", "m.json")
    once = command("predict", "m.json", write("new.csv", "string,=note\n=abc(),-1\n0011,+x\n")).out
    assert once == "string,'=note,prediction\n'=abc(),-1,'=yes\n0011,'+x,'@no\n"
    twice = command("predict", "m.json", write("again.csv", once)).out.splitlines()
    assert twice[:2] == ["string,'=note,previous_prediction,prediction", "'=abc(),-1,'=yes,'=yes"]
    assert "No symbol" in command("predict", "m.json", write("upper.txt", "ABC\n")).err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--learner", "serch"], "Did you mean 'search'"),
        (["--learner", "nowhere:Thing"], "cannot import nowhere:Thing"),
        (["--learner", "sklearn.svm.SVC"], "SVC cannot learn from these strings"),
        (["--learner", "majority", "--set", "strategy=x"], "'strategy' parameter"),
        (["--set", "max_pattern=2"], "Did you mean 'max_patterns'"),
        (["--set", "max_patterns=many"], "max_patterns must be 1 or more, not 'many'"),
        (["--set", "max_patterns"], "write NAME=VALUE"),
        (["--learner", "kernel", "-o", "m.json"], "kernel learns no pattern"),
        (["-o", "data.csv"], "data.csv is an input"),
        (["--test", "absent.csv", "-o", "m.json"], "absent.csv: No such file"),
        (["--case-column", "id"], "needs both --case-column and --event-column"),
        (["--folds", "1"], "give 2 or more"),
    ],
)
def test_bad_flags_get_one_line_and_harm_no_file(command, write, flags, message):
    content = table(labelled())
    data, model = write("data.csv", content), write("m.json", "an earlier model")
    error = command("learn", data, *flags, fails=True).error
    assert message in error
    assert "\n" not in error
    assert (data.read_text(), model.read_text()) == (content, "an earlier model")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2, which needs a newer shufflelab"),
        ({"version": "1"}, 'damaged. "version"'),
        ({"format": "other"}, "not a model file"),
        ({"pattern": "abc"}, 'but "pattern" is not'),
        ({"hypothesis": {"kind": "ideal", "pattern": [[1]]}}, "Not the JSON form of a pattern"),
        ({"labels": {"positive": "1"}}, 'damaged. "labels"'),
        ({"reading": {"token_separator": 3}}, 'damaged. "reading"'),
        (b"string,label\n", "line 1: this is not JSON"),
        (b"\x80\x04\x95", "not a model file"),
    ],
)
def test_a_damaged_model_is_refused(command, write, change, message):
    is_bytes = isinstance(change, bytes)
    model = write(
        "m.json", change if is_bytes else json.dumps(json.loads(MODEL_V1.read_text()) | change)
    )
    assert message in command("predict", model, write("x.txt", "a\n"), fails=True).error


def test_examples_are_short_and_cannot_steer_the_terminal():
    assert marked("a\x1b[2J\nb", (0,)) == r"[a]\x1b\[2J\nb"
    assert marked("x" * 500 + "a" + "y" * 500, (500,)) == (
        f"{'x' * 15}…{'x' * 15}[a]{'y' * 15}…{'y' * 15}"
    )


def test_a_stray_space_is_kept_and_pointed_out(command, write):
    done = command("learn", write("data.csv", table([*labelled(), ("abc ", True)])), "--folds", 0)
    assert "data.csv, line 122: the space before or after" in done.err


def test_output_is_utf_8_in_any_locale(shufflelab, write):
    data = write("data.csv", table(labelled(target="é.*b", alphabet="ébcd")))
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = shufflelab("learn", data, "--folds", 0, "-o", "m.json", env=ascii_only)
    assert "Pattern: éb" in done.stdout
    done = shufflelab("predict", "m.json", write("new.txt", "éb\n"), env=ascii_only)
    assert done.stdout == "string,prediction\néb,Yes\n"
