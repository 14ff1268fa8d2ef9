"""What the page of `learn --report` says of each rule or pattern, and which of them lead it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.cells import csv_text
from shufflelab.common.words import sentences
from shufflelab.data.reading import LabelledStrings
from shufflelab.language.motif import match_all
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard
from shufflelab.language.strings import encode
from shufflelab.models.findings import TWIN_CORRELATION, Evidence, evidence
from shufflelab.models.line_counts import Flags, ModelLines, Split, correlations, sampled
from shufflelab.models.model import Model
from shufflelab.models.report_examples import Marked, marked
from shufflelab.models.scores import Scores
from shufflelab.reporting.pages.downloads import download
from shufflelab.reporting.pages.model_view import Clause, Line, ModelView, percent
from shufflelab.reporting.pages.tables import PageTable

STABLE, CONFIRMED, NOT_CONFIRMED, CORRECTS = (
    "stable",
    "confirmed",
    "not confirmed",
    "only corrects others",
)
_LEADERS = 10
_LONGEST_LIST = 30
_STABLE_SHARE = 0.8
_CLASSES_A_LINE = 4
_CLASSES_DESCRIBED = 12
_MARKS_A_CLASS = 2
# As a share of the strength of the class's best mark.
_WEAKEST_MARK = 0.5
_CANDIDATE_EXAMPLES = 500
_NARROWS = "A pattern narrows another if it fits only some of that one's strings."


class Share(NamedTuple):
    name: str
    part: int
    whole: int


class Finding(NamedTuple):
    """One line of the model, with its own counts in training and its held-out evidence."""

    number: int
    line: Line
    label: str
    shares: list[Share]
    training: Split
    decided: Split | None
    """For a rule: of the training strings that get as far as it."""
    evidence: Evidence | None
    verdict: str
    """Empty where the model was not shown to beat chance, or the line tests nothing."""
    narrows: int | None
    """The number of the strongest of the broader patterns, to which this one must add."""
    example: Marked

    @property
    def is_trusted(self) -> bool:
        return self.verdict in (STABLE, CONFIRMED)


class Mark(NamedTuple):
    """A pattern that tells one class from the rest, with its counts in training."""

    clause: Clause
    split: Split


@dataclass(frozen=True)
class Findings:
    """The findings of a model's lines. Only a model that `is_found` to beat chance has verdicts."""

    model: Model
    view: ModelView
    scores: Scores
    is_found: bool

    @property
    def _train(self) -> LabelledStrings:
        return self.scores.trial.train

    @cached_property
    def _lines(self) -> ModelLines:
        # A learner of one pattern may have swapped the two classes.
        is_swapped = self.model.classes.names != self._train.classes.names
        return ModelLines.of(self.model.hypothesis, is_swapped)

    @cached_property
    def _fits(self) -> Flags:
        return self._lines.fits(sampled(encode(self._train.strings)))

    @cached_property
    def _sizes(self) -> NDArray[np.int64]:
        return np.bincount(self._train.codes, minlength=len(self._train.classes.names))

    @cached_property
    def every(self) -> list[Finding]:
        """In the model's order. A scorecard's base, which comes last, speaks for no class."""
        names, sizes = self._train.classes.names, self._sizes
        strings, truth = encode(self._train.strings), np.array(self._train.codes)
        counts = self._lines.count(strings, truth, len(names))
        held_out = evidence(self._lines, self.scores) if self.is_found else None
        broader = self._lines.broader(self._fits)
        is_list, findings = isinstance(self.model.hypothesis, RuleList), []
        for index, line in enumerate(self.view.lines):
            if line.label is None or not (line.clauses or is_list):
                continue
            label = names.index(self.model.classes.names[line.label])
            training = Split.of(counts.fitting[index], sizes, label)
            decided = Split.of(counts.decided[index], counts.reaching[index], label)
            own = held_out[index] if held_out and line.clauses else None
            strengths = {
                other + 1: Split.of(counts.fitting[other], sizes, label).strength
                for other in broader.get(index, [])
            }
            finding = Finding(
                number=index + 1,
                line=line,
                label=names[label],
                shares=_shares(counts.fitting[index], sizes, label, names) if line.clauses else [],
                training=training,
                decided=decided if is_list else None,
                evidence=own,
                verdict=self._verdict(own, training) if own else "",
                narrows=max(strengths, key=strengths.__getitem__, default=None),
                example=[],
            )
            findings.append(finding)
        return findings

    def _verdict(self, held_out: Evidence, training: Split) -> str:
        if isinstance(self.model.hypothesis, Scorecard) and not training.favours_label:
            return CORRECTS
        if not held_out.is_confirmed:
            return NOT_CONFIRMED
        folds = len(self.scores.fits)
        return STABLE if folds > 1 and held_out.folds >= _STABLE_SHARE * folds else CONFIRMED

    @cached_property
    def trusted(self) -> list[Finding]:
        """The stable lines and then the confirmed ones, each with the best supported first."""

        def support(finding: Finding) -> tuple[bool, float]:
            strength = finding.evidence.held_out.strength if finding.evidence else 0
            return finding.verdict == STABLE, strength

        return sorted((f for f in self.every if f.is_trusted), key=support, reverse=True)

    @cached_property
    def leaders(self) -> list[Finding]:
        """The best supported. Of lines that fit nearly the same strings, the model's first."""
        indices = sorted(finding.number - 1 for finding in self.trusted)
        fits = self._fits[indices]
        are_alike = abs(correlations(fits, fits)) >= TWIN_CORRELATION
        kept: list[int] = []
        for place in range(len(indices)):
            if not are_alike[place, kept].any():
                kept.append(place)
        numbers = {indices[place] + 1 for place in kept}
        best = [finding for finding in self.trusted if finding.number in numbers]
        return list(map(self._with_example, best[:_LEADERS]))

    @property
    def is_long(self) -> bool:
        """Whether the whole model is shown as a table, and not as a list."""
        return len(self.every) > _LONGEST_LIST

    @cached_property
    def listed(self) -> dict[int, Finding]:
        """By the line's index, for a model that is not long."""
        return {finding.number - 1: self._with_example(finding) for finding in self.every}

    def _with_example(self, finding: Finding) -> Finding:
        """A string of the line's class that it fits, and that no earlier rule takes."""
        train = self._train
        of_class = np.flatnonzero(np.array(train.codes) == train.classes.names.index(finding.label))
        index = finding.number - 1
        for start in range(0, len(of_class), _CANDIDATE_EXAMPLES):
            strings = [train.strings[row] for row in of_class[start : start + _CANDIDATE_EXAMPLES]]
            decided = np.flatnonzero(self._lines.decides(index, encode(strings)))
            if len(decided):
                # Not always the first, or a string that has many patterns would stand under all.
                string = strings[decided[index % len(decided)]]
                found = (clause.motif.embedding(string) or () for clause in finding.line.clauses)
                return finding._replace(example=marked(string, set().union(*found)))
        return finding

    @cached_property
    def marks(self) -> dict[str, list[Mark]]:
        """For each of the largest classes, the patterns of trusted lines that tell it best.

        A list of rules never says what the strings of its last class look like.
        """
        clauses = {c.motif: c for finding in self.trusted for c in finding.line.clauses}
        if len(self.trusted) < 2 or (len(self._sizes) == 2 and self.every[0].decided is None):
            return {}
        truth, strings = np.array(self._train.codes), encode(self._train.strings)
        holders = [
            np.bincount(truth[match_all([motif], strings)[0]], minlength=len(self._sizes))
            for motif in clauses
        ]
        marks = {}
        for code in np.argsort(-self._sizes, kind="stable")[:_CLASSES_DESCRIBED].tolist():
            candidates = [
                Mark(clause._replace(has=has), Split.of(fitting, self._sizes, code))
                for clause, held in zip(clauses.values(), holders, strict=True)
                for has, fitting in ((True, held), (False, self._sizes - held))
            ]
            best = sorted(candidates, key=lambda mark: -mark.split.strength)[:_MARKS_A_CLASS]
            least = _WEAKEST_MARK * best[0].split.strength
            marks[self._train.classes.names[code]] = [m for m in best if m.split.strength > least]
        return marks

    @property
    def table(self) -> PageTable:
        """Every rule or pattern, for sorting and searching."""
        ranks = {finding.number: rank for rank, finding in enumerate(self.trusted, 1)}
        cells = [dict(self._cells(finding, ranks)) for finding in self.every]
        header = list(cells[0])
        rows = [[row.get(heading, "") for heading in header] for row in cells]
        caption = sentences(
            "The counts are each line's own, in the training strings.",
            "The rank is by held-out support." if "rank" in header else "",
            "Folds are those in which it is found again." if "folds" in header else "",
            _NARROWS if "narrows no." in header else "",
        )
        file = download("CSV", "patterns.csv", csv_text([header, *rows]).encode(errors="replace"))
        table = PageTable("patterns", "Every line of the model", caption, header, rows, [file])
        menus = [header.index(name) for name in ("speaks for", "verdict") if name in header]
        choices = {column: sorted({row[column] for row in rows} - {""}) for column in menus}
        return replace(table, choices=choices)

    def _cells(self, finding: Finding, ranks: dict[int, int]) -> Iterator[tuple[str, str]]:
        line, own = finding.line, finding.training
        yield "no.", str(finding.number)
        yield "if it", line.condition
        yield "speaks for", finding.label
        if isinstance(self.model.hypothesis, Scorecard):
            weights = self.model.hypothesis.terms[finding.number - 1].weights
            # Of two classes it is one number, which can be sorted.
            yield "points", f"{np.ptp(weights):.2f}" if len(weights) == 2 else line.outcome
        if finding.evidence:
            yield "verdict", finding.verdict
            if isinstance(self.model.hypothesis, Scorecard):
                yield "narrows no.", str(finding.narrows or "")
            yield "rank", str(ranks.get(finding.number, ""))
            if self.scores.trial.folds:
                yield "folds", str(finding.evidence.folds)
        if line.clauses:
            yield "strings", f"{own.fitting:,}"
            for heading, part, whole in (
                ("share of that class", own.fitting_with_label, own.with_label),
                ("share of the rest", own.fitting - own.fitting_with_label, own.without_label),
            ):
                yield heading, f"{percent(part / whole)} ({part:,} of {whole:,})"
        if finding.decided:
            yield "decides", f"{finding.decided.fitting:,}"
            yield "of them rightly", f"{finding.decided.fitting_with_label:,}"
        tests = (f"{'' if clause.has else 'lacks '}{clause.motif}" for clause in line.clauses)
        yield "notation", " and ".join(tests)


def _shares(
    parts: NDArray[np.int64], wholes: NDArray[np.int64], label: int, names: Sequence[str]
) -> list[Share]:
    """The line's own class and those where it is commonest. Of many classes, the rest are one."""
    order = sorted(
        np.flatnonzero(wholes).tolist(), key=lambda c: (c != label, -parts[c] / wholes[c])
    )
    count = len(order) if len(order) <= _CLASSES_A_LINE + 1 else _CLASSES_A_LINE
    shares = [Share(names[code], int(parts[code]), int(wholes[code])) for code in order[:count]]
    if rest := order[count:]:
        others = f"the other {len(rest):,} classes"
        shares.append(Share(others, int(parts[rest].sum()), int(wholes[rest].sum())))
    return shares
