"""MLRegTest's languages (van der Poel et al., 2024), and strings drawn for them.

Three families of 90 are built here. A coSP language is a union of two to five shuffle ideals, and
the SP language is its complement. A PT language holds the strings that lack some patterns or have
others. The other families are read from the published automata. The published splits are not used:
strings are drawn here, after the published protocol.
"""

import zipfile
from collections.abc import Container
from functools import cache
from pathlib import PurePosixPath
from string import ascii_letters, digits

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.data.corpus import Corpus, CorpusSources
from shufflelab.distributions.paths import LabelSampler
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import Hypothesis, IdealUnion
from shufflelab.language.motif import ShuffleIdeal
from shufflelab.language.rule_list import Condition, Rule, RuleList
from shufflelab.language.strings import Strings

SHORT, LONG = range(20, 30), range(31, 51)
Labelled = tuple[list[str], NDArray[np.bool_]]

_MAX_ROUNDS = 10_000
_TOO_FEW = "The language has too few strings for a test that shares none with the training set."
_SYMBOLS = ascii_letters + digits + "αβ"
# A pattern is a pair, repeated up to the width. Variants 5 to 9 are these with the pair dd.
# In a PT language, ab and dd are not repeated, and are the patterns to lack.
_PAIRS = ("ab cd", "ab bc cd", "ab ba cd", "ab ba bc cd", "ab ca dc")


class RegularLanguage:
    """Any language whose symbols are characters, with the sets of strings of the benchmark."""

    def __init__(self, automaton: Automaton, alphabet: str) -> None:
        """The automaton must be complete, and have no state that is out of reach."""
        self.automaton, self.alphabet = automaton, alphabet
        table, accepting = automaton.table(alphabet)
        self._sampler = LabelSampler(table[:-1], accepting[:-1], alphabet, LONG[-1])

    def __str__(self) -> str:
        return str(self.automaton)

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
        return self.automaton.accepts(strings)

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
        for _ in range(_MAX_ROUNDS):
            strings[pending] = self.draw(sizes[pending], labels[pending], rng)
            pending = pending[[string in avoid for string in strings[pending]]]
            if not len(pending):
                return strings.tolist(), labels.astype(bool)
        raise InputError(_TOO_FEW)

    def adversarial(
        self, count: int, lengths: range, rng: np.random.Generator, avoid: Container[str] = ()
    ) -> Labelled:
        """Pairs of strings that are one edit apart and have opposite labels.

        A uniform string of the rarer label gets a random edit, until the edit changes the label.
        """
        sizes = np.resize(np.array(lengths), (count + 1) // 2)
        rarer = (self._sampler.counts.ratio(1, 0, sizes) < 1).astype(np.int64)
        pairs: dict[int, tuple[str, str]] = {}
        for _ in range(_MAX_ROUNDS):
            if not (pending := [slot for slot in range(len(sizes)) if slot not in pairs]):
                strings = [string for slot in sorted(pairs) for string in pairs[slot]][:count]
                return strings, self.accepts(strings)
            slots = np.resize(pending, max(len(pending), 500))
            originals = self.draw(sizes[slots], rarer[slots], rng)
            edited = self._edit(originals, rng)
            for row in np.flatnonzero(self.accepts(edited) != rarer[slots]):
                if originals[row] not in avoid and edited[row] not in avoid:
                    pairs.setdefault(int(slots[row]), (originals[row], edited[row]))
        raise InputError(_TOO_FEW)

    def draw(
        self, lengths: NDArray[np.int64], labels: NDArray[np.int64], rng: np.random.Generator
    ) -> list[str]:
        """For each length and label, a uniform draw from the strings that have both."""
        return self._sampler.draw(lengths, labels, rng)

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


class Language(RegularLanguage):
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
        super().__init__(_with_fillers(self.hypothesis, alphabet_size), _SYMBOLS[:alphabet_size])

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


def _with_fillers(hypothesis: Hypothesis, alphabet_size: int) -> Automaton:
    """Patterns use the first four symbols, so the fifth stands for all the others."""
    small = _automaton_of(hypothesis, _SYMBOLS[: min(alphabet_size, 5)])
    fillers = _SYMBOLS[5:alphabet_size]
    moves = [row | dict.fromkeys(fillers, row.get("e", 0)) for row in small.transitions]
    return Automaton(_SYMBOLS[:alphabet_size], moves, small.accepting)


_automaton_of = cache(Automaton.of)


def published_automata(sources: CorpusSources) -> Corpus:
    """The AT&T text of each automaton, by the name of its language."""
    with zipfile.ZipFile(sources.files[0]) as archive:
        texts = {PurePosixPath(n).stem: archive.read(n).decode() for n in archive.namelist()}
    return Corpus(texts, [{"automata": len(texts)}])


def published_language(text: str) -> RegularLanguage:
    # OpenFst wrote these files, so the first line's state starts.
    automaton = Automaton.parse(f"{text}\n# start: {text.split(maxsplit=1)[0]}")
    alphabet = "".join(automaton.alphabet)
    return RegularLanguage(Automaton.of(automaton, alphabet), alphabet)
