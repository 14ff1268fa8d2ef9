"""Reading a deterministic automaton from AT&T text or Graphviz DOT."""

import re
from collections.abc import Iterator
from io import StringIO
from itertools import pairwise
from typing import NamedTuple

from shufflelab.common.errors import InputError

MAX_FILE_STATES = 10_000
MAX_MOVES = 1_000_000

_EPSILONS = {"<eps>", "<epsilon>", "@0@", "@_epsilon_symbol_@", "ε", "ϵ", "&epsilon;", "&#949;"}
_WILDCARDS = {"@_IDENTITY_SYMBOL_@", "@_UNKNOWN_SYMBOL_@"}
_ATT_SPELLINGS = {"@_SPACE_@": " ", "@_TAB_@": "\t"}
# A whole number other than 0 might as well be a transducer's output.
_WEIGHT = re.compile(r"0|-?\d*\.\d+(e[-+]?\d+)?")
_DOT_GAP = r"(?:\s|//[^\n]*|\#[^\n]*|/\*.*?\*/)*+"
_DOT_OPENING = re.compile(rf"{_DOT_GAP}(strict|digraph|graph)\b", re.I | re.S)
_DOT_TOKEN = re.compile(
    rf'{_DOT_GAP}(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"|(?P<name>-?[\w.]+)|(?P<mark>->|--|.|\Z))', re.S
)

_Attributes = dict[str, str]


def parse_automaton(text: str, name: str) -> tuple[list[dict[str, int]], set[int]]:
    """Each state's moves, and the accepting states. State 0 starts."""
    builder, text = _Builder(name), re.sub(r"\r\n?", "\n", text)
    if _DOT_OPENING.match(text):
        _Dot(text, builder).read()
        advice = "Give one the shape doublecircle."
    else:
        _read_att(text, builder)
        advice = "Add a line with just its number."
    if not builder.accepting:
        raise builder.error(text.rstrip().count("\n") + 1, f"no state accepts. {advice}")
    return builder.moves, builder.accepting


class _Builder:
    """Numbers the states as they are met, and refuses what no deterministic automaton has."""

    def __init__(self, name: str) -> None:
        self.moves: list[dict[str, int]] = []
        self.accepting: set[int] = set()
        self._name = name
        self._numbers: dict[str, int] = {}
        self._symbols: set[str] = set()

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self._name}, line {line}: {cause}")

    def state(self, line: int, name: str) -> int:
        if name not in self._numbers:
            self._numbers[name] = len(self.moves)
            self.moves.append({})
            self.check_size(line, len(self.moves), len(self.moves) * len(self._symbols))
        return self._numbers[name]

    def move(self, line: int, source: str, target: str, symbol: str) -> None:
        start, end = self.state(line, source), self.state(line, target)
        if symbol not in self._symbols:
            if symbol.lower() in _EPSILONS:
                raise self.error(line, f"{symbol} reads no symbol. Determinise the automaton.")
            if symbol in _WILDCARDS:
                raise self.error(line, f"{symbol} is not supported. Write a move for each symbol.")
            self._symbols.add(symbol)
            self.check_size(line, len(self.moves), len(self.moves) * len(self._symbols))
        if self.moves[start].setdefault(symbol, end) != end:
            cause = f"state {source} has a second move on {symbol!r}, so it is nondeterministic."
            raise self.error(line, f"{cause} Determinise the automaton.")

    def check_size(self, line: int, states: int, moves: int) -> None:
        if states > MAX_FILE_STATES or moves > MAX_MOVES:
            limits = f"{MAX_FILE_STATES:,} states, or {MAX_MOVES:,} moves (states times symbols)"
            raise self.error(line, f"the automaton is over the limit of {limits}.")


def _read_att(text: str, builder: _Builder) -> None:
    for line, content in enumerate(StringIO(text), 1):
        builder.check_size(line, 0, line - MAX_FILE_STATES)
        fields = content.split()
        if "\t \t" in content:
            fields = content.rstrip("\n").split("\t")
        if not fields or fields[0].startswith("#"):
            continue
        states, rest = (fields[:2], fields[2:]) if len(fields) > 2 else (fields[:1], fields[1:])
        is_final = len(states) == 1
        is_weight = not rest or _WEIGHT.fullmatch(rest[-1]) or rest[-1] == "Infinity"
        if not all(map(str.isdecimal, states)) or len(rest) > 3 or (is_final and not is_weight):
            expected = "FROM TO SYMBOL, with numbers for states, or an accepting state alone"
            raise builder.error(line, f"expected {expected}, but found {content.strip()!r:.60}.")
        states = [state.lstrip("0") or "0" for state in states]
        if is_final:
            state = builder.state(line, states[0])
            if rest != ["Infinity"]:
                builder.accepting.add(state)
        elif rest[1:2] in ([], rest[:1]) or (len(rest) == 2 and is_weight):
            builder.move(line, states[0], states[1], _ATT_SPELLINGS.get(rest[0], rest[0]))
        else:
            cause = f"the move reads {rest[0]!r:.30} and writes {rest[1]!r:.30}, as a transducer's."
            raise builder.error(line, f"{cause} Keep one symbol.")


class _Token(NamedTuple):
    kind: str
    text: str
    line: int


class _Dot:
    """An arrow without a label points at the start, and accepting states are double circles."""

    def __init__(self, text: str, builder: _Builder) -> None:
        self._builder, self._tokens = builder, _dot_tokens(text)
        self._next = next(self._tokens)
        self._nodes: dict[str, _Attributes] = {}
        self._edges: list[tuple[int, str, str, str]] = []

    def read(self) -> None:
        self._skip("strict")
        opening, builder = self._next.line, self._builder
        self._expect("digraph")
        if self._next.kind != "mark":
            self._name()
        self._expect("{")
        self._statements()
        if self._next.text:
            raise self._unexpected("the end of the file")
        moves = [edge for edge in self._edges if edge[3]]
        states = {state for edge in moves for state in edge[1:3]}
        for line, source, target, label in self._edges:
            if not label and source in states:
                raise builder.error(line, f"the move from {source} to {target} has no label.")
            if not label and builder.state(line, target):
                raise builder.error(line, f"{target} is a second start. Determinise the automaton.")
        if not builder.moves:
            example = 'start [shape=point]; start -> "STATE"'
            raise builder.error(opening, f"no state starts. Add an arrow with no label: {example}.")
        for line, source, target, label in moves:
            for symbol in _dot_symbols(label):
                builder.move(line, source, target, symbol)
        for name, look in self._nodes.items():
            if look.get("shape", "").lower() == "doublecircle" or look.get("peripheries") == "2":
                builder.accepting.add(builder.state(opening, name))

    def _statements(self) -> None:
        # The default attributes within each pair of braces that is open.
        scopes: list[dict[str, _Attributes]] = [{"node": {}, "edge": {}, "graph": {}}]
        while scopes:
            if self._skip("}"):
                scopes.pop()
            elif self._skip("{"):
                scopes.append({kind: dict(look) for kind, look in scopes[-1].items()})
            elif self._skip("subgraph"):
                if self._next.kind != "mark":
                    self._name()
            elif self._next.kind == "name" and self._next.text.lower() in scopes[-1]:
                kind = self._name().lower()
                scopes[-1][kind] |= self._attributes()
            elif not (self._skip(";") or self._skip(",")):
                self._nodes_or_edges(scopes[-1])

    def _nodes_or_edges(self, defaults: dict[str, _Attributes]) -> None:
        line, names = self._next.line, [self._node()]
        if self._skip("="):
            self._name()
            return
        mark = "," if self._next[:2] == ("mark", ",") else "->"
        while self._skip(mark):
            names.append(self._node())
        is_edge, look = mark == "->" and len(names) > 1, self._attributes()
        for name in names:
            self._nodes.setdefault(name, dict(defaults["node"])).update({} if is_edge else look)
        look = defaults["edge"] | look
        if is_edge and (look.get("label") or look.get("style") != "invis"):
            self._edges += [(line, *ends, look.get("label", "")) for ends in pairwise(names)]
        # One node only marks the start.
        self._builder.check_size(line, len(self._nodes) - 1, len(self._edges) - 1)

    def _node(self) -> str:
        name = self._name()
        while self._skip(":"):  # A port says only where the arrow is drawn.
            self._name()
        return name

    def _attributes(self) -> _Attributes:
        look = {}
        while self._skip("["):
            while not self._skip("]"):
                key = self._name()
                self._expect("=")
                look[key] = self._name()
                self._skip(",")
                self._skip(";")
        return look

    def _name(self) -> str:
        if self._next.kind == "mark":
            raise self._unexpected("a name, or text in double quotes")
        name, self._next = self._next.text, next(self._tokens)
        return name

    def _skip(self, text: str) -> bool:
        if is_there := self._next.kind != "quoted" and self._next.text.lower() == text:
            self._next = next(self._tokens)
        return is_there

    def _expect(self, text: str) -> None:
        if not self._skip(text):
            raise self._unexpected(text)

    def _unexpected(self, expected: str) -> InputError:
        found = f"{self._next.text!r:.60}" if self._next.text else "the end of the file"
        return self._builder.error(self._next.line, f"expected {expected}, but found {found}.")


def _dot_tokens(text: str) -> Iterator[_Token]:
    """The last is a mark with no text."""
    line, counted_to = 1, 0
    for match in _DOT_TOKEN.finditer(text.rstrip()):
        kind = str(match.lastgroup)
        line += text.count("\n", counted_to, match.start(kind))
        counted_to = match.start(kind)
        yield _Token(kind, match[kind].replace('\\"', '"').replace("\\\n", ""), line)


def _dot_symbols(label: str) -> list[str]:
    """Commas or line breaks part several symbols. A comma or space alone is a symbol."""
    parts = [part.strip() for part in re.split(r",|\n|\\[nlr]", label)]
    return [part.replace("\\\\", "\\") for part in parts if part] or [label]
