"""A model's answers for some strings, and the form in which a result folder keeps them."""

import base64
import io
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

from shufflelab.analysis.columns import CONFUSION_COUNTS
from shufflelab.common.records import Row

if TYPE_CHECKING:
    import pandas as pd

FILE = "predictions.npz"
CELL = "predictions"
"""The key of a run's row that carries its packed predictions to the rule `collect`."""

Array = NDArray[Any]

_RESAMPLED = "resampled_"


@dataclass(frozen=True)
class Predictions:
    """Every array has an entry for each string. Classes are numbered from 0.

    Attributes
    ----------
    truth, predicted : ndarray of int
        The true class, and the model's.
    classes : int
        How many there are.
    decisions, probabilities : ndarray or None
        What the model's `decision_function` and `predict_proba` gave, if it has them.
    rows : ndarray of int or None
        The string's place among those of the user's file, from 0.
    groups : ndarray of int or None
        Equal for strings that are not independent: copies, and members of one group.
    seen : ndarray of bool or None
        Whether the string, or one of its group, is in the training set too.
    resampled : dict of ndarray
        For some columns of the run, their value on each resample of a fixed test set.
    """

    truth: Array
    predicted: Array
    classes: int = 2
    decisions: Array | None = None
    probabilities: Array | None = None
    rows: Array | None = None
    groups: Array | None = None
    seen: Array | None = None
    resampled: dict[str, Array] = field(default_factory=dict)

    @classmethod
    def of_counts(cls, row: Row) -> Self:
        """The labels that a run's confusion counts give back, up to their order."""
        if isinstance(text := row.get("confusion"), str):
            counts = np.ravel(json.loads(text))
        else:
            counts = np.array([row[name] for name in CONFUSION_COUNTS])
        size = round(len(counts) ** 0.5)
        truth, predicted = np.divmod(np.repeat(np.arange(len(counts)), counts), size)
        return cls(truth, predicted, size)

    @property
    def mistakes(self) -> NDArray[np.bool_]:
        return self.predicted != self.truth

    @property
    def error(self) -> float:
        return float(self.mistakes.mean())

    @property
    def unseen(self) -> Self:
        """Those of the strings that training did not hold."""
        return self if self.seen is None else self.take(~self.seen)

    @property
    def unseen_error(self) -> float | None:
        """The error on the strings that training did not hold."""
        return _share(self.mistakes if self.seen is None else self.mistakes[~self.seen])

    @property
    def balanced_accuracy(self) -> float:
        """The mean recall of the classes that occur."""
        sizes, right = np.bincount(self.truth), np.bincount(self.truth, ~self.mistakes)
        return float(np.mean(right[sizes > 0] / sizes[sizes > 0]))

    def precision(self, code: int = 1) -> float | None:
        return _share(self.truth[self.predicted == code] == code)

    def recall(self, code: int = 1) -> float | None:
        return _share(self.predicted[self.truth == code] == code)

    @property
    def confusion(self) -> NDArray[np.int64]:
        """How many strings of each true class (row) got each label (column)."""
        cells = self.truth.astype(np.int64) * self.classes + self.predicted
        return np.bincount(cells, minlength=self.classes**2).reshape(self.classes, -1)

    def columns(self, prefix: str = "") -> Row:
        """The confusion counts, and whether every string got the same label."""
        row: Row
        if self.classes == 2:
            row = dict(zip(CONFUSION_COUNTS, self.confusion.ravel().tolist(), strict=True))
        else:
            row = {"confusion": json.dumps(self.confusion.tolist(), separators=(",", ":"))}
        row["predicts_one_class"] = int(self.predicted.min() == self.predicted.max())
        return {prefix + name: cell for name, cell in row.items()}

    def take(self, chosen: Array) -> Self:
        """Those of the strings at these indices."""
        parts: dict[str, Any] = {
            k: v[chosen] for k, v in vars(self).items() if isinstance(v, np.ndarray)
        }
        return replace(self, **parts)

    def as_frame(self, names: Sequence[str] = ()) -> "pd.DataFrame":
        """A row for each string, in the order of the file. Classes get these names, if any."""
        import pandas as pd

        labels: list[Any] = [*names] or [*range(self.classes)]
        # Whole numbers are numbers, as pandas would read them from the user's file.
        if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names):
            labels = list(map(int, labels))
        truth, predicted = np.take(labels, self.truth), np.take(labels, self.predicted)
        columns = {"row": self.rows, "label": truth, "predicted": predicted}
        for name, scores in (("score", self.decisions), ("probability", self.probabilities)):
            if scores is not None and scores.ndim == 1:
                columns[name] = scores
            elif scores is not None:
                # A machine of one class against one other has a column for each pair.
                heads = labels if scores.shape[1] == len(labels) else range(scores.shape[1])
                columns |= {f"{name}_{c}": each for c, each in zip(heads, scores.T, strict=True)}
        return pd.DataFrame(columns).sort_values("row", ignore_index=True)

    def as_arrays(self) -> dict[str, Array]:
        """Each part that is present, with whole numbers in the fewest bytes that hold them."""
        parts = dict(vars(self))
        parts |= {_RESAMPLED + name: values for name, values in parts.pop("resampled").items()}
        arrays = {name: np.asarray(part) for name, part in parts.items() if part is not None}
        return {
            name: array.astype(np.min_scalar_type(array.max()))
            if array.dtype.kind == "i"
            else array
            for name, array in arrays.items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        parts: dict[str, Any] = {"resampled": {}}
        for name, array in arrays.items():
            if name.startswith(_RESAMPLED):
                parts["resampled"][name.removeprefix(_RESAMPLED)] = array
            else:
                parts[name] = array.astype(np.int64) if array.dtype.kind == "u" else array
        return cls(classes=int(parts.pop("classes")), **parts)

    def packed(self) -> str:
        """As text, which a stored run can hold."""
        content = io.BytesIO()
        np.savez(content, **self.as_arrays())  # type: ignore[arg-type]
        return base64.b64encode(content.getvalue()).decode()

    @classmethod
    def unpacked(cls, text: str) -> Self:
        return cls.from_arrays(np.load(io.BytesIO(base64.b64decode(text))))


def joined(packed: Mapping[str, str]) -> bytes:
    """The content of `predictions.npz`, whose arrays are called RUN_ID/PART, from each run's."""
    content = io.BytesIO()
    with ZipFile(content, "w") as whole:
        for run_id, text in packed.items():
            with ZipFile(io.BytesIO(base64.b64decode(text))) as own:
                for name in own.namelist():
                    # A member without a date keeps equal results equal as files.
                    whole.writestr(ZipInfo(f"{run_id}/{name}"), own.read(name), ZIP_DEFLATED, 1)
    return content.getvalue()


def without_scores(content: bytes) -> bytes:
    """A `predictions.npz` less its decision values and probabilities, which no table needs."""
    smaller = io.BytesIO()
    with ZipFile(io.BytesIO(content)) as whole, ZipFile(smaller, "w") as kept:
        for name in whole.namelist():
            if not name.endswith(("/decisions.npy", "/probabilities.npy")):
                kept.writestr(ZipInfo(name), whole.read(name), ZIP_DEFLATED, 9)
    return smaller.getvalue()


def _share(flags: NDArray[np.bool_]) -> float | None:
    return float(flags.mean()) if len(flags) else None
