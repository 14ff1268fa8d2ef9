"""The page that `learn --report` writes: what the model found, and how far to trust it."""

from collections import Counter
from collections.abc import Sequence
from math import isnan
from pathlib import Path
from typing import Any

import numpy as np

from shufflelab.analysis.estimates import Estimate
from shufflelab.analysis.predictions import Predictions
from shufflelab.common.files import write_text
from shufflelab.data.reading import LabelledStrings
from shufflelab.language.automaton import Automaton
from shufflelab.language.rule_list import RuleList
from shufflelab.language.scorecard import Scorecard
from shufflelab.models.evaluation import Evaluation
from shufflelab.models.findings import TWIN_CORRELATION
from shufflelab.models.model import Model
from shufflelab.models.replacing import REPORT_MARK, with_checksum
from shufflelab.models.report_examples import examples
from shufflelab.models.report_lines import Findings
from shufflelab.models.scores import MAJORITY, NGRAMS, Scores, description, title
from shufflelab.reporting.pages.model_view import model_view, percent
from shufflelab.reporting.pages.study import TEMPLATES

_CLASSES_IN_MATRIX = 24


def write_report(path: Path, scores: Scores, model: Model | None, origin: dict[str, Any]) -> None:
    trial, names = scores.trial, scores.trial.train.classes.names
    samples = [sample for sample in (trial.train, trial.test) if sample]
    lengths = {len(string) for sample in samples for string in sample.strings}
    length = lengths.pop() if len(lengths) == 1 else None
    hypothesis = model.hypothesis if model else None
    view = model_view(model.hypothesis, model.classes.names, length) if model else None
    has_patterns = hypothesis is None or hypothesis.size > 0
    is_found = has_patterns and scores.beats_chance
    findings = None
    if model and view and model.hypothesis.motifs:
        findings = Findings(model, view, scores, is_found)
    right, wrong = examples(scores, model is not None, length)
    paths = [trial.train.folder] if trial.train.folder else [f.path for f in trial.train.files]
    page = TEMPLATES.get_template("learn.html").render(
        mark=REPORT_MARK,
        percent=percent,
        name=", ".join(path.resolve().name for path in paths),
        trial=trial,
        learner=scores.learner,
        has_patterns=has_patterns,
        is_found=is_found,
        why_untested=trial.why_chance_is_untested(scores.own),
        descriptions=[_without_folders(description(sample), trial) for sample in samples],
        warnings=[_without_folders(warning, trial) for warning in trial.warnings],
        method=_without_folders(title(trial), trial),
        scores={name: _score_row(scores, row) for name, row in scores.predictions.items()},
        leaves_out_seen=trial.leaves_out_seen(scores.own),
        baselines=(NGRAMS, MAJORITY),
        notes=[_without_folders(note, trial) for note in scores.notes()],
        view=view,
        length=length,
        is_scorecard=isinstance(hypothesis, Scorecard),
        is_list=isinstance(hypothesis, RuleList),
        is_automaton=isinstance(hypothesis, Automaton),
        findings=findings,
        twin_correlation=TWIN_CORRELATION,
        classes=_class_rows(trial.train, scores.own),
        confusion=_confusion(scores.own, names),
        right=right,
        wrong=wrong,
        origin=origin,
    )
    write_text(path, with_checksum(page))


def _without_folders(message: str, trial: Evaluation) -> str:
    """A message names the input files as they were typed, but a page is made to be sent on."""
    samples = [sample for sample in (trial.train, trial.test) if sample]
    paths = [file.path for sample in samples for file in sample.files]
    paths += [sample.folder for sample in samples if sample.folder]
    for path in sorted(paths, key=lambda path: -len(str(path))):
        if len(path.parts) > 1:
            message = message.replace(str(path), path.name)
    return message


def _score_row(scores: Scores, row: Predictions) -> dict[str, Any]:
    """Each score with its interval, and by how much the learner's accuracy is higher."""
    trial = scores.trial

    def interval(estimate: Estimate) -> tuple[float, ...]:
        ends = estimate.shown_interval() if trial.is_held_out else ()
        return () if any(map(isnan, ends)) else ends

    def of_accuracy(error: Estimate) -> list[float]:
        return [1 - end for end in reversed(interval(error))]

    lead = trial.error(row, scores.own) if trial.is_held_out and row is not scores.own else None
    is_varying = bool(np.ptp(row.predicted))
    balanced_ends = of_accuracy(trial.balanced_error(row)) if is_varying else []
    return {
        "accuracy": (1 - row.error, of_accuracy(trial.error(row))),
        "balanced": (row.balanced_accuracy, balanced_ends),
        "unseen": None if row.unseen_error is None else 1 - row.unseen_error,
        "lead": (lead.value, interval(lead)) if lead and not isnan(lead.value) else None,
    }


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
