import csv
import io
import json
import os
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from shufflelab.cli.marked_strings import marked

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
    return tuple(re.search(rf"^  {name}((?: +(?:\d\.\d+|n/a))+)$", done.out, re.M)[1].split())


def three_classes(count=300, seed=0):
    def label(string):
        return "red" if re.search("a.*b", string) else "green" if "c" in string else "blue"

    rng = random.Random(seed)
    strings = ["".join(rng.choices("abcd", k=rng.randint(3, 6))) for _ in range(count)]
    return [(string, label(string)) for string in strings]


def named_table(pairs):
    return "string,label\n" + "".join(f"{string},{label}\n" for string, label in pairs)


def test_learn_then_predict_in_folders_with_spaces(command, write):
    data = write("my data/train set.csv", table(labelled()))
    done = command("learn", data, "--output", "my models/m 1.json")
    assert "Pattern: abc\n" in done.out
    assert "Cross-validated in 5 folds" in done.out
    assert scores(done, "rules") == scores(done, "search") == ("1.000",) * 4
    assert 0.6 < float(scores(done, "n-gram baseline")[0]) < 1
    assert json.loads(Path("my models/m 1.json").read_text())["version"] == 2
    assert re.search(r"match +line \d+ +\w*\[a\]\w*\[b\]\w*\[c\]\w*\n", done.out)
    new = labelled(seed=1)
    predicted = rows(command("predict", "my models/m 1.json", write("new.csv", table(new))))
    assert [row["prediction"] for row in predicted] == [("no", "Yes")[flag] for _, flag in new]


def test_scores_on_a_test_file_are_those_counted_by_hand(command, write):
    test = [("abc", 1), ("dabc", 1), ("abdc", 1), ("aabc", 0), ("cba", 1), ("ca", 1), ("d", 0)]
    train = write("train.csv", table(labelled()))
    done = command("learn", train, "--test", write("test.csv", table(test, "01")))
    assert scores(done, "rules") == ("0.571", "0.750", "0.600", "0.550")
    # The baseline is the majority of training, which is the minority here.
    assert scores(done, "majority baseline") == ("0.286", "n/a", "0.000", "0.500")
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
    assert scores(done, "by_heart:Memory") == ("1.000",) * 4


def test_set_passes_parameters(command, write):
    data = write("data.csv", table(labelled(300, "a.*b.*c|d.*d.*d.*d")))
    flags = "--learner", "search", "--set", "max_patterns=03", "--set", "effort=5e-1"
    command("learn", data, *flags, "-o", "m.json")
    model = json.loads(Path("m.json").read_text())
    assert sorted(model["pattern"].split(" + ")) == ["abc", "dddd"]
    assert model["origin"]["learner"] == "search"
    assert model["origin"]["params"] == {"max_patterns": 3, "effort": 0.5}
    command("learn", data, "--set", "max_rules=010", "--folds", 0, "-o", "m.json")
    origin = json.loads(Path("m.json").read_text())["origin"]
    assert (origin["learner"], origin["params"]) == ("rules", {"max_rules": 10})


def test_a_pattern_learner_finds_the_class_that_holds_the_pattern(command, write):
    for names in (("ham", "spam"), ("spam", "ham"), ("yes", "no")):
        data = write("data.csv", table(labelled(), names))
        done = command("learn", data, "--learner", "search", "-o", "m.json")
        assert f"Pattern: abc\n  The strings that hold it are labelled {names[1]}." in done.out
        assert scores(done, "search")[0] == "1.000"
        done = command("predict", "m.json", write("new.txt", "abc\ncba\n"), "--probabilities")
        assert [row["prediction"] for row in rows(done)] == [names[1], names[0]]
        assert float(rows(done)[0][f"probability_{names[1]}"]) > 0.9


def test_three_classes_get_rules_with_their_counts_and_reasons(command, write):
    pairs = three_classes()
    done = command("learn", write("data.csv", named_table(pairs)), "--folds", 2, "-o", "m.json")
    assert "300 strings of length 3 to 6 over 4 symbols, in 3 classes." in done.out
    reds = sum(label == "red" for _, label in pairs)
    assert re.search(rf"^  has ab +→ red +{reds} +1.000$", done.out, re.M)
    assert scores(done, "rules") == ("1.000", "1.000")
    assert scores(done, "majority baseline")[1] == "0.333"
    assert re.search(rf"^  red +{reds} +1.000 +1.000$", done.out, re.M)
    assert json.loads(Path("m.json").read_text())["version"] == 2
    new = write("new.csv", "string,reason\ndadb,x\nbca,y\ndd,z\n")
    predicted = rows(command("predict", "m.json", new, "--probabilities", "--explain"))
    assert [row["prediction"] for row in predicted] == ["red", "green", "blue"]
    assert [predicted[0][key] for key in ("previous_reason", "reason", "positions")] == (
        ["x", "has ab", "2 4"]
    )
    for row in predicted:
        shares = {name: float(row[f"probability_{name}"]) for name in ("red", "green", "blue")}
        assert sum(shares.values()) == pytest.approx(1, abs=1e-5)
        assert shares[row["prediction"]] > 0.9


def test_positive_sets_one_class_against_the_rest(command, write):
    data = write("data.csv", named_table(three_classes()))
    assert "--positive" in command("learn", data, "--learner", "greedy", fails=True).error
    test = write("test.csv", named_table(three_classes(50, seed=1)))
    done = command("learn", data, "--positive", "red", "--test", test, "-o", "m.json")
    assert "Pattern: ab\n" in done.out
    assert scores(done, "rules") == ("1.000",) * 5
    done = command("predict", "m.json", write("new.txt", "cab,blue\nba,green\n"))
    assert [row["prediction"] for row in rows(done)] == ["red", "not red"]


def test_two_unknown_labels_need_no_positive_one(command, write):
    data = write("data.csv", table(labelled(), ("ham", "spam")))
    done = command("learn", data, "--folds", 0, "-o", "m.json")
    assert re.search("has abc +→ spam|lacks abc +→ ham", done.out)
    done = command("predict", "m.json", write("new.txt", "abc\ncba\n"))
    assert [row["prediction"] for row in rows(done)] == ["spam", "ham"]


@pytest.mark.slow
def test_a_scorecard_is_suggested_only_when_n_grams_are_clearly_better(command, write):
    rng = random.Random(0)
    strings = ["".join(rng.choices("abcdefghijklmnop", k=5)) for _ in range(400)]
    votes = [(string, sum(symbol < "i" for symbol in string) > 2) for string in strings]
    flags = write("votes.csv", table(votes)), "--folds", 4
    assert "Try --learner scorecard" in command("learn", *flags).out
    assert (
        "scorecard" not in command("learn", write("plain.csv", table(labelled())), *flags[1:]).out
    )
    done = command("learn", *flags, "--learner", "scorecard", "-o", "m.json")
    assert "Scorecard" in done.out
    assert "Try" not in done.out
    done = command("predict", "m.json", write("new.txt", "abcde\nijklm\n"))
    assert [row["prediction"] for row in rows(done)] == ["Yes", "no"]


def test_class_weights_go_by_the_labels_as_typed(command, write):
    data = write("data.csv", "string,label\n" + "ab,1\nab,2\nab,2\nab,3\n" * 10)
    flags = "--learner", "rules", "--set", "class_weight={1: 9}", "--folds", 0
    assert re.search("otherwise +→ 1 +40 +0.250", command("learn", data, *flags).out)


def test_a_plain_pattern_gives_probabilities_from_its_training_counts(command, write):
    pairs = labelled()
    command("learn", write("data.csv", table(pairs)), "--folds", 0, "-o", "m.json")
    new, flags = write("new.txt", "dabdc\ncba\n"), ("--probabilities", "--explain")
    match, other = rows(command("predict", "m.json", new, *flags))
    positives = sum(flag for _, flag in pairs)
    assert float(match["probability_no"]) == pytest.approx(1 / (positives + 2), rel=1e-5)
    assert [(row["reason"], row["positions"]) for row in (match, other)] == [
        ("has abc", "2 3 5"),
        ("lacks abc", ""),
    ]
    assert "Learn it again" in command("predict", MODEL_V1, new, *flags, fails=True).error


def test_output_replaces_only_a_model_that_learn_wrote(command, write):
    flags = write("data.csv", table(labelled())), "--learner", "greedy", "--folds", 0, "-o"
    by_hand = json.loads(MODEL_V1.read_text())
    del by_hand["origin"]
    command("learn", *flags, write("old.json", MODEL_V1.read_text()))
    mine = write("mine.json", json.dumps(by_hand))
    assert "--overwrite" in command("learn", *flags, mine, fails=True).error
    assert json.loads(mine.read_text()) == by_hand
    command("learn", *flags, mine, "--overwrite")
    assert mine.read_text() == Path("old.json").read_text() != MODEL_V1.read_text()
    # An older file has no checksum to show that it was never edited.
    assert Path("old.previous-1.json").read_text() == MODEL_V1.read_text()


@pytest.mark.slow
def test_a_long_fit_shows_progress_and_stops_at_ctrl_c_inside_compiled_code(write):
    write(
        "slow.py",
        "import hashlib\n"
        "from shufflelab.cli import status_line\n"
        "status_line._IN_LOG = 0.1\n"
        "class Slow:\n"
        "    def fit(self, X, y): hashlib.pbkdf2_hmac('sha256', b'', b'', 2**31 - 1)\n"
        "    def predict(self, X): ...\n",
    )
    data = write("data.csv", table(labelled()))
    with subprocess.Popen(
        [sys.executable, "-m", "shufflelab", "learn", data, "--learner", "slow:Slow"],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        # A background job inherits a SIGINT that is ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert process.stderr.readline().startswith("Fitting slow:Slow (")
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == -signal.SIGINT
            assert "Traceback" not in process.stderr.read()
        finally:
            process.kill()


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


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--learner", "serch"], "Did you mean 'search'"),
        (["--learner", "nowhere:Thing"], "cannot import nowhere:Thing"),
        (["--learner", "sklearn.svm.SVC"], "SVC cannot learn from these strings"),
        (["--learner", "majority", "--set", "strategy=x"], "'strategy' parameter"),
        (["--set", "max_rule=2"], "Did you mean 'max_rules'"),
        (["--set", "max_rules=many"], "max_rules must be 1 or more, or None, not 'many'"),
        (["--set", "max_patterns"], "write KEY=VALUE"),
        (["--learner", "kernel", "-o", "new.json"], "kernel learns no pattern"),
        (["-o", "m.json"], "pass --overwrite"),
        (["-o", "data.csv/m.json"], "cannot be written"),
        (["--set", "effort=1", "--set", "effort=2"], "given twice"),
        (["--learner", "rules", "--set", "class_weight={1: 2}"], "must be 'no' and 'Yes'"),
        (["-o", "data.csv", "--overwrite"], "data.csv is an input"),
        (["--test", "absent.csv", "-o", "m.json", "--overwrite"], "absent.csv: No such file"),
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
        ({"version": 3}, "version 3, which needs a newer shufflelab"),
        ({"version": "1"}, 'damaged. "version"'),
        ({"format": "other"}, "not a model file"),
        ({"pattern": "abc"}, 'but "pattern" is not'),
        ({"hypothesis": {"kind": "ideal", "pattern": [[1]]}}, "Not the JSON form of a pattern"),
        ({"labels": {"positive": "1"}}, 'damaged. "labels"'),
        ({"reading": {"token_separator": 3}}, 'damaged. "reading"'),
        ({"labels": {"classes": ["a", "b", "c"]}}, 'A pattern needs a "negative"'),
        ({"counts": {"matched": [1, -1], "unmatched": [0, 0]}}, 'damaged. "counts"'),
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


def test_a_stray_space_is_dropped_and_pointed_out(command, write):
    done = command("learn", write("data.csv", table([*labelled(), ("abc ", True)])), "--folds", 0)
    assert "data.csv, line 122: white space round the string is dropped" in done.err


def test_output_is_utf_8_in_any_locale(shufflelab, write):
    data = write("data.csv", table(labelled(target="é.*b", alphabet="ébcd")))
    ascii_only = os.environ | {"PYTHONIOENCODING": "ascii"}
    flags = "--learner", "greedy", "--folds", 0, "-o", "m.json"
    done = shufflelab("learn", data, *flags, env=ascii_only)
    assert "Pattern: éb" in done.stdout
    done = shufflelab("predict", "m.json", write("new.txt", "éb\n"), env=ascii_only)
    assert done.stdout == "string,prediction\néb,Yes\n"


def test_a_grammar_that_cannot_be_saved_is_refused_before_learning(command, write):
    text = write("text.txt", "a b\n")
    ending = command("toric", text, "--save-grammar", "text.txt/grammar.txt", fails=True)
    assert "grammar.txt cannot be written" in ending.error
