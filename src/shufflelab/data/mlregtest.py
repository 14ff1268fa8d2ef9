"""MLRegTest's 90 subsequence languages (van der Poel et al., 2024), and strings drawn for them.

A coSP language is a union of two to five shuffle ideals, and the SP language is its complement.
The published splits are not used: strings are drawn here, after the published protocol.
"""

from collections.abc import Container
from string import ascii_letters, digits

import numpy as np
from numpy.typing import NDArray

from shufflelab.language.hypotheses import IdealUnion
from shufflelab.language.ideal import ShuffleIdeal

SHORT, LONG = range(20, 30), range(31, 51)
Labelled = tuple[list[str], NDArray[np.bool_]]

_SYMBOLS = ascii_letters + digits + "αβ"
# Patterns use the first four symbols. The automaton has one more column for all the others.
_FILLER = 4
# A pattern is a pair, repeated up to the width. Variants 5 to 9 are these with the pair dd.
_PAIRS = ("ab cd", "ab bc cd", "ab ba cd", "ab ba bc cd", "ab ca dc")


class Language:
    """A coSP language. Its strings are drawn by counting paths, as one label can be very rare."""

    def __init__(self, alphabet_size: int, width: int, variant: int) -> None:
        pairs = _PAIRS[variant % 5].split() + ["dd"] * (variant >= 5)
        patterns = [pair * (width // 2) for pair in pairs]
        self.union = IdealUnion(tuple(map(ShuffleIdeal, patterns)))
        self.alphabet = _SYMBOLS[:alphabet_size]
        self._next = _automaton(patterns, width)
        self._weights = np.array([1] * _FILLER + [alphabet_size - _FILLER], float)
        # _paths[k, label, state] counts the strings of length k that lead from there to the label.
        self._paths = np.zeros((LONG.stop, 2, len(self._next)))
        self._paths[0, 0, :-1] = self._paths[0, 1, -1] = 1
        for length in range(1, LONG.stop):
            onward = self._paths[length - 1].take(self._next, axis=1)
            self._paths[length] = onward @ self._weights

    def balanced(
        self, count: int, lengths: range, rng: np.random.Generator, avoid: Container[str] = ()
    ) -> Labelled:
        """Equally many strings of each length and label, uniform within each, none in `avoid`."""
        slots = rng.permutation(count)
        labels, sizes = slots % 2, np.array(lengths)[slots // 2 % len(lengths)]
        strings, pending = np.empty(count, object), np.arange(count)
        while len(pending):
            strings[pending] = self.draw(sizes[pending], labels[pending], rng)
            pending = pending[[string in avoid for string in strings[pending]]]
        return strings.tolist(), labels.astype(bool)

    def adversarial(
        self, count: int, lengths: range, rng: np.random.Generator, avoid: Container[str] = ()
    ) -> Labelled:
        """Pairs of strings that are one edit apart and have opposite labels.

        A uniform string of the rarer label gets a random edit, until the edit changes the label.
        """
        sizes = np.resize(np.array(lengths), (count + 1) // 2)
        rarer = self._paths[sizes, :, 0].argmin(axis=1)
        pairs: dict[int, tuple[str, str]] = {}
        while pending := [slot for slot in range(len(sizes)) if slot not in pairs]:
            slots = np.resize(pending, max(len(pending), 500))
            originals = self.draw(sizes[slots], rarer[slots], rng)
            edited = self._edit(originals, rng)
            for row in np.flatnonzero(self.union.accepts(edited) != rarer[slots]):
                if originals[row] not in avoid and edited[row] not in avoid:
                    pairs.setdefault(int(slots[row]), (originals[row], edited[row]))
        strings = [string for slot in sorted(pairs) for string in pairs[slot]][:count]
        return strings, self.union.accepts(strings)

    def draw(
        self, lengths: NDArray[np.int64], labels: NDArray[np.int64], rng: np.random.Generator
    ) -> list[str]:
        """For each length and label, a uniform draw from the strings that have both."""
        states, longest = np.zeros(len(lengths), int), int(lengths.max())
        codes = np.empty((len(lengths), longest), int)
        for place in range(longest):
            left = np.maximum(lengths - place - 1, 0)
            onward = self._paths[left[:, None], labels[:, None], self._next[states]]
            totals = np.cumsum(onward * self._weights, axis=1)
            picks = rng.random((len(lengths), 1)) * totals[:, -1:]
            codes[:, place] = (totals > picks).argmax(axis=1)
            states = self._next[states, codes[:, place]]
        fillers = codes == _FILLER
        if fillers.any():
            codes[fillers] = rng.integers(_FILLER, len(self.alphabet), size=fillers.sum())
        rows = np.array(list(self.alphabet))[codes].view(f"U{longest}")[:, 0].tolist()
        return [row[:length] for row, length in zip(rows, lengths.tolist(), strict=True)]

    def _edit(self, strings: list[str], rng: np.random.Generator) -> list[str]:
        """An insertion, a substitution or a deletion in each string, equally likely."""
        kinds = rng.integers(3, size=len(strings))
        places = rng.integers(np.array(list(map(len, strings))) + (kinds == 0))
        symbols = rng.choice(list(self.alphabet), len(strings))
        edits = zip(strings, kinds.tolist(), places.tolist(), symbols.tolist(), strict=True)
        return [
            string[:place] + symbol * (kind < 2) + string[place + (kind > 0) :]
            for string, kind, place, symbol in edits
        ]


def _automaton(patterns: list[str], width: int) -> NDArray[np.int64]:
    """Transitions between tuples of matched lengths. State 0 starts, and the last one accepts."""
    states = [(0,) * len(patterns)]
    numbers, rows = {states[0]: 0}, []
    for state in states:
        for symbol in _SYMBOLS[: _FILLER + 1]:
            progress = zip(state, patterns, strict=True)
            target = tuple(done + (pattern[done] == symbol) for done, pattern in progress)
            if width not in target and target not in numbers:
                numbers[target] = len(states)
                states.append(target)
            rows.append(numbers.get(target, -1))
    return np.array(rows + [-1] * (_FILLER + 1)).reshape(-1, _FILLER + 1) % (len(states) + 1)
