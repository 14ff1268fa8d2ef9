"""AT&T text, as OpenFst, foma and HFST write it.

A move is `FROM TO SYMBOL`, and a transducer's has an output after that. An accepting state stands
alone. Either line may end with a weight. Where the tools disagree on what a file means, a comment
such as `# start: 0` says it.
"""

import re
from collections import defaultdict
from io import StringIO
from itertools import groupby, pairwise
from typing import NamedTuple

from shufflelab.language.readers.builder import Builder

_SPELLINGS = {"@_SPACE_@": " ", "@_TAB_@": "\t", "@_COLON_@": ":"}
_SPELLING = re.compile("|".join(_SPELLINGS))
_INFINITY = re.compile(r"\+?inf(inity)?", re.IGNORECASE)
_WEIGHT = re.compile(rf"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|{_INFINITY.pattern}", re.IGNORECASE)
# Without its symbol, a move could pass for a state and its weight, or its weight for the symbol.
_EMPTY_SYMBOL = re.compile(rf"\s*\d+\s+\d+(\t+|\t\t\t(?:{_WEIGHT.pattern})\s*)", re.IGNORECASE)
_DECLARATION = re.compile(
    r"#\s*(?:start:\s*(?P<start>\d+)|zero:\s*(?P<zero>symbol)|kind:\s*(?P<kind>acceptor)"
    r"|dot:\s*(?P<dot>symbol))",
    re.IGNORECASE,
)


class _Row(NamedTuple):
    """A move or, with no target, a state and whether it accepts."""

    line: int
    source: str
    target: str | None
    rest: list[str]
    """The columns after the states."""


class _Declared(NamedTuple):
    line: int
    value: str


def read_att(text: str, builder: Builder) -> None:
    rows, declared = _rows(text, builder)
    moves = [row for row in rows if row.target is not None]
    is_acceptor = "kind" in declared or _is_acceptor(moves)
    if rows:
        builder.state(rows[0].line, _start(rows, declared.get("start"), builder))
    may_be_numbered = "zero" not in declared and all(row.rest[0].isdecimal() for row in moves)
    for row in rows:
        state = builder.state(row.line, row.source)
        if row.target is None:
            builder.accepting.add(state)
            if _is_infinite(row.rest):
                builder.accepting.remove(state)
        elif not _is_infinite(_weight(row, is_acceptor, builder)):
            if may_be_numbered and row.rest[0] == "0":
                raise builder.error(
                    row.line,
                    "the label 0 is the empty string in OpenFst, but could be a symbol. If it is "
                    "a symbol, add the line `# zero: symbol`. If not, run fstrmepsilon first.",
                )
            # Only pyfoma writes a weight of nothing as 0.0.
            if row.rest == [".", ".", "0.0"] and "dot" not in declared:
                raise builder.error(
                    row.line,
                    "a dot is pyfoma's wildcard, but could be a symbol. If it is a symbol, add the "
                    "line `# dot: symbol`. If not, write a move for each symbol.",
                )
            symbol = _SPELLING.sub(lambda match: _SPELLINGS[match[0]], row.rest[0])
            builder.move(row.line, row.source, row.target, symbol)
    if not builder.accepting:
        last_line = text.rstrip().count("\n") + 1
        raise builder.error(last_line, "no state accepts. Add a line with just its number.")


def _rows(text: str, builder: Builder) -> tuple[list[_Row], dict[str, _Declared]]:
    """The moves and accepting states, and what the comments declare."""
    rows, declared = [], {}
    for line, content in enumerate(StringIO(text), 1):
        builder.check_size(line, 0, line - builder.max_states)
        if declaration := _DECLARATION.fullmatch(content.strip()):
            key = str(declaration.lastgroup)
            declared[key] = _Declared(line, declaration[key])
        elif content.strip() and not content.lstrip().startswith("#"):
            rows.append(_row(line, content.rstrip("\n"), builder))
    return rows, declared


def _row(line: int, content: str, builder: Builder) -> _Row:
    fields = _fields(content)
    if len(fields) > 2:
        states, rest, weight = fields[:2], fields[2:], fields[4:]
    else:
        states, rest, weight = fields[:1], fields[1:], fields[1:]
    is_sound = len(weight) <= 1 and all(map(_WEIGHT.fullmatch, weight))
    lacks_symbol = _EMPTY_SYMBOL.fullmatch(content)
    if lacks_symbol or not is_sound or not all(map(str.isdecimal, states)):
        expected = "FROM TO SYMBOL, with numbers for states, or an accepting state alone"
        raise builder.error(line, f"expected {expected}, but found {content.strip()!r:.60}.")
    source, *target = map(_state_name, states)
    return _Row(line, source, target[0] if target else None, rest)


def _fields(content: str) -> list[str]:
    """Where tabs part the columns, a symbol may hold spaces or be one."""
    by_tabs = [field.strip(" ") or field for field in content.split("\t") if field]
    if len(by_tabs) > 2 and by_tabs[0].isdecimal() and by_tabs[1].isdecimal():
        return by_tabs
    return re.findall(r"[^ \t]+", content)


def _state_name(digits: str) -> str:
    return digits.lstrip("0") or "0"


def _is_infinite(weight: list[str]) -> bool:
    """An infinite cost means that there is no such move, or that the state does not accept."""
    return any(map(_INFINITY.fullmatch, weight))


def _is_acceptor(moves: list[_Row]) -> bool:
    """Whether the file shows that a number in the fourth column is a weight, and no output."""
    if any(len(row.rest) == 1 for row in moves):
        return True
    if any(len(row.rest) == 3 or not _WEIGHT.fullmatch(row.rest[1]) for row in moves):
        return False
    numbers = {row.rest[1] for row in moves}
    return numbers == {"0"} or not all(map(str.isdecimal, numbers))


def _weight(move: _Row, is_acceptor: bool, builder: Builder) -> list[str]:
    """The move's weight, if it has one. An output other than its symbol is refused."""
    symbol, *after = move.rest
    if after[:1] in ([], [symbol]):
        return after[1:]
    could_be_weight = len(after) == 1 and _WEIGHT.fullmatch(after[0])
    if could_be_weight and is_acceptor:
        return after
    as_transducer = f"reads {symbol!r:.30} and writes {after[0]!r:.30}, as a transducer's"
    if could_be_weight:
        raise builder.error(
            move.line,
            f"either the move has the weight {after[0]:.30}, as an acceptor's, or it "
            f"{as_transducer}. For an acceptor, add the line `# kind: acceptor`. Of a "
            "transducer, keep one symbol.",
        )
    raise builder.error(move.line, f"the move {as_transducer}. Keep one symbol.")


def _start(rows: list[_Row], declared: _Declared | None, builder: Builder) -> str:
    """OpenFst starts in the first line's state, and foma in state 0."""
    following: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        following[row.source].update([row.target] if row.target else [])
    states = set(following).union(*following.values())
    if declared:
        if (start := _state_name(declared.value)) not in states:
            raise builder.error(declared.line, f"there is no state {start:.30} to start in.")
        return start
    first = rows[0].source
    if first == "0" or "0" not in states:
        return first
    reaching_all = [start for start in (first, "0") if _reached(start, following) == states]
    # OpenFst keeps states that are out of reach, so state 0 may lead to its start.
    if len(reaching_all) != 1 or (reaching_all == ["0"] and _is_in_openfst_order(rows)):
        raise builder.error(
            rows[0].line,
            f"OpenFst would start in this line's state, {first}, and foma in state 0. Say which: "
            f"add the line `# start: {first}` or `# start: 0`.",
        )
    return reaching_all[0]


def _is_in_openfst_order(rows: list[_Row]) -> bool:
    """fstprint says that a state accepts right after its moves, and foma only after all moves."""
    runs = [source for source, _ in groupby(row.source for row in rows)]
    has_late_move = any(row.target is None and after.target for row, after in pairwise(rows))
    return has_late_move and len(runs) == len(set(runs))


def _reached(start: str, following: dict[str, set[str]]) -> set[str]:
    reached, pending = {start}, [start]
    while pending:
        new = following[pending.pop()] - reached
        reached |= new
        pending += new
    return reached
