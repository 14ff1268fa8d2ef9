"""How well a learner labels strings that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.data.formats.reading import LabelledStrings
from shufflelab.data.formats.records import Symbols
from shufflelab.learners.folds import held_out_masks

Flags = NDArray[np.bool_]
Fit = Callable[[Sequence[Symbols], Flags], Any]


@dataclass(frozen=True)
class Evaluation:
    """Predictions beside the truth and beside those of the majority baseline."""

    title: str
    truth: Flags
    predicted: Flags
    majority: Flags

    def table(self, learner: str) -> list[str]:
        rows = [
            (learner, *_scores(self.truth, self.predicted)),
            ("majority baseline", *_scores(self.truth, self.majority)),
        ]
        width = max(len(row[0]) for row in rows)
        return [
            f"  {name:{width}}" + "".join(f"{cell:>11}" for cell in cells)
            for name, *cells in [("", "accuracy", "precision", "recall"), *rows]
        ]


def accepted_by(model: Any, strings: Sequence[Symbols]) -> Flags:
    labels = np.ravel(model.predict(list(strings)))
    if len(labels) != len(strings) or not np.isin(labels, (0, 1)).all():
        raise InputError("The learner's predict must return one label, 0 or 1, for each string.")
    return labels == 1


def on_sample(title: str, model: Any, train: LabelledStrings, test: LabelledStrings) -> Evaluation:
    majority = np.full(len(test.strings), np.mean(train.positive) > 0.5)
    return Evaluation(title, np.array(test.positive), accepted_by(model, test.strings), majority)


def cross_validated(fit: Fit, sample: LabelledStrings, folds: int, seed: int) -> Evaluation | None:
    """Each string is labelled by a model fitted without its fold. None if a class is too small."""
    truth = np.array(sample.positive)
    order = np.random.default_rng(seed).permutation(len(truth))
    masks = held_out_masks(truth[order], folds)
    if not masks:
        return None
    predicted, majority = np.empty_like(truth), np.empty_like(truth)
    for mask in masks:
        train, test = np.sort(order[~mask]), order[mask]
        model = fit([sample.strings[row] for row in train], truth[train])
        predicted[test] = accepted_by(model, [sample.strings[row] for row in test])
        majority[test] = truth[train].mean() > 0.5
    return Evaluation(f"Cross-validated in {len(masks)} folds", truth, predicted, majority)


def _scores(truth: Flags, predicted: Flags) -> list[str]:
    shares = (truth == predicted, truth[predicted], predicted[truth])
    return [_share(flags.mean()) if len(flags) else "n/a" for flags in shares]


def _share(value: float) -> str:
    # 1.000 is kept for no error at all.
    return f"{value if value == 1 else min(value, 0.999):.3f}"
