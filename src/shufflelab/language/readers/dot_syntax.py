"""The grammar of Graphviz DOT: from text to nodes and edges with their attributes."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

from shufflelab.common.errors import InputError
from shufflelab.language.readers.builder import Builder

_MAX_DEPTH = 100
_GAP = r"(?>(?:\s|//[^\n]*|\#[^\n]*|/\*.*?\*/)*)"
_OPENING = re.compile(rf"{_GAP}(strict|digraph|graph)\b", re.I | re.S)
_TOKEN = re.compile(
    rf'{_GAP}(?:"(?P<quoted>(?>(?:[^"\\]|\\.)*))"|(?P<name>-?[\w.\x80-\U0010ffff]+)'
    r"|(?P<mark>->|--|.|\Z))",
    re.S,
)
_ANGLE = re.compile("[<>]")

Attributes = dict[str, str]
_Defaults = dict[str, Attributes]
"""What the statements `node`, `edge` and `graph` have set."""


class Html(str):
    """A value that stood in angle brackets."""


class Edge(NamedTuple):
    line: int
    source: str
    target: str
    attributes: Attributes


@dataclass
class Graph:
    line: int
    is_strict: bool
    attributes: Attributes = field(default_factory=dict)
    nodes: dict[str, Attributes] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


def is_dot(text: str) -> bool:
    return bool(_OPENING.match(text))


def parse_graph(text: str, builder: Builder) -> Graph:
    """The `builder` words the errors, and limits the size."""
    return _Parser(text, builder).graph()


class _Parser:
    def __init__(self, text: str, builder: Builder) -> None:
        self._builder, self._tokens = builder, _tokens(text)
        self._next = next(self._tokens)
        self._graph = Graph(self._next.line, is_strict=self._skip("strict"))
        self._subgraphs: dict[str, list[str]] = defaultdict(list)

    def graph(self) -> Graph:
        self._expect("digraph")
        if self._next.kind != "mark":
            self._name()
        self._block({"node": {}, "edge": {}, "graph": self._graph.attributes}, depth=0)
        if self._next.text:
            raise self._unexpected("the end of the file")
        return self._graph

    def _block(self, defaults: _Defaults, depth: int) -> list[str]:
        """Read the statements in a pair of braces, and return the nodes that they name."""
        if depth > _MAX_DEPTH:
            raise self._builder.error(self._next.line, f"braces nest over {_MAX_DEPTH} deep.")
        self._expect("{")
        named = []
        while not self._skip("}"):
            if self._next.kind == "name" and self._next.text.lower() in defaults:
                kind = self._name().lower()
                defaults[kind] |= self._attributes()
            elif not (self._skip(";") or self._skip(",")):
                named += self._statement(defaults, depth)
        return named

    def _statement(self, defaults: _Defaults, depth: int) -> list[str]:
        """An attribute of the graph, some nodes, a subgraph or a chain of edges."""
        line, is_subgraph = self._next.line, self._is_at_subgraph()
        if is_subgraph:
            ends = [self._subgraph(defaults, depth)]
        else:
            name = self._name()
            if self._skip("="):
                defaults["graph"][name] = self._name()
                return []
            ends = [self._nodes(name, defaults)]
        while self._skip("->"):
            if self._is_at_subgraph():
                ends.append(self._subgraph(defaults, depth))
            else:
                ends.append(self._nodes(self._name(), defaults))
        attributes, edges = self._attributes(), self._graph.edges
        if len(ends) == 1 and not is_subgraph:
            for name in ends[0]:
                self._graph.nodes[name] |= attributes
        attributes = defaults["edge"] | attributes
        for sources, targets in pairwise(ends):
            # One edge only marks the start.
            self._builder.check_size(line, 0, len(edges) + len(sources) * len(targets) - 1)
            edges += [Edge(line, *pair, attributes) for pair in product(sources, targets)]
        return [name for names in ends for name in names]

    def _is_at_subgraph(self) -> bool:
        return self._is_at("{") or self._is_at("subgraph")

    def _subgraph(self, defaults: _Defaults, depth: int) -> list[str]:
        """Its nodes, with those of earlier subgraphs of the same name."""
        has_name = self._skip("subgraph") and self._next.kind != "mark"
        members = self._subgraphs[self._name()] if has_name else []
        members += self._block({kind: dict(each) for kind, each in defaults.items()}, depth + 1)
        return list(dict.fromkeys(members))

    def _nodes(self, first: str, defaults: _Defaults) -> list[str]:
        """The node just read, and any that follow it after commas."""
        names = [first]
        self._skip_port()
        while self._skip(","):
            names.append(self._name())
            self._skip_port()
        for name in names:
            self._graph.nodes.setdefault(name, dict(defaults["node"]))
        # One node only marks the start.
        self._builder.check_size(self._next.line, len(self._graph.nodes) - 1, 0)
        return names

    def _skip_port(self) -> None:
        """A port says only where an arrow is drawn."""
        while self._skip(":"):
            self._name()

    def _attributes(self) -> Attributes:
        attributes = {}
        while self._skip("["):
            while not self._skip("]"):
                key = self._name()
                self._expect("=")
                attributes[key] = self._name()
                self._skip(",")
                self._skip(";")
        return attributes

    def _name(self) -> str:
        if self._next.kind == "mark":
            raise self._unexpected("a name, or text in double quotes")
        token = self._take()
        name = token.text
        while token.kind == "quoted" and self._skip("+"):
            if self._next.kind != "quoted":
                raise self._unexpected("text in double quotes")
            name += self._take().text
        return name

    def _take(self) -> _Token:
        token, self._next = self._next, next(self._tokens)
        return token

    def _is_at(self, text: str) -> bool:
        return self._next.kind in ("name", "mark") and self._next.text.lower() == text

    def _skip(self, text: str) -> bool:
        if is_there := self._is_at(text):
            self._take()
        return is_there

    def _expect(self, text: str) -> None:
        if not self._skip(text):
            raise self._unexpected(text)

    def _unexpected(self, expected: str) -> InputError:
        found = f"{self._next.text!r:.60}" if self._next.text else "the end of the file"
        return self._builder.error(self._next.line, f"expected {expected}, but found {found}.")


def _tokens(text: str) -> Iterator[_Token]:
    """They end with marks that have no text."""
    text = text.rstrip()
    line, counted_to, position = 1, 0, 0
    while match := _TOKEN.match(text, position):
        kind = str(match.lastgroup)
        line += text.count("\n", counted_to, match.start(kind))
        counted_to, position = match.start(kind), match.end()
        if match["mark"] == "<" and (closing := _closing_angle(text, position)):
            yield _Token("html", Html(text[position:closing]), line)
            position = closing + 1
        else:
            yield _Token(kind, match[kind].replace('\\"', '"').replace("\\\n", ""), line)


def _closing_angle(text: str, start: int) -> int | None:
    depth = 1
    for angle in _ANGLE.finditer(text, start):
        depth += 1 if angle[0] == "<" else -1
        if depth == 0:
            return angle.start()
    return None
