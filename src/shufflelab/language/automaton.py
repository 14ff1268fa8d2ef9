"""The automaton of a shuffle ideal."""

from collections.abc import Iterable
from dataclasses import dataclass

from shufflelab.language.strings import symbol_text


@dataclass(frozen=True)
class Automaton:
    """A complete DFA. State 0 starts, the last state accepts, and an unknown symbol loops."""

    alphabet: tuple[str, ...]
    transitions: tuple[dict[str, int], ...]

    def accepts(self, string: Iterable[object]) -> bool:
        state = 0
        for symbol in string:
            state = self.transitions[state].get(symbol_text(symbol), state)
        return state == len(self.transitions) - 1
