"""The automaton that a reader fills in, whatever the format of its file."""

import re

from shufflelab.common.errors import InputError

_EPSILONS = {"<eps>", "<epsilon>", "@0@", "@_epsilon_symbol_@", "ε", "ϵ"}
_WILDCARDS = {"@_IDENTITY_SYMBOL_@", "@_UNKNOWN_SYMBOL_@", "@_DEFAULT_SYMBOL_@"}
_MATCHER_LABELS = {"<rho>", "<sigma>", "<phi>"}  # OpenFst's for the rest, any symbol, and failure.
_FLAG_DIACRITIC = re.compile(r"@[CDENPRU]\.[^@]+@")


class Builder:
    """Numbers the states as they are met, and refuses what no deterministic automaton has.

    The first state starts.
    """

    def __init__(self, name: str, max_states: int, max_moves: int) -> None:
        self.moves: list[dict[str, int]] = []
        self.accepting: set[int] = set()
        self.max_states, self._max_moves = max_states, max_moves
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
            self._refuse_special(line, symbol)
            self._symbols.add(symbol)
            self.check_size(line, len(self.moves), len(self.moves) * len(self._symbols))
        if self.moves[start].setdefault(symbol, end) != end:
            cause = f"state {source} has a second move on {symbol!r}, so it is nondeterministic."
            raise self.error(line, f"{cause} Determinise the automaton.")

    def check_size(self, line: int, states: int, moves: int) -> None:
        if states > self.max_states or moves > self._max_moves:
            limits = f"{self.max_states:,} states, or {self._max_moves:,} moves"
            cause = f"the automaton is over the limit of {limits} (states times symbols)."
            raise self.error(line, cause)

    def _refuse_special(self, line: int, symbol: str) -> None:
        if symbol.lower() in _EPSILONS:
            raise self.error(line, f"{symbol} reads no symbol. Determinise the automaton.")
        if symbol in _WILDCARDS | _MATCHER_LABELS:
            raise self.error(line, f"{symbol} is not supported. Write a move for each symbol.")
        if _FLAG_DIACRITIC.fullmatch(symbol):
            cause = f"{symbol!r:.60} is a flag diacritic, which tests a feature and is no symbol."
            raise self.error(line, f"{cause} In foma, run `eliminate flags` before writing.")
