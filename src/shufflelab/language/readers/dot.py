"""The automaton that a Graphviz DOT file draws, as AALpy, LearnLib and fstdraw do.

An arrow without a label points at the start, and a state with a double outline accepts.
"""

from typing import NamedTuple

from shufflelab.language.readers import dot_labels
from shufflelab.language.readers.builder import Builder
from shufflelab.language.readers.dot_syntax import Attributes, Edge, Graph, parse_graph

_DOUBLE_SHAPES = ("doublecircle", "doubleoctagon")
# The source of the start arrow in AALpy and LearnLib.
_LEARNERS_MARKER = "__start0"


class _Arrow(NamedTuple):
    line: int
    source: str
    target: str
    label: str


def read_dot(text: str, builder: Builder) -> None:
    graph = parse_graph(text, builder)
    arrows = [_arrow(edge, builder) for edge in graph.edges if not _is_for_layout(edge)]
    moves = [arrow for arrow in arrows if arrow.label]
    pointers = [arrow for arrow in arrows if not arrow.label]
    if graph.is_strict:
        _refuse_merged(moves, builder)
    markers = {arrow.source for arrow in pointers}
    accepting = [name for name, look in graph.nodes.items() if _is_double(look)]
    if not accepting and moves and all("/" in move.label for move in moves):
        raise builder.error(
            moves[0].line,
            f"labels such as {moves[0].label!r:.60} have an input and an output, and no state "
            "accepts, so this is a Mealy machine. Only automata that accept strings can be read.",
        )
    symbols = _symbols_by_label(graph, moves, markers, builder)
    _mark_start(graph, pointers, moves, builder)
    for move in moves:
        for symbol in symbols[dot_labels.plain_text(move.label)]:
            builder.move(move.line, move.source, move.target, symbol)
    builder.accepting.update(builder.state(graph.line, n) for n in accepting if n not in markers)
    if not builder.accepting:
        last_line = text.rstrip().count("\n") + 1
        raise builder.error(last_line, "no state accepts. Give one the shape doublecircle.")


def _is_for_layout(edge: Edge) -> bool:
    return _is_invisible(edge) and not edge.attributes.get("label", "").strip()


def _is_invisible(edge: Edge) -> bool:
    return "invis" in edge.attributes.get("style", "")


def _arrow(edge: Edge, builder: Builder) -> _Arrow:
    """The edge in the direction in which it is drawn."""
    label, direction = edge.attributes.get("label", ""), edge.attributes.get("dir")
    if _is_invisible(edge):
        cause = "the edge is invisible, but has a label. Remove the label, or the style of a move."
        raise builder.error(edge.line, cause)
    if direction == "both" and edge.source != edge.target:
        raise builder.error(edge.line, "the arrow points both ways. Write an edge for each move.")
    if direction == "back":
        return _Arrow(edge.line, edge.target, edge.source, label)
    return _Arrow(edge.line, edge.source, edge.target, label)


def _is_double(look: Attributes) -> bool:
    if outlines := look.get("peripheries"):
        return outlines == "2"
    return look.get("shape", "").lower() in _DOUBLE_SHAPES


def _refuse_merged(moves: list[_Arrow], builder: Builder) -> None:
    labels: dict[tuple[str, str], str] = {}
    for line, source, target, label in moves:
        if labels.setdefault((source, target), label) != label:
            cause = f"a strict graph draws only one of the moves from {source} to {target}."
            raise builder.error(line, f"{cause} Remove the word strict, or the other move.")


def _symbols_by_label(
    graph: Graph, moves: list[_Arrow], markers: set[str], builder: Builder
) -> dict[str, list[str]]:
    """The symbols of each label, by its plain text."""
    lines: dict[str, int] = {}
    for move in moves:
        if cause := dot_labels.refusal(move.label):
            raise builder.error(move.line, cause)
        lines.setdefault(dot_labels.plain_text(move.label), move.line)
    match graph.attributes.get("labels"):
        case "whole":
            return {text: [dot_labels.whole_symbol(text)] for text in lines}
        case "lists":
            return {text: dot_labels.listed_symbols(text, in_brackets_too=True) for text in lines}
        case str(other):
            raise builder.error(graph.line, f'labels is "whole" or "lists", not {other!r:.30}.')
    symbols = {text: dot_labels.listed_symbols(text) for text in lines}
    alphabet = set[str]().union(*symbols.values())
    is_like_fstdraw = not markers and bool(_bold_nodes(graph))
    may_list = not is_like_fstdraw and _LEARNERS_MARKER not in markers
    for text, line in lines.items():
        if cause := dot_labels.doubt(text, alphabet, may_list):
            raise builder.error(line, cause)
    if is_like_fstdraw and "0" in lines and all(map(str.isdecimal, lines)):
        raise builder.error(
            lines["0"],
            "the label 0 is the empty string in fstdraw, but could be a symbol. If it is a "
            'symbol, add labels="whole" to the graph. If not, run fstrmepsilon first.',
        )
    return symbols


def _bold_nodes(graph: Graph) -> list[str]:
    return [name for name, look in graph.nodes.items() if "bold" in look.get("style", "")]


def _mark_start(
    graph: Graph, pointers: list[_Arrow], moves: list[_Arrow], builder: Builder
) -> None:
    """Make the start the builder's first state. fstdraw has no arrow to it, and draws it bold."""
    states = {state for move in moves for state in (move.source, move.target)}
    states |= {pointer.target for pointer in pointers}
    for line, source, target, _ in pointers:
        if source in states:
            raise builder.error(line, f"the move from {source} to {target} has no label.")
        if builder.state(line, target) != 0:
            raise builder.error(line, f"{target} is a second start. Determinise the automaton.")
    if pointers:
        return
    bold = _bold_nodes(graph)
    if len(bold) != 1:
        raise builder.error(
            graph.line,
            'no state starts. Add an arrow with no label: start [shape=point]; start -> "STATE". '
            "Of foma's automata, give the AT&T text, from `write att`.",
        )
    builder.state(graph.line, bold[0])
