import json
from contextlib import suppress
from pathlib import Path

import pytest

from shufflelab.common.errors import InputError
from shufflelab.data.inputs.labels import Classes
from shufflelab.data.inputs.layout import Layout
from shufflelab.language.hypotheses import parse_hypothesis
from shufflelab.language.motif import Motif
from shufflelab.language.reasons import reasons
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.language.scorecard import Scorecard, Term
from shufflelab.models.model import Counts, Model
from shufflelab.models.model_file import load_model, write_model
from shufflelab.models.vocabulary import Unlisted

PAIR, THREE = Classes.pair("no", "yes"), Classes(("x", "y", "z"))
COUNTS = Counts([5, 1], [0, 4])
RULES = (
    Rule((Condition(Motif.parse("a:b"), False),), (3, 0, 0), (0.8, 0.1, 0.1)),
    Rule((), (0, 1, 2), (0.1, 0.3, 0.6)),
)
CARD = Scorecard(PAIR.names, 1, (0, -1), (Term(Motif.parse("(start):a"), (0, 3), (1, 9)),))
MODELS = [
    (parse_hypothesis("ab + c"), PAIR, Layout(string_column="s", upper_case=True), COUNTS),
    (parse_hypothesis("ab"), Classes(("not z", "z"), "z", ("x", "y")), Layout(), None),
    (parse_hypothesis("ab"), PAIR, Layout(order_column=["day", "time"], strip=False), COUNTS),
    (RuleList(THREE.names, None, RULES), THREE, Layout(lists=True), None),
    (CARD, PAIR, Layout(token_separator="space"), None, frozenset("ab")),
    (CARD, PAIR, Layout(), None, frozenset(), Unlisted(9, 4, 1, True)),
]
JUNK = (None, True, -1, 2, 1e400, 10**30, "", "(", [], [[]], ["x", "x"], {}, {"kind": "ideal"})


def mutations(value):
    """The JSON value with one of its parts replaced by junk, or removed."""
    yield from JUNK
    if isinstance(value, dict):
        for key, part in value.items():
            yield {other: value[other] for other in value if other != key}
            yield from (value | {key: changed} for changed in mutations(part))
    elif isinstance(value, list):
        for index, part in enumerate(value):
            before, after = value[:index], value[index + 1 :]
            yield before + after
            yield from ([*before, changed, *after] for changed in mutations(part))


@pytest.mark.parametrize("case", MODELS)
def test_a_model_is_read_back_whole_and_a_damaged_one_works_or_is_refused(write, case):
    model, path = Model(*case), Path("m.json")
    write_model(path, model, {})
    content = json.loads(path.read_text())
    assert (content["version"], load_model(path)) == (2, model)
    for changed in mutations(content):
        with suppress(InputError):
            loaded = load_model(write(path, json.dumps(changed)))
            list(reasons(loaded.hypothesis, ["ab"]))
            assert loaded.classify(["ab", ""]).max() < len(loaded.classes.names)
            assert loaded.probabilities(["ab"]).sum() == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_model_saved_again_by_an_editor_is_the_same(write, encoding):
    model, path = Model(*MODELS[0]), Path("m.json")
    write_model(path, model, {})
    assert load_model(write(path, path.read_text().replace("\n", "\r\n").encode(encoding))) == model


def test_a_space_in_the_pattern_is_not_stripped_from_new_strings(command, write):
    model = Model(parse_hypothesis('a" "'), PAIR, Layout(), None)
    write_model(Path("m.json"), model, {})
    done = command("predict", "m.json", write("new.csv", 'string,id\n"a ",1\na,2\n'))
    assert done.out.splitlines()[1:] == ["a ,1,yes", "a,2,no"]
