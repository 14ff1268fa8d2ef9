"""A learned hypothesis with the user's labels, ready to label new strings."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.data.inputs.labels import Classes
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Symbols
from shufflelab.data.reading import LabelledStrings
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.models import PatternModel
from shufflelab.language.strings import Strings


class Counts(NamedTuple):
    """How many negative and positive training strings a pattern did not match, and matched."""

    unmatched: list[int]
    matched: list[int]


class Reason(NamedTuple):
    """Why a string gets its label, and the indices from 0 of the symbols that matched."""

    text: str
    positions: tuple[int, ...]


@dataclass(frozen=True)
class Model:
    """What a model file holds. `layout` is that of the training file.

    A bare pattern, or a union of patterns, gives its matches the positive label. It has `counts`.
    """

    hypothesis: Hypothesis
    classes: Classes
    layout: Layout
    counts: Counts | None = None

    def __post_init__(self) -> None:
        if isinstance(self.hypothesis, PatternModel):
            object.__setattr__(self, "hypothesis", self.hypothesis.renamed(self.classes.names))
        elif self.classes.positive is None:
            raise InputError('A pattern needs a "negative" and a "positive" in "labels".')

    @classmethod
    def learned(cls, learner: Any, train: LabelledStrings) -> Self:
        """From a pattern learner that was fitted on the numbers of the sample's classes."""
        classes, codes = train.classes, np.array(train.codes)
        holder = getattr(learner, "positive_label_", None)
        if holder is not None and classes.names[holder] != classes.positive:
            classes = Classes.pair(classes.names[1 - holder], classes.names[holder])
            codes = (codes == holder).astype(int)
        # A bare pattern says nothing of its class, unless one class is the positive one.
        hypothesis = learner.model_ if classes.positive is None else learner.hypothesis_
        if isinstance(hypothesis, PatternModel):
            return cls(hypothesis, classes, train.layout)
        cells = np.bincount(2 * hypothesis.accepts(train.strings) + codes, minlength=4)
        return cls(hypothesis, classes, train.layout, Counts(*cells.reshape(2, 2).tolist()))

    def classify(self, strings: Strings) -> NDArray[np.intp]:
        """For each string, the index of its label in `classes.names`."""
        if isinstance(self.hypothesis, PatternModel):
            return self.hypothesis.classify(strings)
        return self.hypothesis.accepts(strings).astype(np.intp)

    def probabilities(self, strings: Strings) -> NDArray[np.float64]:
        """A row for each string, with a column for each of `classes.names`."""
        if isinstance(self.hypothesis, PatternModel):
            return self.hypothesis.probabilities(strings)
        if self.counts is None:
            raise InputError(
                "--probabilities: this model has no counts of training strings to estimate them "
                "from. Learn it again, or remove the flag."
            )
        # Laplace's rule: one more string of each class, so that nothing is certain.
        counts = np.array(self.counts, np.float64) + 1
        return (counts / counts.sum(axis=1, keepdims=True))[self.classify(strings)]

    def reason(self, string: Symbols) -> Reason:
        if isinstance(self.hypothesis, PatternModel):
            explanation = self.hypothesis.explain(string)
            return Reason(explanation.reason, explanation.positions)
        motifs = self.hypothesis.at_length(len(string)).motifs
        for motif in motifs:
            if (positions := motif.embedding(string)) is not None:
                return Reason(f"has {motif}", positions)
        return Reason(" and ".join(f"lacks {motif}" for motif in motifs) or "otherwise", ())
