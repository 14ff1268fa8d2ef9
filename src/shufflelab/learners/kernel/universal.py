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


class UniversalKernelSVC(KernelMachine):
    """An SVM whose features are the verdicts of random automata.

    Transitions are uniform and each state accepts by a fair coin. The kernel is the share of
    automata that accept both strings.

    Parameters
    ----------
    n_automata
        How many automata to draw.
    max_states
        The automata have 2 to this many states, equally many of each size.
    C
        The SVM's cost. None chooses among 0.1 to 1,000 by cross-validation, and keeps it in `C_`.
    cv
        The number of stratified folds.
    random_state
        The seed of the automata.
    positive_label
        The label of the strings that contain the pattern, unless the labels are a known pair.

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
        yield {}, np.divide(verdicts @ verdicts.T, self.n_automata, dtype=float)

    def _against_support(self, strings: EncodedStrings) -> Floats:
        verdicts = self._verdicts(strings.over(self._support.alphabet))
        return np.divide(self._verdicts(self._support) @ verdicts.T, self.n_automata, dtype=float)

    def _verdicts(self, strings: EncodedStrings) -> NDArray[np.float32]:
        return run_automata(self._transitions, self._accepting, strings.codes, strings.offsets)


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
        states[:] = 0
        # All automata take each step together, so no look-up waits for the one before.
        for code in codes[offsets[row] : offsets[row + 1]]:
            moves = transitions[code]
            for automaton in range(len(states)):
                states[automaton] = moves[automaton, states[automaton]]
        for automaton in range(len(states)):
            verdicts[row, automaton] = accepting[automaton, states[automaton]]
    return verdicts
