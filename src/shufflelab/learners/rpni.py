"""A peer that learns an automaton by merging states."""

import warnings
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.automaton import Automaton
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.base import Acceptor


class RPNILearner(Acceptor):
    """RPNI (Oncina and García, 1992), as AALpy implements it. It needs the extra `rpni`.

    It puts the training strings in a prefix tree, and merges states as long as every label is kept.
    So it needs labels without noise, and short strings among the long ones. A string with both
    labels keeps the commoner one, and a symbol that training never showed in a state stays there.

    Parameters
    ----------
    positive_label : label, default=None
        The label of the strings that `hypothesis_` accepts. By default it is the positive of a
        known pair such as yes and no.

    Attributes
    ----------
    hypothesis_ : Automaton
        The automaton learned.

    Examples
    --------
    >>> print(RPNILearner().fit(["", "a", "aa", "aaa"], [1, 0, 1, 0]).hypothesis_)
    2 states: 0* a→1; 1 a→0
    """

    def __init__(self, positive_label: Any = None) -> None:
        self.positive_label = positive_label

    def _check_parameters(self) -> None:
        _state_merging()

    def _fit_positives(self, strings: EncodedStrings, positive: NDArray[np.bool_]) -> None:
        codes, votes = strings.codes.tolist(), Counter[tuple[int, ...]]()
        for (start, end), label in zip(pairwise(strings.offsets.tolist()), positive, strict=True):
            votes[tuple(codes[start:end])] += 1 if label else -1
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Automaton (is not input-complete|has unknown)")
            # On MLRegTest this finds smaller automata than run_RPNI, and errs a little less.
            machine = _state_merging()(
                [(string, lead > 0) for string, lead in sorted(votes.items())],
                output_behavior="moore",
                transition_behavior="deterministic",
                data_format="labeled_sequences",
            )
        states = sorted(machine.states, key=lambda state: state is not machine.initial_state)
        numbers = {state.state_id: number for number, state in enumerate(states)}
        moves = [
            {strings.alphabet[c]: numbers[to.state_id] for c, to in sorted(s.transitions.items())}
            for s in states
        ]
        accepting = [number for number, state in enumerate(states) if state.output is True]
        self.hypothesis_ = Automaton(strings.alphabet, moves, accepting)

    def _accepts(self, strings: EncodedStrings) -> NDArray[np.bool_]:
        return self.hypothesis_.accepts(strings)


def _state_merging() -> Callable[..., Any]:
    try:
        from aalpy.learning_algs import run_GSM  # type: ignore[import-untyped]
    except ImportError:
        raise InputError("rpni needs AALpy. Run: pip install 'shufflelab[rpni]'") from None
    return run_GSM
