"""Deterministic finite automata, which can describe any regular language."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import lean_loop
from shufflelab.common.errors import InputError
from shufflelab.common.words import counted
from shufflelab.language.base import Hypothesis
from shufflelab.language.notation import format_symbol
from shufflelab.language.recognisers import alike_symbols, smallest_table
from shufflelab.language.strings import String, Strings, encode, symbol_text

JSON_VERSION = 1
_LONGEST_TEXT = 200


@dataclass(frozen=True, init=False)
class Automaton(Hypothesis):
    """A deterministic finite automaton, and so the strings that it accepts. State 0 starts.

    `str` shows its first moves, with a star on each accepting state. `size` counts its states.

    Parameters
    ----------
    alphabet : iterable of str
        The symbols.
    transitions : sequence of dict
        For each state, the next state by symbol.
    accepting : iterable of int, default=None
        The accepting states; by default the last one.
    missing : {"stay", "reject"}, default="stay"
        What a symbol without a move does, be it in the alphabet or not.

    Examples
    --------
    >>> even = Automaton("ab", [{"a": 1}, {"a": 0}], accepting=[0])
    >>> print(even, even.accepts(["abab", "ab"]))
    2 states: 0* a→1; 1 a→0 [ True False]
    """

    alphabet: tuple[str, ...]
    transitions: tuple[dict[str, int], ...]
    accepting: frozenset[int]
    missing: str

    def __init__(
        self,
        alphabet: Iterable[Any],
        transitions: Iterable[Mapping[Any, int]],
        accepting: Iterable[int] | None = None,
        missing: str = "stay",
    ) -> None:
        symbols = tuple(dict.fromkeys(map(symbol_text, alphabet)))
        moves = tuple({symbol_text(s): to for s, to in row.items()} for row in transitions)
        final = {len(moves) - 1} if accepting is None else set(accepting)
        if missing not in ("stay", "reject"):
            raise InputError(f'missing must be "stay" or "reject", not {missing!r}.')
        named = final.union([0], *(row.values() for row in moves))
        if absent := named - set(range(len(moves))):
            state = absent.pop()
            raise InputError(f"An automaton of {counted(len(moves), 'state')} has no {state!r}.")
        if foreign := set().union(*moves) - set(symbols):
            symbol = min(foreign)
            raise InputError(f"The automaton has a move on {symbol!r}, which its alphabet lacks.")
        self.__dict__.update(
            alphabet=symbols,
            transitions=tuple({symbol: int(to) for symbol, to in row.items()} for row in moves),
            accepting=frozenset(map(int, final)),
            missing=missing,
        )

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Automaton":
        """Read a file of AT&T text or Graphviz DOT. A symbol without a move rejects.

        Parameters
        ----------
        path : str or Path
            Its content tells the format. The limits are 10,000 states, and 1,000,000 for the
            states times the symbols.

        Returns
        -------
        Automaton
        """
        from shufflelab.common.sheets import read_text

        file = Path(path).expanduser()
        if not file.is_file():
            raise InputError(f"There is no file {file}.")
        return cls.parse(read_text(file, option="its encoding to UTF-8"), str(file))

    @classmethod
    def parse(cls, text: str, name: str = "The automaton") -> "Automaton":
        """Like `read`, for text.

        Parameters
        ----------
        text : str
            AT&T text or Graphviz DOT.
        name : str, default="The automaton"
            What messages call it.

        Returns
        -------
        Automaton
        """
        # Readers are loaded late, so that an edit to one discards only the runs that used it.
        from shufflelab.language.automaton_files import parse_automaton

        transitions, accepting = parse_automaton(text, name)
        return cls(sorted(set().union(*transitions)), transitions, accepting, "reject")

    @classmethod
    def of(cls, hypothesis: Hypothesis, alphabet: Iterable[str]) -> "Automaton":
        """The smallest complete automaton of a hypothesis. Equal languages give equal automata.

        Parameters
        ----------
        hypothesis : Hypothesis
            Of any kind. A rule list or a scorecard must have two classes.
        alphabet : iterable of str
            The symbols that strings are made of. Any other symbol rejects.

        Returns
        -------
        Automaton

        Raises
        ------
        TooLargeError
            If it has over 50,000 states before they are merged.

        Examples
        --------
        >>> from shufflelab.language.motif import Motif
        >>> print(Automaton.of(Motif.parse("a:b"), "ab"))
        3 states: 0 a→1 b→0; 1 a→1 b→2; 2* a→2 b→2
        """
        groups = alike_symbols(alphabet, hypothesis)
        table, accepts = smallest_table(hypothesis, tuple(group[0] for group in groups))
        columns = sorted((symbol, at) for at, group in enumerate(groups) for symbol in group)
        moves = [{symbol: row[at] for symbol, at in columns} for row in table]
        return cls(dict(columns), moves, np.flatnonzero(accepts).tolist(), "reject")

    def __str__(self) -> str:
        states = (
            f"{state}{'*' if state in self.accepting else ''}"
            + "".join(f" {format_symbol(symbol)}→{to}" for symbol, to in row.items())
            for state, row in enumerate(self.transitions[:_LONGEST_TEXT])
        )
        text = f"{counted(self.size, 'state')}: {'; '.join(states)}"
        return text if len(text) <= _LONGEST_TEXT else f"{text[:_LONGEST_TEXT].rsplit(' ', 1)[0]} …"

    def __hash__(self) -> int:
        return hash((self.alphabet, self.size, self.accepting))

    @property
    def motifs(self) -> tuple[()]:
        return ()

    @cached_property
    def symbols(self) -> frozenset[str]:
        return frozenset(self.alphabet)

    @property
    def size(self) -> int:
        return len(self.transitions)

    def accepts(self, strings: Strings) -> Any:
        """For each string, whether it is accepted. One `str`, or a list of numbers, gets a bool.

        Parameters
        ----------
        strings : iterable of str or of token sequences
            The strings. To test one sequence of words, write `words in automaton`.

        Returns
        -------
        ndarray of bool
        """
        if _is_one_string(strings):
            return strings in self
        encoded = encode(strings, self.alphabet)
        table, accepting = self._table
        ends = np.empty(len(encoded), np.int64)
        _run(table, encoded.codes.astype(np.uint32, copy=False), encoded.offsets, ends)
        return accepting[ends]

    def embedding(self, string: String) -> tuple[int, ...] | None:
        """The indices of the symbols that change the state, or None if the string is rejected."""
        state, indices = 0, []
        for index, symbol in enumerate(map(symbol_text, string)):
            if self.missing == "reject" and symbol not in self.transitions[state]:
                return None
            if (following := self.transitions[state].get(symbol, state)) != state:
                indices.append(index)
            state = following
        return tuple(indices) if state in self.accepting else None

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": "automaton",
            "version": JSON_VERSION,
            "alphabet": list(self.alphabet),
            "transitions": [dict(row) for row in self.transitions],
            "accepting": sorted(self.accepting),
            "missing": self.missing,
        }

    def table(self, symbols: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """The next state by state and symbol, and which states accept. The last one is a trap."""
        table, accepting = self._table
        codes = {symbol: code for code, symbol in enumerate(self.alphabet)}
        return table.take([codes.get(symbol, -1) for symbol in symbols], axis=1), accepting

    @cached_property
    def _table(self) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
        """It has one more row for the trap, and one more column for unknown symbols."""
        trap, rows = self.size, []
        for state, moves in enumerate((*self.transitions, {})):
            otherwise = state if self.missing == "stay" else trap
            rows.append([*(moves.get(symbol, otherwise) for symbol in self.alphabet), otherwise])
        return np.array(rows, np.int64), np.isin(np.arange(trap + 1), list(self.accepting))


def automaton_from_json(value: dict[str, Any]) -> Automaton:
    if value.get("version") != JSON_VERSION:
        raise InputError(
            f"The automaton has version {value.get('version')!r}, and this release reads "
            f"{JSON_VERSION}. Upgrade shufflelab."
        )
    match value:
        case {
            "alphabet": list(alphabet),
            "transitions": list(rows),
            "accepting": list(accepting),
            "missing": str(missing),
        } if all(isinstance(row, dict) for row in rows) and all(
            type(state) is int for part in (accepting, *map(dict.values, rows)) for state in part
        ):
            return Automaton(alphabet, rows, accepting, missing)
    raise InputError(f"Not the JSON form of an automaton: {value!r:.80}")


def _is_one_string(value: Any) -> TypeGuard[String]:
    if isinstance(value, list | tuple):
        return bool(value) and not hasattr(value[0], "__len__")
    return isinstance(value, str)


@lean_loop
def _run(
    table: NDArray[np.int64],
    codes: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    ends: NDArray[np.int64],
) -> None:
    for row in range(len(ends)):
        state = 0
        for at in range(offsets[row], offsets[row + 1]):
            state = table[state, codes[at]]
        ends[row] = state
