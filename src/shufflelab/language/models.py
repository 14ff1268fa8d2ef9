"""What rule lists and scorecards share: any number of classes, probabilities and reasons."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.language.base import Hypothesis
from shufflelab.language.motif import Motif, match_all, notation_version
from shufflelab.language.notation import format_label
from shufflelab.language.reasons import Match, in_parts, matches
from shufflelab.language.strings import String, Strings, encode


@dataclass(frozen=True)
class Explanation:
    """Why a string gets its label.

    Attributes
    ----------
    label : str
        The predicted class.
    reason : str
        One line: the rule that applied, or the patterns that fired with their weights.
    matches : tuple of Match
        Each pattern that fired, as `motif` and `positions`, the weightiest first.
    positions : tuple of int
        The indices, from 0, of all the symbols that some pattern matched.

    Examples
    --------
    >>> from shufflelab import RuleListLearner
    >>> model = RuleListLearner().fit(["abc", "acb", "cba", "bca"], [1, 1, 0, 0])
    >>> [why] = model.explain(["cacb"])
    >>> why.label, why.reason, why.positions
    ('1', 'has ab', (1, 3))
    """

    label: str
    reason: str
    matches: tuple[Match, ...]

    @property
    def positions(self) -> tuple[int, ...]:
        """The indices of all the symbols that some pattern matched, in order."""
        return tuple(sorted({index for match in self.matches for index in match.positions}))


@dataclass(frozen=True)
class PatternModel(Hypothesis[Motif]):
    """Class probabilities that depend only on which patterns a string holds.

    With two classes it is also a language: the strings that it gives to the positive class.

    Attributes
    ----------
    classes : tuple of str
        The names of the classes, in the order of the columns of `probabilities`.
    positive : int or None
        The index of the positive class; None if there is none.
    """

    classes: tuple[str, ...]
    positive: int | None

    @abstractmethod
    def _probabilities(self, held: NDArray[np.bool_]) -> NDArray[np.float64]:
        """A row for each column of `held`, whose rows are `motifs`."""

    def probabilities(self, strings: Strings) -> NDArray[np.float64]:
        """For each string, the probability of each class.

        Parameters
        ----------
        strings : iterable of str or of token sequences
            The strings.

        Returns
        -------
        ndarray of shape (n_strings, n_classes)
        """
        held = (match_all(self.motifs, part) for part in in_parts(len(self.motifs), strings))
        return np.concatenate([self._probabilities(part) for part in held])

    def classify(self, strings: Strings) -> NDArray[np.intp]:
        """For each string, the index in `classes` of its likeliest class.

        Parameters
        ----------
        strings : iterable of str or of token sequences
            The strings.

        Returns
        -------
        ndarray of int
        """
        return self.probabilities(strings).argmax(axis=1)

    def explain(self, string: String) -> Explanation:
        """The label of one string, the reason for it, and where the patterns match.

        Parameters
        ----------
        string : str or sequence of tokens
            One string.

        Returns
        -------
        Explanation
        """
        return self.explain_all([string])[0]

    def explain_all(self, strings: Strings) -> list[Explanation]:
        """`explain` for each of many strings, and far faster than one at a time."""
        strings = encode(strings)
        pairs = zip(self.classify(strings).tolist(), matches(self, strings), strict=True)
        return [Explanation(self.classes[label], *grounds) for label, grounds in pairs]

    def renamed(self, classes: Sequence[str]) -> Self:
        """The same model with other names for its classes."""
        if len(classes) != len(self.classes):
            raise InputError(f"The model has {len(self.classes)} classes, not {len(classes)}.")
        return replace(self, classes=tuple(classes))

    def accepts(self, strings: Strings) -> NDArray[np.bool_]:
        self._require_language()
        return self.classify(strings) == self.positive

    def embedding(self, string: String) -> tuple[int, ...] | None:
        return self.explain(string).positions if self.accepts([string])[0] else None

    def verdict(self, held: Sequence[bool]) -> bool:
        self._require_language()
        column = np.array(held, np.bool_).reshape(len(held), 1)
        return int(self._probabilities(column).argmax()) == self.positive

    def is_settled(self, held: Sequence[bool]) -> bool:
        return all(held)

    def _require_language(self) -> None:
        if len(self.classes) > 2:
            raise InputError(f"A model of {len(self.classes)} classes is not a set of strings.")

    def _label(self, index: int) -> str:
        return format_label(self.classes[index])

    def _header(self, kind: str) -> dict[str, Any]:
        return {
            "kind": kind,
            "version": notation_version(self.motifs),
            "classes": list(self.classes),
            "positive": self.positive,
        }
