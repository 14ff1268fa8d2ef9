"""Automata as hypotheses: their files, their smallest form, and exact comparison."""

import json
import random
from itertools import product

import pytest

from shufflelab.common.errors import InputError
from shufflelab.language import automaton_files
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import hypothesis_from_json, parse_hypothesis
from shufflelab.language.product import shortest_difference

STRINGS = ["".join(letters) for n in range(7) for letters in product("abc", repeat=n)]
PATTERNS = [
    *("ab", "ba", "abc", "(a|b)c", "(a|c)c", "a:b", "ab + cc", "(start):a b{1}c", "a:(end)"),
    *("{2: a; 3: ab}", "{2: a; 3: ab + ca}"),
]
EVEN = Automaton("ab", [{"a": 1, "b": 0}, {"a": 0, "b": 1}], [0], "reject")


def random_automaton(seed):
    rng = random.Random(seed)
    states = range(rng.randint(1, 4))
    moves = [{s: rng.choice(states) for s in "ab" if rng.random() < 0.9} for _ in states]
    accepting = [state for state in states if rng.random() < 0.5]
    return Automaton("ab", moves, accepting, rng.choice(["stay", "reject"]))


HYPOTHESES = [*map(parse_hypothesis, PATTERNS), *map(random_automaton, range(12))]


@pytest.mark.parametrize("hypothesis", HYPOTHESES, ids=str)
def test_the_smallest_automaton_accepts_the_same_strings(hypothesis):
    automaton = Automaton.of(hypothesis, "cab")
    expected = [string in hypothesis for string in STRINGS]
    assert hypothesis.accepts(STRINGS).tolist() == expected
    assert automaton.accepts(STRINGS).tolist() == expected
    futures = set()
    for start in range(automaton.size):
        states = {"": start}
        for string in STRINGS[1:]:
            states[string] = automaton.transitions[states[string[:-1]]][string[-1]]
        futures.add(tuple(state in automaton.accepting for state in states.values()))
    assert len(futures) == automaton.size
    assert Automaton.of(automaton, "abc") == automaton
    assert hypothesis_from_json(json.loads(json.dumps(automaton.to_json()))) == automaton


@pytest.mark.parametrize("complement", [False, True])
def test_the_differing_string_is_a_shortest_one(complement):
    labelled = [(hypothesis, hypothesis.accepts(STRINGS)) for hypothesis in HYPOTHESES]
    for (first, ones), (second, others) in product(labelled, repeat=2):
        found = shortest_difference(first, second, "abc", complement=complement)
        wrong = (ones != others) != complement
        assert (found is not None) == wrong.any()
        if found is not None:
            assert wrong[STRINGS.index("".join(found))]
            assert len(found) == len(STRINGS[wrong.argmax()])


@pytest.mark.parametrize(
    "text",
    [
        "0 1 a\n0 0 b\n1 0 a\n1 1 b\n0\n",
        "\ufeff7\t3\ta\ta\r\n7\t7\tb\tb\r\n\r\n3\t7\ta\ta\r\n3\t3\tb\tb\r\n7",
        "# even\n0 0.0\n0 1 a a 0.000000\n0 0 b 0.5\n1 0 a\n1 1 b\n1 1 b\n1 Infinity\n",
        """digraph learnedModel {
        s0 [label="s0", shape=doublecircle]; s1 [label="s1"];
        s1 -> s0 [label="a"]; s0 -> s1 [label="a"]; s0 -> s0 [label=b]; s1 -> s1 [label="b"];
        __start0 [shape=none, label=""]; __start0 -> s0 [label=""];
        }""",
        """/* even */ strict DiGraph "a b" { rankdir=LR // sideways
        { node [shape = doublecircle]; "the start" } "" -> "the start"
        subgraph cluster { edge [label=a] "the start":n -> odd -> "the start" }
        odd -> odd [color="#ff0000"][label=" b, b"] "the start" -> "the start" [label="b\\n"] }
        """,
    ],
)
def test_files_as_tools_write_them(text, tmp_path):
    (tmp_path / "even").write_bytes(text.encode())
    assert Automaton.read(tmp_path / "even") == EVEN


def test_a_missing_move_rejects_in_a_file_and_stays_in_a_patterns_automaton():
    assert Automaton.parse("0 1 a\n1").accepts(["a", "aa", "ax"]).tolist() == [True, False, False]
    assert parse_hypothesis("a").automaton().accepts(["a", "xax"]).all()
    assert ["log in", "pay"] in Automaton.parse(
        'digraph {s->0; 0->1 [label="log in"]; 1->1 [label="pay,x"]; 1 [peripheries=2]}'
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1 a\n0 0 a\n1", "line 2: state 0 has a second move on 'a'"),
        ("0 1 a\n1 0 <eps>\n1", "line 2: <eps> reads no symbol"),
        ("0 1 a b\n1", "line 1: the move reads 'a' and writes 'b'"),
        ("0 1 a\n\n0 a\n1", "line 3: expected FROM TO SYMBOL"),
        ("from,to,symbol", "line 1: expected FROM TO SYMBOL"),
        ("0 1 a\n1 0 a\n", "line 2: no state accepts"),
        ("".join(f"{n} {n + 1} a\n" for n in range(30)), "line 20: .* limit of 20 states"),
        ("graph {\na -- b }", "line 1: expected digraph"),
        ("digraph {\n0 -> 1 [label=a]\n}", "line 1: no state starts"),
        ("digraph {s->0\n0 -> 1 [label=a]\n1 -> 0}", "line 3: the move from 1 to 0 has no label"),
        ("digraph {s->0\nt->1}", "line 2: 1 is a second start"),
        ('digraph {s->0\n0->1 [label="a,b"]\n0->0 [label=b]}', "line 3: state 0 has a second"),
        ("digraph {s->0\n0->1 [label=a]\n", "line 2: .* but found the end of the file"),
        ('digraph {s->0\n0->1 [label="a]}', "line 2: expected a name"),
    ],
)
def test_a_bad_file_gets_an_error_that_names_the_line(text, message, monkeypatch):
    monkeypatch.setattr(automaton_files, "MAX_FILE_STATES", 20)
    with pytest.raises(InputError, match=message):
        Automaton.parse(text)


@pytest.mark.parametrize(
    "change",
    [{"version": 2}, {"accepting": [2]}, {"transitions": [{"a": []}]}, {"alphabet": ["a"]}],
)
def test_a_damaged_json_form_is_refused(change):
    with pytest.raises(InputError):
        hypothesis_from_json(EVEN.to_json() | change)


@pytest.mark.parametrize("alphabet", [[1, 2], [1.0, 2.0], ["1", "2"]])
def test_numbers_in_an_alphabet_are_the_symbols_that_patterns_name(alphabet):
    first, second = parse_hypothesis("12"), parse_hypothesis("21")
    assert shortest_difference(first, second, alphabet) in [("1", "2"), ("2", "1")]
    assert first.automaton(alphabet).alphabet == ("1", "2")
