"""The SVM on the subsequence kernel."""

from collections.abc import Iterator
from typing import Any, Literal

from shufflelab.common.errors import InputError
from shufflelab.language.strings import EncodedStrings
from shufflelab.learners.base import is_count, require
from shufflelab.learners.kernel.counting import Floats
from shufflelab.learners.kernel.gram import MAX_ENTRIES, gram_matrices
from shufflelab.learners.kernel.machine import KernelMachine

_CAPS = (8, 6, 5, 4, 3, 2, 1)
# The solvers keep the kernel in single precision.
_LARGEST_COUNT = 1e30


class SubsequenceSVC(KernelMachine):
    """An SVM on the number of distinct subsequences that two strings share.

    Parameters
    ----------
    max_length : int, "auto" or None, default=None
        Count only subsequences up to this length; None counts all. "auto" chooses among 1 to 6
        and 8 by cross-validation.
    C : float or None, default=None
        The SVM's cost. None chooses among the powers of ten from 0.1 to 1,000 by cross-validation.
    cv : int, default=5
        The number of stratified folds.
    normalize : bool, default=True
        Divide the count for x and y by √(K(x, x) K(y, y)). Plain counts may be at most 10³⁰.
    positive_label : object, default=None
        The class that the SVM takes for positive. It changes little, as an SVM is symmetric.

    Attributes
    ----------
    max_length_ : int or None
        The cap in use.
    C_ : float
        The cost in use.
    classes_ : ndarray
        The labels seen in `fit`, sorted.

    Examples
    --------
    >>> model = SubsequenceSVC(C=10).fit(["abc", "acb", "cba", "bca"], [1, 1, 0, 0])
    >>> model.predict(["aab", "bba"])
    array([1, 0])
    """

    max_length_: int | None

    def __init__(
        self,
        *,
        max_length: int | Literal["auto"] | None = None,
        C: float | None = None,
        cv: int = 5,
        positive_label: Any = None,
        normalize: bool = True,
    ) -> None:
        self.max_length = max_length
        self.C = C
        self.cv = cv
        self.positive_label = positive_label
        self.normalize = normalize

    def _check_parameters(self) -> None:
        super()._check_parameters()
        valid = self.max_length in (None, "auto") or is_count(self.max_length)
        require(valid, "max_length", self.max_length, 'a positive whole number, "auto" or None')
        self._require_flags("normalize")

    def _is_tuned(self) -> bool:
        return super()._is_tuned() or self.max_length == "auto"

    def _training_grams(self, strings: EncodedStrings) -> Iterator[tuple[dict[str, Any], Floats]]:
        candidates = _CAPS if self.max_length == "auto" else (self.max_length,)
        # One pass yields every cap, so take as many as fit in the memory limit.
        at_once = MAX_ENTRIES // len(strings) ** 2
        for first in range(0, len(candidates), at_once):
            caps = candidates[first : first + at_once]
            grams = gram_matrices(strings, strings, caps, self.normalize)
            if grams.diagonal(axis1=1, axis2=2).max() > _LARGEST_COUNT:
                raise InputError(
                    "These strings have too many subsequences for an SVM on plain counts. "
                    "Use normalize=True, or a max_length."
                )
            for cap, gram in zip(caps, grams, strict=True):
                yield {"max_length_": cap}, gram

    def _against_support(self, strings: EncodedStrings) -> Floats:
        return gram_matrices(self._support, strings, [self.max_length_], self.normalize)[0]
