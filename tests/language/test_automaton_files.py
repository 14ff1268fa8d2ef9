"""Automata as other tools write them: each is read rightly, or refused with its line and a fix."""

from itertools import product

import pytest

from shufflelab.common.errors import InputError
from shufflelab.data.mlregtest import published_language
from shufflelab.language.automaton import Automaton


def language(text):
    """The accepted strings of up to two symbols, with + between the symbols."""
    automaton = Automaton.parse(text)
    strings = (s for length in range(3) for s in product(automaton.alphabet, repeat=length))
    return {"+".join(string) for string in strings if list(string) in automaton}


CYCLE = "1 0 a\n0 1 b\n0\n"


@pytest.mark.parametrize(
    ("text", "accepted"),
    [
        ("1\t1\tb\tb\t0.0\n0\t1\ta\ta\t0.0\n1\t0.0", {"a", "a+b"}),
        ("1 2 b\n0 1 a\n2", {"a+b"}),
        ("1 0 a\n0 0 b\n0", {"a", "a+b"}),
        (f"# start: 1\n{CYCLE}", {"a"}),
        (f"{CYCLE}# start: 0", {"", "b+a"}),
        ("# zero: symbol\n0 1 1\n1 2 0\n2", {"1+0"}),
        ("0 1 a\n1 2 0\n2", {"a+0"}),
        ("0 1 1 1\n1 2 2 2\n2", {"1+2"}),
        ("0 1 a a\n0 1 b b Infinity\n1", {"a"}),
        ("0 1 a\n0 0 a inf\n1", {"a"}),
        ("0 1 a\n0\n1\n0 Infinity", {"a"}),
        ("0\t1\tbye bye\n1", {"bye bye"}),
        ("0\t1\tlog in\tlog in\t\n1\t\t", {"log in"}),
        ("0\t1\t \t \n1\t2\ta@_SPACE_@b\ta@_SPACE_@b\n2", {" +a b"}),
        ("0 1\ta\n1 2 \xa0\n2", {"a+\xa0"}),
        ("0 1 a a\n1 2", {"a"}),
        ("0 1 a a -3\n1 1e-05", {"a"}),
        ("0 1 a 1\n0 1 b\n1", {"a", "b"}),
        ("0 1 a 1\n0 1 b 0.5\n1", {"a", "b"}),
        ("# kind: acceptor\n0 1 a 1\n1", {"a"}),
        ("0\t1\t.\t.\n1", {"."}),
        ("# dot: symbol\n0\t1\t.\t.\t0.0\n1\t0.0", {"."}),
        ("0\t1\t\t\ta\n1", {"a"}),
    ],
)
def test_att_text_has_its_language(text, accepted):
    assert language(text) == accepted


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CYCLE, "line 1: .* `# start: 1` or `# start: 0`"),
        ("1 2 a\n0 2 b\n2", "line 1: .* `# start: 1` or `# start: 0`"),
        ("1 1 b\n1\n0 1 a", "line 1: .* `# start: 1` or `# start: 0`"),
        (f"{CYCLE}# start: 7", "line 4: there is no state 7"),
        ("0 1 1 1\n1 2 0 0\n2", "line 2: the label 0 .* `# zero: symbol`"),
        ("0 1 a a\n1 2 @P.F.x@ @P.F.x@\n2", "line 2: .* flag diacritic"),
        ("0 1 @R.F@\n1", "line 1: .* flag diacritic"),
        ("0\t1\ta\t1\n1", "line 1: .* acceptor's.* transducer's.* `# kind: acceptor`"),
        ("0 1 1 1\n0 1 2 0\n1", "line 2: .* acceptor's.* transducer's"),
        ("0 1 a a BadNumber\n1", "line 1: expected"),
        ("0 1 log in log in\n1", "line 1: expected"),
        ("0\t1\ta\ta\n1\t2\t\t\n2", "line 2: expected"),
        ("0\t1\t\t\t0.0\n1\t0.0", "line 1: expected"),
        ("0\t1\t.\t.\t0.0\n1\t0.0", "line 1: .* pyfoma's wildcard.* `# dot: symbol`"),
        ("0 1 <rho>\n1", "line 1: <rho> is not supported"),
    ],
)
def test_att_text_in_doubt_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Automaton.parse(text)


def test_in_mlregtest_s_files_the_first_line_s_state_starts():
    assert published_language(CYCLE).accepts(["", "a", "b"]).tolist() == [False, True, False]


def drawing(statements, marker="start"):
    """p starts and q accepts. The statements are on line 2."""
    return f"digraph {{ {marker} -> p; q [shape=doublecircle]\n{statements} }}"


def move(label):
    return f'p -> q [label="{label}"]'


@pytest.mark.parametrize(
    ("statements", "accepted"),
    [
        ("p -> r [label=a]; r [shape=doubleoctagon]", {"a"}),
        ("p -> q [label=a]; q -> r [label=b]; q [peripheries=1]; r [peripheries=2]", {"a+b"}),
        (move("put(1,2)"), {"put(1,2)"}),
        (move("put(1, 2), get(a/b),\\nx"), {"put(1, 2)", "get(a/b)", "x"}),
        (move("(,a"), {"(", "a"}),
        (move(","), {","}),
        (move("&lt;,&#97;,&#44;,&amp"), {"<", "a", ",", "&amp"}),
        (move("\\\\n"), {"\\n"}),
        (move("log-in,-1"), {"log-in", "-1"}),
        (f"labels=whole {move('a, b/0.5')}", {"a, b/0.5"}),
        (f"graph [labels=lists] {move('(,),λ,a-c')}", {"(", ")", "λ", "a-c"}),
        ("p [label=<q<SUB>0</SUB>>]; p -> q [label=<<I>a</I><BR/>&lt;>]", {"a", "<"}),
        ('p -> q [label="a" + "b"]', {"ab"}),
        ("{p r} -> q [label=a]; p -> subgraph {r} [label=b]", {"a", "b+a"}),
        ("subgraph s {p}; subgraph s {r} -> q [label=a]", {"a"}),
        ("p, r -> q [label=a]", {"a"}),
        ("q -> p [label=a, dir=back]", {"a"}),
        ("p -> q [label=♥]", {"♥"}),
        ('p -> q [label=a]; q -> q [style=invis, label=" "]', {"a"}),
        (move("Σοφία"), {"Σοφία"}),
    ],
)
def test_a_drawing_has_its_language(statements, accepted):
    assert language(drawing(statements)) == accepted


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        (move("x / push(x)"), "pushdown"),
        (move("y / ('q0', 'x')"), "pushdown"),
        *((move(label), "AT&T text") for label in ("a/0.5", "a/2", "a:a", "<a:b> ", "a b ", "0 ")),
        (move("a b"), "several symbols"),
        (move("coin/ok"), "an input and an output"),
        (move("λ"), 'the empty string.* labels="whole"'),
        (move("$\\varepsilon$"), "the empty string"),
        *((move(label), "several symbols") for label in ("¬a", "Σ - a", "otherwise")),
        ("p -> q [label=a, style=invis]", "invisible"),
        (move("a,&lambda;"), "the empty string"),
        (move("&epsilon;"), "reads no symbol"),
        *((move(label), 'a range.* labels="whole"') for label in ("a-c", "0..9", "x,a-zA-Z")),
        *((move(label), "a set") for label in ("[a-c]", "{a,b}", "a|b")),
        *((move(label), "one symbol or several") for label in ("(,)", "a,,")),
        ("p -> q [label=<a<SUB>1</SUB>>]", "markup"),
        ("p -> q [label=a, dir=both]", "both ways"),
        ("p -> r", "no label"),
        ("{" * 200, "nest"),
    ],
)
def test_a_drawing_in_doubt_is_refused(statements, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        Automaton.parse(drawing(statements))


def test_a_comma_is_in_doubt_where_the_tool_draws_an_edge_for_each_symbol():
    with pytest.raises(InputError, match=r"line 2: .* one symbol or several"):
        Automaton.parse(drawing(move("a,b"), marker="__start0"))


def test_a_strict_graph_cannot_have_two_edges_between_the_same_states():
    with pytest.raises(InputError, match="line 2: a strict graph"):
        Automaton.parse("strict " + drawing(move("a") + move("b")))


def test_fstdraw_s_bold_state_starts():
    text = 'digraph FST {{ 0 [shape=doublecircle]; 1 [style=bold]\n1 -> 0 [label="{}"] }}'
    assert language(text.format("a")) == {"a"}
    with pytest.raises(InputError, match="line 2: the label 0 is the empty string"):
        Automaton.parse(text.format("0"))


def test_a_mealy_machine_is_called_one():
    text = 'digraph { s -> p\np -> q [label="coin/ok(a,b)"]; p -> p [label="kick / no(a,b)"] }'
    with pytest.raises(InputError, match=r"line 2: .* Mealy machine"):
        Automaton.parse(text)


def test_what_aalpy_writes():
    aalpy = pytest.importorskip("aalpy")
    symbols = ["put(1,2)", "log in", (1, 2), 0]
    setup = {
        "q0": (False, dict.fromkeys(symbols, "q1")),
        "q1": (True, dict.fromkeys(symbols, "q0")),
    }
    text = aalpy.save_automaton_to_file(aalpy.Dfa.from_state_setup(setup), file_type="string")
    assert language(text) == set(map(str, symbols))
