"""MLRegTest's subsequence languages (van der Poel et al., 2024), and strings drawn for them.

There are three families of 90. A coSP language is a union of two to five shuffle ideals, and the SP
language is its complement. A PT language holds the strings that lack some patterns or have others.
The published splits are not used: strings are drawn here, after the published protocol.
"""

from collections.abc import Container
from functools import cache
from string import ascii_letters, digits

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import compiled
from shufflelab.language.hypotheses import Hypothesis, IdealUnion
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.language.strings import Strings, encode

SHORT, LONG = range(20, 30), range(31, 51)
Labelled = tuple[list[str], NDArray[np.bool_]]

_SYMBOLS = ascii_letters + digits + "αβ"
# Patterns use the first four symbols. The automaton has one more column for all the others.
_FILLER = 4
# A pattern is a pair, repeated up to the width. Variants 5 to 9 are these with the pair dd.
# In a PT language, ab and dd are not repeated, and are the patterns to lack.
_PAIRS = ("ab cd", "ab bc cd", "ab ba cd", "ab ba bc cd", "ab ca dc")


class Language:
    """A language of the MLRegTest benchmark, of the family coSP or PT (piecewise testable).

    Strings are drawn by counting paths in its automaton, as one label can be very rare.

    Parameters
    ----------
    alphabet_size : {4, 16, 64}
        The number of symbols. Patterns use only a to d.
    width : {2, 4, 6}
        The length of the patterns in `union`.
    variant : int
        From 0 to 9; it chooses the patterns.
    piecewise_testable : bool, default=False
        Build the PT language and not the coSP one.

    Attributes
    ----------
    alphabet : str
        The symbols.
    union : IdealUnion
        A string that has any of these patterns is in the language.
    lacking : IdealUnion or None
        In a PT language, so is a string that has none of these.

    Examples
    --------
    >>> print(Language(16, 4, 5))
    abab + cdcd + dddd
    >>> language = Language(16, 4, 5, piecewise_testable=True)
    >>> print(language)
    has cdcd, or lacks ab + dd
    >>> language.accepts(["ba", "ab", "abcdcd"]).tolist()
    [True, False, True]
    """

    def __init__(
        self, alphabet_size: int, width: int, variant: int, piecewise_testable: bool = False
    ) -> None:
        pairs = _PAIRS[variant % 5].split() + (["dd"] if variant >= 5 else [])
        lacked = [pair for pair in pairs if piecewise_testable and pair in ("ab", "dd")]
        patterns = [pair * (width // 2) for pair in pairs if pair not in lacked]
        self.union = IdealUnion(tuple(map(ShuffleIdeal, patterns)))
        self.lacking = IdealUnion(tuple(map(ShuffleIdeal, lacked))) if lacked else None
        self.alphabet = _SYMBOLS[:alphabet_size]
        self._next, accepting = _automaton(tuple(patterns), tuple(lacked))
        self._weights = np.array([1] * _FILLER + [alphabet_size - _FILLER], float)
        # _paths[k, label, state] counts the strings of length k that lead from there to the label.
        self._paths = np.zeros((LONG.stop, 2, len(self._next)))
        self._paths[0] = ~accepting, accepting
        for length in range(1, LONG.stop):
            onward = self._paths[length - 1].take(self._next, axis=1)
            self._paths[length] = onward @ self._weights

    def __str__(self) -> str:
        return f"has {self.union}, or lacks {self.lacking}" if self.lacking else str(self.union)

    @property
    def hypothesis(self) -> Hypothesis:
        """The language, in a form that can be compared with what a learner found."""
        if self.lacking is None:
            return self.union
        inside, outside = (0.0, 1.0), (1.0, 0.0)
        rules = [
            Rule((Condition(ideal, True),), (0, 0), verdict)
            for union, verdict in ((self.union, inside), (self.lacking, outside))
            for ideal in union.ideals
        ]
        return RuleList(("0", "1"), 1, (*rules, Rule((), (0, 0), inside)))

    def accepts(self, strings: Strings) -> NDArray[np.bool_]:
        """For each string, whether it is in the language.

        Parameters
        ----------
        strings : iterable of str or of token sequences
            The strings.

        Returns
        -------
        ndarray of bool
        """
        encoded = encode(strings)
        accepted = self.union.accepts(encoded)
        return accepted | ~self.lacking.accepts(encoded) if self.lacking else accepted

    def balanced(
        self, count: int, lengths: range, rng: np.random.Generator, avoid: Container[str] = ()
    ) -> Labelled:
        """Draw equally many strings of each length and label, uniformly within each.

        Parameters
        ----------
        count : int
            The number of strings.
        lengths : range
            Their lengths, up to 50. The benchmark's are `SHORT` and `LONG` in this module.
        rng : numpy.random.Generator
            The source of the draws.
        avoid : container of str, default=()
            Strings not to draw.

        Returns
        -------
        tuple
            The list of strings, and an array that says which are in the language.
        """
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
            for row in np.flatnonzero(self.accepts(edited) != rarer[slots]):
                if originals[row] not in avoid and edited[row] not in avoid:
                    pairs.setdefault(int(slots[row]), (originals[row], edited[row]))
        strings = [string for slot in sorted(pairs) for string in pairs[slot]][:count]
        return strings, self.accepts(strings)

    def draw(
        self, lengths: NDArray[np.int64], labels: NDArray[np.int64], rng: np.random.Generator
    ) -> list[str]:
        """For each length and label, a uniform draw from the strings that have both."""
        longest = int(lengths.max())
        codes = np.empty((len(lengths), longest), np.int64)
        picks = rng.random((longest, len(lengths)))
        _walk(self._next, self._weights, self._paths, lengths, labels, picks, codes)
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


@compiled
def _walk(
    transitions: NDArray[np.int64],
    weights: NDArray[np.float64],
    paths: NDArray[np.float64],
    lengths: NDArray[np.int64],
    labels: NDArray[np.int64],
    picks: NDArray[np.float64],
    codes: NDArray[np.int64],
) -> None:
    """Choose each symbol in proportion to the strings that go on from it to the wanted label."""
    totals = np.empty(len(weights))
    for row in range(len(lengths)):
        state = 0
        for place in range(len(picks)):
            left, total = max(lengths[row] - place - 1, 0), 0.0
            for code in range(len(weights)):
                total += paths[left, labels[row], transitions[state, code]] * weights[code]
                totals[code] = total
            code = 0
            # Past a string's end there may be no way on, and then any symbol will do.
            for option in range(len(weights) - 1 if total else 0):
                code += totals[option] <= picks[place, row] * total
            codes[row, place], state = code, transitions[state, code]


@cache
def _automaton(
    patterns: tuple[str, ...], lacked: tuple[str, ...]
) -> tuple[NDArray[np.int64], NDArray[np.bool_]]:
    """Transitions between tuples of matched lengths, and which states accept.

    State 0 starts. The last state stands for all those in which one of `patterns` is complete.
    """
    every, count = patterns + lacked, len(patterns)

    def complete(state: tuple[int, ...]) -> list[bool]:
        return [done == len(pattern) for done, pattern in zip(state, every, strict=True)]

    states = [(0,) * len(every)]
    numbers, rows = {states[0]: 0}, []
    for state in states:
        for symbol in _SYMBOLS[: _FILLER + 1]:
            progress = zip(state, every, strict=True)
            target = tuple(done + pattern.startswith(symbol, done) for done, pattern in progress)
            if target not in numbers and not any(complete(target)[:count]):
                numbers[target] = len(states)
                states.append(target)
            rows.append(numbers.get(target, -1))
    transitions = np.array(rows + [-1] * (_FILLER + 1)).reshape(-1, _FILLER + 1)
    accepting = [bool(lacked) and not any(complete(state)) for state in states]
    return transitions % (len(states) + 1), np.array([*accepting, True])
