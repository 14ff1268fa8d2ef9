"""A learned hypothesis with the user's labels, ready to label new strings."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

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
class Model(ABC):
    """What a model file holds. `layout` is that of the training file."""

    hypothesis: Hypothesis
    classes: Classes
    layout: Layout
    counts: Counts | None = None

    @staticmethod
    def of(
        hypothesis: Hypothesis, classes: Classes, layout: Layout, counts: Counts | None
    ) -> "Model":
        if isinstance(hypothesis, PatternModel):
            return _WithProbabilities(hypothesis.renamed(classes.names), classes, layout)
        if classes.positive is None:
            raise InputError('A pattern needs a "negative" and a "positive" in "labels".')
        return _BarePattern(hypothesis, classes, layout, counts)

    @staticmethod
    def learned(hypothesis: Hypothesis, train: LabelledStrings) -> "Model":
        counts = None
        if not isinstance(hypothesis, PatternModel):
            cells = 2 * hypothesis.accepts(train.strings) + np.array(train.codes)
            counts = Counts(*np.bincount(cells, minlength=4).reshape(2, 2).tolist())
        return Model.of(hypothesis, train.classes, train.layout, counts)

    @abstractmethod
    def classify(self, strings: Strings) -> NDArray[np.intp]:
        """For each string, the index of its label in `classes.names`."""

    @abstractmethod
    def probabilities(self, strings: Strings) -> NDArray[np.float64]:
        """A row for each string, with a column for each of `classes.names`."""

    @abstractmethod
    def reason(self, string: Symbols) -> Reason: ...


class _WithProbabilities(Model):
    """A rule list or a scorecard."""

    hypothesis: PatternModel

    def classify(self, strings: Strings) -> NDArray[np.intp]:
        return self.hypothesis.classify(strings)

    def probabilities(self, strings: Strings) -> NDArray[np.float64]:
        return self.hypothesis.probabilities(strings)

    def reason(self, string: Symbols) -> Reason:
        explanation = self.hypothesis.explain(string)
        return Reason(explanation.reason, explanation.positions)


class _BarePattern(Model):
    """A pattern or a union of patterns, whose matches are positive."""

    def classify(self, strings: Strings) -> NDArray[np.intp]:
        return self.hypothesis.accepts(strings).astype(np.intp)

    def probabilities(self, strings: Strings) -> NDArray[np.float64]:
        if self.counts is None:
            raise InputError(
                "--probabilities: this model has no counts of training strings to estimate them "
                "from. Learn it again, or remove the flag."
            )
        # Laplace's rule: one more string of each class, so that nothing is certain.
        counts = np.array(self.counts, np.float64) + 1
        return (counts / counts.sum(axis=1, keepdims=True))[self.classify(strings)]

    def reason(self, string: Symbols) -> Reason:
        motifs = self.hypothesis.at_length(len(string)).motifs
        for motif in motifs:
            if (positions := motif.embedding(string)) is not None:
                return Reason(f"has {motif}", positions)
        return Reason(" and ".join(f"lacks {motif}" for motif in motifs) or "otherwise", ())
