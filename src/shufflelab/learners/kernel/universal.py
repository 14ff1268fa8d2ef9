"""The SVM on Kontorovich and Nadler's universal kernel for regular languages."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import check_random_state

from shufflelab.common.compiled import compiled
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.base import is_count, require
from shufflelab.learners.kernel.counting import Floats
from shufflelab.learners.kernel.machine import KernelMachine

_MAX_AUTOMATA = 20_000
_MAX_STATES = 255
# Each a fraction of a second. Compiled code does not see Ctrl-C, so it must return this often.
_MOVES_AT_ONCE = 10**8
_PRODUCTS_AT_ONCE = 10**10


class UniversalKernelSVC(KernelMachine):
    """An SVM whose features are the verdicts of random automata.

    Transitions are uniform and each state accepts by a fair coin. The kernel is the share of
    automata that accept both strings.

    Parameters
    ----------
    n_automata : int, default=1000
        How many automata to draw.
    max_states : int, default=10
        The automata have 2 to this many states, equally many of each size.
    C : float or None, default=None
        The SVM's cost. None chooses among the powers of ten from 0.1 to 1,000 by cross-validation.
    cv : int, default=5
        The number of stratified folds.
    random_state : int, RandomState or None, default=0
        The seed of the automata.
    positive_label : object, default=None
        The class that the SVM takes for positive. It changes little, as an SVM is symmetric.

    Attributes
    ----------
    C_ : float
        The cost in use.
    classes_ : ndarray
        The labels seen in `fit`, sorted.

    Examples
    --------
    >>> model = UniversalKernelSVC(C=100).fit(["abc", "acb", "cba", "bca"], [1, 1, 0, 0])
    >>> model.predict(["abc", "bca"])
    array([1, 0])
    """

    _transitions: NDArray[np.uint8]
    _accepting: NDArray[np.bool_]

    def __init__(
        self,
        *,
        n_automata: int = 1000,
        max_states: int = 10,
        C: float | None = None,
        cv: int = 5,
        random_state: Any = 0,
        positive_label: Any = None,
    ) -> None:
        self.n_automata = n_automata
        self.max_states = max_states
        self.C = C
        self.cv = cv
        self.random_state = random_state
        self.positive_label = positive_label

    def _check_parameters(self) -> None:
        super()._check_parameters()
        for name, least, most in (("n_automata", 1, _MAX_AUTOMATA), ("max_states", 2, _MAX_STATES)):
            value = getattr(self, name)
            valid = is_count(value, least) and value <= most
            require(valid, name, value, f"a whole number from {least} to {most:,}")

    def _training_grams(self, strings: EncodedStrings) -> Iterator[tuple[dict[str, Any], Floats]]:
        rng = check_random_state(self.random_state)
        sizes = 2 + np.arange(self.n_automata) % (self.max_states - 1)
        shape = len(strings.alphabet) + 1, self.n_automata, self.max_states
        self._transitions = rng.randint(0, sizes[:, None], shape, np.uint8)
        # A symbol first seen at prediction moves no automaton.
        self._transitions[-1] = np.arange(self.max_states)
        self._accepting = rng.random_sample(shape[1:]) < 0.5
        verdicts = self._verdicts(strings)
        yield {}, self._shares(verdicts, verdicts)

    def _against_support(self, strings: EncodedStrings) -> Floats:
        verdicts = self._verdicts(strings.over(self._support.alphabet))
        return self._shares(self._verdicts(self._support), verdicts)

    def _verdicts(self, strings: EncodedStrings) -> NDArray[np.float32]:
        verdicts = np.empty((len(strings), self.n_automata), np.float32)
        automata = self._transitions, self._accepting
        steps = self.n_automata * (1 + strings.lengths.max(initial=0))
        for rows in _slices(len(strings), _MOVES_AT_ONCE // steps):
            offsets = strings.offsets[rows.start : rows.stop + 1]
            verdicts[rows] = run_automata(*automata, strings.codes, offsets)
        return verdicts

    def _shares(self, xs: NDArray[np.float32], ys: NDArray[np.float32]) -> Floats:
        shares = np.empty((len(xs), len(ys)))
        for rows in _slices(len(xs), _PRODUCTS_AT_ONCE // (1 + ys.size)):
            np.divide(xs[rows] @ ys.T, self.n_automata, out=shares[rows], dtype=float)
        return shares


def _slices(count: int, size: int) -> Iterator[slice]:
    size = max(size, 1)
    return (slice(first, first + size) for first in range(0, count, size))


@compiled
def run_automata(
    transitions: NDArray[np.uint8],
    accepting: NDArray[np.bool_],
    codes: NDArray[Any],
    offsets: NDArray[np.int64],
) -> NDArray[np.float32]:
    """Verdicts by string and automaton. `transitions` is by symbol, automaton and state."""
    verdicts = np.empty((len(offsets) - 1, len(accepting)), np.float32)
    states = np.empty(len(accepting), np.uint8)
    for row in range(len(verdicts)):
        for automaton in range(len(states)):
            states[automaton] = 0
        # All automata take each step together, so no look-up waits for the one before.
        for code in codes[offsets[row] : offsets[row + 1]]:
            moves = transitions[code]
            for automaton in range(len(states)):
                states[automaton] = moves[automaton, states[automaton]]
        for automaton in range(len(states)):
            verdicts[row, automaton] = accepting[automaton, states[automaton]]
    return verdicts
