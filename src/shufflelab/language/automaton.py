"""The automaton of a shuffle ideal."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Automaton:
    """A complete DFA. State 0 starts, the last state accepts, and an unknown symbol loops."""

    alphabet: tuple[str, ...]
    transitions: tuple[dict[str, int], ...]

    def accepts(self, string: Iterable[object]) -> bool:
        state = 0
        for symbol in string:
            state = self.transitions[state].get(str(symbol), state)
        return state == len(self.transitions) - 1
