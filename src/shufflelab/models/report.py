"""The page that `learn --report` writes: what the model found, and how far to trust it."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from shufflelab.analysis.estimates import Estimate
from shufflelab.analysis.predictions import Predictions
from shufflelab.common.files import write_text
from shufflelab.common.messages import warn
from shufflelab.data.inputs.records import Symbols
from shufflelab.data.reading import LabelledStrings
from shufflelab.evaluation.fitting import probabilities_of
from shufflelab.language.motif import match_all
from shufflelab.language.reasons import Match, matches
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard
from shufflelab.models.excerpts import excerpt
from shufflelab.models.findings import (
    TWIN_CORRELATION,
    Evidence,
    beats_chance,
    evidence,
    whole_hypothesis,
)
from shufflelab.models.model import Model
from shufflelab.models.model_file import REPORT_MARK
from shufflelab.models.scores import MAJORITY, NGRAMS, Scores, description, title
from shufflelab.reporting.pages.model_view import Line, ModelView, model_view, visible
from shufflelab.reporting.pages.study import TEMPLATES

_CLASSES_A_LINE = 4
_CLASSES_IN_MATRIX = 24
_LINES_WITH_EXAMPLE = 40
_STRINGS_SHOWN = 12
_PATTERNS_MARKED = 3
_LONGEST_TOKEN = 60
_STABLE_SHARE = 0.8

Marked = list[tuple[str, bool]]
"""The pieces of a string, each with whether it is marked."""


class Share(NamedTuple):
    name: str
    part: int
    whole: int


class Support(NamedTuple):
    """What the page says under one line of the model."""

    folds: int
    is_stable: bool
    shares: list[Share]
    decided: Share | None
    folds_deciding: int
    example: Marked


class Example(NamedTuple):
    place: str
    label: str
    predicted: str
    probability: float | None
    reason: str
    text: Marked


def write_report(path: Path, scores: Scores, model: Model | None, origin: dict[str, Any]) -> None:
    trial, names = scores.trial, scores.trial.train.classes.names
    view = model_view(model.hypothesis, model.classes.names) if model else None
    has_patterns = model is None or model.hypothesis.size > 0
    right, wrong = _examples(scores, model)
    paths = [trial.train.folder] if trial.train.folder else [f.path for f in trial.train.files]
    page = TEMPLATES.get_template("learn.html").render(
        mark=REPORT_MARK,
        name=", ".join(path.resolve().name for path in paths),
        trial=trial,
        learner=scores.learner,
        has_patterns=has_patterns,
        is_found=has_patterns and beats_chance(scores),
        descriptions=[description(each) for each in (trial.train, trial.test) if each],
        warnings=trial.warnings,
        method=title(trial),
        scores={name: _score_row(scores, row) for name, row in scores.predictions.items()},
        baselines=(NGRAMS, MAJORITY),
        notes=list(scores.notes()),
        view=view,
        is_scorecard=bool(model and isinstance(model.hypothesis, Scorecard)),
        is_list=bool(model and isinstance(model.hypothesis, RuleList)),
        supports=list(_supports(view, model, scores)) if model and view else [],
        twin_correlation=TWIN_CORRELATION,
        classes=_class_rows(trial.train, scores.own),
        confusion=_confusion(scores.own, names),
        right=right,
        wrong=wrong,
        origin=origin,
    )
    write_text(path, page)


def _score_row(scores: Scores, row: Predictions) -> dict[str, Any]:
    """Each score with its interval, and by how much the learner's accuracy is higher."""
    trial = scores.trial

    def ends(error: Estimate, is_varying: bool = True) -> list[float]:
        has_interval = trial.is_held_out and error.test and is_varying
        return np.clip(1 - np.array(error.interval())[::-1], 0, 1).tolist() if has_interval else []

    lead = trial.error(row, scores.own) if trial.is_held_out and row is not scores.own else None
    is_varying = bool(np.ptp(row.predicted))
    return {
        "accuracy": (1 - row.error, ends(trial.error(row))),
        "balanced": (row.balanced_accuracy, ends(trial.balanced_error(row), is_varying)),
        "lead": (lead.value, lead.interval()) if lead and lead.test else None,
    }


def _supports(view: ModelView, model: Model, scores: Scores) -> Iterator[Support]:
    if not model.hypothesis.motifs:
        return
    trial, names = scores.trial, scores.trial.train.classes.names
    fits, decides = evidence(model.hypothesis, scores)
    for index, line in enumerate(view.lines):
        # A learner of one pattern may have swapped the two classes.
        label = None if line.label is None else names.index(model.classes.names[line.label])
        decided = None
        if decides and label is not None and (counts := decides.fitting[index]).any():
            decided = Share(names[label], int(counts[label]), int(counts.sum()))
        folds, has_example = int(fits.folds[index]), index < _LINES_WITH_EXAMPLE
        yield Support(
            folds,
            folds >= _STABLE_SHARE * len(scores.fits),
            _shares(fits, index, label, names) if line.clauses else [],
            decided,
            int(decides.folds[index]) if decides else 0,
            _example_of(line, label, trial.scored) if has_example and line.clauses else [],
        )


def _shares(found: Evidence, index: int, label: int | None, names: Sequence[str]) -> list[Share]:
    """The line's own class and those where it is commonest. Of many classes, the rest are one."""
    parts, wholes = found.fitting[index], found.held_out[index]
    order = sorted(
        np.flatnonzero(wholes).tolist(), key=lambda c: (c != label, -parts[c] / wholes[c])
    )
    count = len(order) if len(order) <= _CLASSES_A_LINE + 1 else _CLASSES_A_LINE
    shares = [Share(names[code], int(parts[code]), int(wholes[code])) for code in order[:count]]
    if rest := order[count:]:
        others = f"the other {len(rest):,} classes"
        shares.append(Share(others, int(parts[rest].sum()), int(wholes[rest].sum())))
    return shares


def _example_of(line: Line, label: int | None, sample: LabelledStrings) -> Marked:
    """An early string of the line's class that it fits."""
    rows = np.flatnonzero(np.array(sample.codes) == label)[:500]
    strings = [sample.strings[row] for row in rows]
    held = match_all([clause.motif for clause in line.clauses], strings)
    fitting = np.flatnonzero(np.equal(held.T, [clause.has for clause in line.clauses]).all(axis=1))
    if not len(fitting):
        return []
    string = strings[fitting[0]]
    return _marked(string, {i for motif, _ in line.clauses for i in motif.embedding(string) or ()})


def _marked(string: Symbols, indices: set[int]) -> Marked:
    def shown(symbol: str | None, is_marked: bool) -> str:
        if symbol is None or (symbol == " " and not is_marked):
            return symbol or "…"
        return visible(symbol if len(symbol) <= _LONGEST_TOKEN else f"{symbol[:_LONGEST_TOKEN]}…")

    pieces = [(shown(*piece), piece[1]) for piece in excerpt(string, sorted(indices), scale=3)]
    if isinstance(string, str):
        runs = groupby(pieces, key=lambda piece: piece[1])
        pieces = [("".join(text for text, _ in run), is_marked) for is_marked, run in runs]
    else:
        joint = " › " if any(" " in token for token in string) else " ", False
        pieces = [part for piece in pieces for part in (joint, piece)][1:]
    return pieces or [("(the empty string)", False)]


def _examples(scores: Scores, model: Model | None) -> tuple[list[Example], list[Example]]:
    """Each class's surest right answer, and the mistakes that gave the true class least."""
    sample, own = scores.trial.scored, scores.own
    rows = np.concatenate([fit.rows for fit in scores.fits])
    fold_of = np.repeat(range(len(scores.fits)), [len(fit.rows) for fit in scores.fits])
    chances, places, names = _probabilities(scores), sample.places, sample.classes.names
    for_truth = np.zeros(len(rows)) if chances is None else chances[range(len(rows)), own.truth]

    order = np.argsort(for_truth, kind="stable")
    surest = {own.truth[index]: index for index in order[~own.mistakes[order]]}
    sizes = Counter(sample.codes)
    right = [surest[code] for code in sorted(surest, key=lambda c: -sizes[c])][:_STRINGS_SHOWN]
    # Copies of a string would fill the list with one mistake.
    wrong: dict[Any, int] = {}
    for index in order[own.mistakes[order]]:
        wrong.setdefault(tuple(sample.strings[rows[index]]), index)
        if len(wrong) == _STRINGS_SHOWN:
            break
    grounds: dict[int, tuple[str, tuple[Match, ...]]] = {}
    for fold, fit in enumerate(scores.fits if model else ()):
        if shown := [index for index in (*right, *wrong.values()) if fold_of[index] == fold]:
            strings = [sample.strings[rows[index]] for index in shown]
            grounds |= zip(shown, matches(whole_hypothesis(fit.model), strings), strict=True)

    def example(index: int) -> Example:
        string, given = sample.strings[rows[index]], own.predicted[index]
        reason, found = grounds.get(index, ("", ()))
        marks = {i for match in found[:_PATTERNS_MARKED] for i in match.positions}
        chance = None if chances is None else float(chances[index, given])
        label, text = names[own.truth[index]], _marked(string, marks)
        return Example(places[rows[index]], label, names[given], chance, reason, text)

    return list(map(example, right)), list(map(example, wrong.values()))


def _probabilities(scores: Scores) -> np.ndarray | None:
    """None unless the model of every fold gives some."""
    strings, parts = scores.trial.scored.strings, []
    for fit in scores.fits:
        with warnings.catch_warnings(record=True, action="always") as caught:
            chances = probabilities_of(
                fit.model, [strings[r] for r in fit.rows], scores.own.classes
            )
        if chances is None:
            for warning in caught:
                warn(str(warning.message))
            return None
        parts.append(chances)
    return np.concatenate(parts)


def _class_rows(train: LabelledStrings, own: Predictions) -> list[tuple[Any, ...]]:
    """From the largest class down: its name, its training strings, its precision and recall."""
    return [
        (train.classes.names[code], size, own.precision(code), own.recall(code))
        for code, size in Counter(train.codes).most_common()
    ]


def _confusion(own: Predictions, names: Sequence[str]) -> dict[str, list[int]]:
    """A row for each true class, with a column for each row. The smallest of many are joined."""
    order = np.argsort(-np.bincount(own.truth, minlength=len(names)), kind="stable")
    shown = [names[code] for code in order]
    if len(shown) > _CLASSES_IN_MATRIX:
        kept = _CLASSES_IN_MATRIX - 1
        shown[kept:] = [f"{len(shown) - kept:,} smaller classes"]
    place = np.minimum(np.argsort(order), len(shown) - 1)
    cells = Predictions(place[own.truth], place[own.predicted], len(shown)).confusion
    return dict(zip(shown, cells.tolist(), strict=True))
