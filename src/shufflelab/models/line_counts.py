"""Which strings each rule or pattern of a model fits, and how that divides their classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, rel_entr

from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.motif import match_all
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard
from shufflelab.language.strings import EncodedStrings
from shufflelab.reporting.pages.model_view import model_view

_STRINGS_AT_ONCE = 20_000

Flags = NDArray[np.bool_]
"""A row for each line of a model, and a column for each string."""
Tally = NDArray[np.int64]
"""A row for each line of a model, and a column for each class."""


class Split(NamedTuple):
    """How a line divides strings: those that it fits and the others, and how many have a label."""

    fitting: int
    fitting_with_label: int
    others: int
    others_with_label: int

    @classmethod
    def of(cls, fitting: NDArray[np.int64], every: NDArray[np.int64], label: int) -> "Split":
        """From the number of strings in each class that the line fits, and that there are."""
        others = every - fitting
        return cls(int(fitting.sum()), int(fitting[label]), int(others.sum()), int(others[label]))

    @property
    def with_label(self) -> int:
        return self.fitting_with_label + self.others_with_label

    @property
    def without_label(self) -> int:
        return self.fitting + self.others - self.with_label

    @property
    def favours_label(self) -> bool:
        """Whether the label is commoner among the strings that the line fits."""
        return self.fitting_with_label * self.others > self.others_with_label * self.fitting

    @property
    def p_value(self) -> float:
        """By Fisher's exact test, on the side of the label."""
        if not self.favours_label:
            return 1.0
        # A scorecard has thousands of lines, and scipy's hypergeom takes 20 times as long.
        as_many_or_more = np.arange(self.fitting_with_label, min(self.fitting, self.with_label) + 1)
        ways = _log_choose(self.with_label, as_many_or_more)
        ways += _log_choose(self.without_label, self.fitting - as_many_or_more)
        return float(np.exp(ways - _log_choose(self.fitting + self.others, self.fitting)).sum())

    @property
    def strength(self) -> float:
        """The log of the likelihood ratio against chance; 0 unless it favours the label."""
        if not self.favours_label:
            return 0.0
        labelled = np.array([self.fitting_with_label, self.others_with_label])
        cells = np.array([labelled, np.array([self.fitting, self.others]) - labelled])
        by_chance = np.outer(cells.sum(axis=1), cells.sum(axis=0)) / cells.sum()
        return float(rel_entr(cells, by_chance).sum())


def _log_choose(total: int, chosen: Any) -> Any:
    return -betaln(total - chosen + 1, chosen + 1) - np.log(total + 1)


class Counted(NamedTuple):
    """The strings that each line fits, those that get as far as it, and those of both kinds."""

    fitting: Tally
    reaching: Tally
    decided: Tally


@dataclass(frozen=True)
class ModelLines:
    """The lines of a model's view, as tests of strings."""

    hypothesis: Hypothesis
    tests: list[tuple[list[int], list[bool], int | None]]
    """For each line: the indices of its motifs, whether it needs each, and the length it needs."""
    labels: list[int | None]
    """The class that each speaks for. None for a line that tests nothing."""

    @classmethod
    def of(cls, hypothesis: Hypothesis, is_swapped: bool = False) -> "ModelLines":
        """With `is_swapped`, the model has the two classes in the other order than the sample."""
        index = {motif: row for row, motif in enumerate(hypothesis.motifs)}
        tests, labels = [], list[int | None]()
        for line in model_view(hypothesis).lines:
            motifs = [index[clause.motif] for clause in line.clauses]
            tests.append((motifs, [clause.has for clause in line.clauses], line.length))
            if line.label is None or not line.clauses:
                labels.append(None)
            else:
                labels.append(1 - line.label if is_swapped else line.label)
        return cls(hypothesis, tests, labels)

    def fits(self, strings: EncodedStrings, lines: Sequence[int] | None = None) -> Flags:
        """A row for each of these lines, by default all."""
        tests = self.tests if lines is None else [self.tests[line] for line in lines]
        used = sorted({motif for motifs, _, _ in tests for motif in motifs})
        every = self.hypothesis.motifs
        held = dict(zip(used, match_all([every[motif] for motif in used], strings), strict=True))
        fits = np.ones((len(tests), len(strings)), np.bool_)
        for flags, (motifs, needed, length) in zip(fits, tests, strict=True):
            for motif, has in zip(motifs, needed, strict=True):
                flags &= held[motif] == has
            if length is not None:
                flags &= strings.lengths == length
        return fits

    def decides(self, line: int, strings: EncodedStrings) -> NDArray[np.bool_]:
        """For each string, whether the line fits it, and no earlier rule does."""
        first = 0 if isinstance(self.hypothesis, RuleList) else line
        fits = self.fits(strings, range(first, line + 1))
        return fits[-1] & ~fits[:-1].any(axis=0)

    def reaches(self, fits: Flags) -> Flags:
        """A string gets as far as the first rule that fits it. Other lines see every string."""
        if not isinstance(self.hypothesis, RuleList):
            return np.ones_like(fits)
        return np.arange(len(fits))[:, None] <= fits.argmax(axis=0)

    def broader(self, fits: Flags) -> dict[int, list[int]]:
        """For each pattern of a scorecard that only narrows others, those others.

        Beside a pattern `x`, a scorecard may hold `xg`, which separates the classes even if its
        `g` is chance. Both speak for one class, and the broader one has no other symbols.
        """
        if not isinstance(self.hypothesis, Scorecard):
            return {}
        motifs = self.hypothesis.motifs
        held = fits[: len(motifs)].astype(np.float32)
        symbols = [motif.symbols for motif in motifs]
        sizes, found = held.sum(axis=1), {}
        for line, shared in enumerate(held @ held.T):
            containing = np.flatnonzero((shared == sizes[line]) & (sizes > sizes[line]))
            others = [
                other
                for other in containing.tolist()
                if self.labels[other] == self.labels[line] and symbols[other] <= symbols[line]
            ]
            if others:
                found[line] = others
        return found

    def count(self, strings: EncodedStrings, truth: NDArray[Any], classes: int) -> Counted:
        tallies = np.zeros((3, len(self.tests), classes), np.int64)
        for rows in np.array_split(np.arange(len(truth)), 1 + len(truth) // _STRINGS_AT_ONCE):
            fits = self.fits(strings.take(rows))
            reaches = self.reaches(fits)
            for tally, flags in zip(tallies, (fits, reaches, fits & reaches), strict=True):
                for code in np.unique(truth[rows]):
                    tally[:, code] += flags[:, truth[rows] == code].sum(axis=1)
        return Counted(*tallies)


def sampled(strings: EncodedStrings) -> EncodedStrings:
    """Enough of the strings to tell which lines fit nearly the same ones."""
    order = np.random.default_rng(0).permutation(len(strings))
    return strings.take(np.sort(order[:_STRINGS_AT_ONCE]))


def correlations(ours: Flags, theirs: Flags) -> NDArray[np.float32]:
    """Of each of our lines (a row) with each of theirs; 0 for a line that fits all or none."""

    def standardised(flags: Flags) -> NDArray[np.float32]:
        centred = flags - flags.mean(axis=1, keepdims=True, dtype=np.float32)
        return centred / np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), 1e-6)

    return standardised(ours) @ standardised(theirs).T
