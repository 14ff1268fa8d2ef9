"""A learned hypothesis with the user's labels, ready to label new strings."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.data.inputs.labels import Classes
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Records, Symbols
from shufflelab.data.inputs.unknown import (
    absence_warning,
    refuse_misspelt,
    respelt,
    unknown_warning,
)
from shufflelab.data.reading import LabelledStrings, given_strings, read_strings
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.models import Explanation, PatternModel
from shufflelab.language.motif import Motif
from shufflelab.language.reasons import matches
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard
from shufflelab.language.strings import EncodedStrings, Strings, encode
from shufflelab.models import vocabulary

if TYPE_CHECKING:
    import pandas as pd


class Counts(NamedTuple):
    """How many negative and positive training strings a pattern did not match, and matched."""

    unmatched: list[int]
    matched: list[int]

    @classmethod
    def of(cls, hypothesis: Hypothesis, strings: Strings, is_positive: NDArray[np.bool_]) -> Self:
        cells = np.bincount(2 * hypothesis.accepts(strings) + is_positive, minlength=4)
        return cls(*cells.reshape(2, 2).tolist())


@dataclass(frozen=True)
class Model:
    """A saved model, as `load_model` gives it.

    Its methods split text into symbols as in training, and take sequences of tokens as they are.
    They warn of symbols that the model never saw, and refuse what `shufflelab predict` refuses.

    Attributes
    ----------
    hypothesis : Hypothesis
        The pattern, rule list or scorecard.
    classes_ : ndarray of str
        The labels as they were spelt in training, in the order of the columns of `predict_proba`.
    alphabet : frozenset of str or None
        The symbols of the training strings, if the file lists them. Of tokens, it lists only those
        that the model uses or that many strings hold.

    Examples
    --------
    >>> model = Model(Motif.parse("ab"), Classes.pair("ham", "spam"), Layout())
    >>> model.predict(["cab", "ba"]).tolist(), model.explain(["cab"])[0].positions
    (['spam', 'ham'], (1, 2))
    """

    hypothesis: Hypothesis
    classes: Classes
    layout: Layout
    """That of the training file."""
    counts: Counts | None = None
    """For a bare pattern or a union of them, which gives its matches the positive label."""
    alphabet: frozenset[str] | None = None
    unlisted: vocabulary.Unlisted | None = None
    """Is set if `alphabet` leaves out rare tokens."""

    def __post_init__(self) -> None:
        if isinstance(self.hypothesis, PatternModel):
            object.__setattr__(self, "hypothesis", self.hypothesis.renamed(self.classes.names))
        elif self.classes.positive is None:
            raise InputError('A pattern needs a "negative" and a "positive" in "labels".')

    def __repr__(self) -> str:
        return f"<Model {self.hypothesis!s:.200}>"

    @classmethod
    def learned(cls, learner: Any, train: LabelledStrings) -> Self:
        """From a learner with a hypothesis, fitted on the numbers of the sample's classes."""
        classes, hypothesis = train.classes, learner.hypothesis_
        if classes.positive is None:
            # A bare pattern says nothing of its class, unless one class is the positive one.
            hypothesis = getattr(learner, "model_", hypothesis)
        if not isinstance(hypothesis, PatternModel):
            holder = int(getattr(learner, "positive_label_", 1))
            if classes.names[holder] != classes.positive:
                classes = Classes.pair(classes.names[1 - holder], classes.names[holder])
        model = cls(hypothesis, classes, train.layout)
        return model.with_training(train.strings, train.labels, train.groups)

    def with_training(
        self, strings: Sequence[Symbols], labels: list[str], groups: list[str] | None = None
    ) -> Self:
        """The same model, which now knows its training alphabet and counts."""
        counts = None
        if not isinstance(self.hypothesis, PatternModel):
            counts = Counts.of(self.hypothesis, strings, np.array(labels) == self.classes.positive)
        listed = vocabulary.listed_symbols(
            strings, groups, vocabulary.used_symbols(self.hypothesis)
        )
        unlisted = vocabulary.Unlisted.of(strings, listed)
        return replace(
            self,
            hypothesis=vocabulary.without_idle_tokens(self.hypothesis, listed),
            counts=counts,
            alphabet=listed,
            unlisted=unlisted if unlisted.with_some else None,
        )

    @property
    def classes_(self) -> NDArray[np.str_]:
        return np.array(self.classes.names)

    def predict(self, X: Strings, *, allow_unknown: bool = False) -> NDArray[np.str_]:
        """The label of each string, spelt as in training.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.
        allow_unknown : bool, default=False
            Go on even if unknown symbols look like known ones in another case or spacing.

        Returns
        -------
        ndarray of str
        """
        return self.classes_[self.classify(self.encode(X, allow_unknown))]

    def predict_proba(self, X: Strings, *, allow_unknown: bool = False) -> NDArray[np.float64]:
        """For each string of `X`, the probability of each of the model's `classes_`.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.
        allow_unknown : bool, default=False
            As in `predict`.

        Returns
        -------
        ndarray of shape (n_strings, n_classes)
        """
        return self.probabilities(self.encode(X, allow_unknown))

    def explain(self, X: Strings, *, allow_unknown: bool = False) -> list[Explanation]:
        """For each string of `X`: its label, the reason, and where the patterns match.

        Parameters
        ----------
        X : iterable of str or of token sequences
            The strings.
        allow_unknown : bool, default=False
            As in `predict`.

        Returns
        -------
        list of Explanation
        """
        strings = self.encode(X, allow_unknown)
        pairs = zip(self.classify(strings).tolist(), matches(self.hypothesis, strings), strict=True)
        return [Explanation(self.classes.names[code], *grounds) for code, grounds in pairs]

    def patterns(self) -> "pd.DataFrame":
        """A table with a row for each rule or pattern.

        Returns
        -------
        DataFrame
            Its `pattern` in notation and in `words`, the `label` that it speaks for, its training
            `strings` and their `precision`. A scorecard has a column `weight_CLASS` for each class.
        """
        import pandas as pd

        columns = ["pattern", "words", "label", "strings", "precision"]
        if isinstance(self.hypothesis, Scorecard):
            columns += [f"weight_{name}" for name in self.classes.names]
        return pd.DataFrame(list(_pattern_rows(self)), columns=columns)

    def read(self, path: Path, layout: Layout, allow_unknown: bool = False) -> Records:
        """A file's strings. Where `layout` leaves a choice open, they are read as in training."""
        # A slash is part of a symbol if it was in training, and a file without an alphabet kept it.
        has_data = self.alphabet is not None and not any("/" in symbol for symbol in self.alphabet)
        if self.unlisted and self.unlisted.has_slash:
            has_data = False
        learned = replace(self.layout, symbol_data=has_data)
        records = read_strings(path, layout, self.classes.typed, learned)
        return self._checked(records, layout, allow_unknown)

    def encode(self, strings: Strings, allow_unknown: bool = False) -> EncodedStrings:
        """Like `read`, for strings in Python."""
        records = given_strings(strings, layout := replace(self.layout, in_python=True))
        if records.strings:
            records = self._checked(records, layout, allow_unknown)
        for message in records.warnings:
            warnings.warn(message, stacklevel=3)
        return encode(records.strings)

    def classify(self, strings: Strings) -> NDArray[np.intp]:
        """For each string of symbols, the index of its label in `classes.names`."""
        if isinstance(self.hypothesis, PatternModel):
            return self.hypothesis.classify(strings)
        return self.hypothesis.accepts(strings).astype(np.intp)

    def probabilities(self, strings: Strings) -> NDArray[np.float64]:
        """A row for each string of symbols, with a column for each of `classes.names`."""
        if isinstance(self.hypothesis, PatternModel):
            return self.hypothesis.probabilities(strings)
        if self.counts is None:
            raise InputError(
                "This model has no counts of training strings to estimate probabilities from. "
                "Learn it again, or save it from Python with its data."
            )
        # Laplace's rule: one more string of each class, so that nothing is certain.
        counts = np.array(self.counts, np.float64) + 1
        return (counts / counts.sum(axis=1, keepdims=True))[self.classify(strings)]

    def _checked(self, records: Records, layout: Layout, allow_unknown: bool) -> Records:
        """Strings that were cut or spelt otherwise than in training would get wrong labels."""
        known = self.hypothesis.symbols if self.alphabet is None else self.alphabet
        has_tokens = self.unlisted is not None or any(len(symbol) > 1 for symbol in known)
        if isinstance(records.strings[0], str) and has_tokens:
            cause = "the model's symbols are words, but this would be read as characters."
            remedy = "Set --token-separator, or name the columns of the events or steps."
            remedy = "Pass lists of tokens." if layout.in_python else remedy
            raise records.error(0, f"{cause} {remedy}")
        records = replace(records, strings=respelt(records.strings, known, bool(self.alphabet)))
        if self.alphabet is None:
            return replace(records, warnings=records.warnings + absence_warning(records, known))
        if not allow_unknown:
            refuse_misspelt(records, known, layout)
        if self.unlisted:
            about_symbols = vocabulary.unlisted_warnings(records, known, self.unlisted)
        else:
            about_symbols = unknown_warning(records, known)
        return replace(records, warnings=records.warnings + about_symbols)


def _pattern_rows(model: Model) -> Iterator[list[Any]]:
    hypothesis, names, counts = model.hypothesis, model.classes.names, model.counts
    if isinstance(hypothesis, Scorecard):
        for term in hypothesis.terms:
            cover = term.covered, term.precision
            yield [str(term.motif), _words(term.motif), names[term.label], *cover, *term.weights]
    elif isinstance(hypothesis, RuleList):
        for rule in hypothesis.rules:
            tests = (f"{'has' if has else 'lacks'} {_words(m)}" for m, has in rule.conditions)
            words = "; and ".join(tests) or "otherwise"
            yield [str(rule), words, names[rule.label], rule.covered, rule.precision]
    else:
        # A union's counts are those of the whole, and say nothing of one member.
        matched = sum(counts.matched) if counts and isinstance(hypothesis, Motif) else 0
        precision = counts.matched[1] / matched if counts and matched else None
        for motif in hypothesis.motifs:
            yield [str(motif), _words(motif), names[1], matched or None, precision]


def _words(motif: Motif) -> str:
    return "".join(f"`{text}`" if is_symbol else text for text, is_symbol in motif.in_words())
