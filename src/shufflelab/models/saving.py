"""Saving a learner that was fitted in Python."""

import warnings
from dataclasses import replace
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

from shufflelab.common.errors import InputError
from shufflelab.data.inputs.labels import Classes, listed
from shufflelab.data.inputs.layout import Layout
from shufflelab.language.hypotheses import Hypothesis
from shufflelab.language.models import PatternModel
from shufflelab.learners.labels import known_positive
from shufflelab.models.labelled_data import LabelledData
from shufflelab.models.model import Model
from shufflelab.models.model_file import model_checksums, write_model
from shufflelab.models.replacing import keep_unless_untouched, refuse_edited
from shufflelab.models.vocabulary import without_idle_tokens


def save_model(
    learner: Any,
    path: str | PathLike[str],
    data: LabelledData | None = None,
    *,
    overwrite: bool = False,
) -> None:
    """Save a fitted pattern learner as the file that `shufflelab learn --output` writes.

    Parameters
    ----------
    learner : fitted learner or Model
        Its labels are saved as text.
    path : str or Path
        The file to write.
    data : LabelledData, default=None
        What it was fitted on. With it, the file also says how to read new strings, lists the
        common symbols of training, and gives a single pattern its probabilities.
    overwrite : bool, default=False
        Replace a file that shufflelab did not write, or that has been edited since.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from shufflelab import GreedyLearner, load_model
    >>> learner = GreedyLearner().fit(["ab", "cab", "ba", "bca"], ["yes", "yes", "no", "no"])
    >>> with TemporaryDirectory() as folder:
    ...     save_model(learner, Path(folder, "model.json"))
    ...     print(load_model(Path(folder, "model.json")).predict(["acb", "ba"]))
    ['yes' 'no']
    """
    model = learner if isinstance(learner, Model) else _model_of(learner, data)
    file = Path(path).expanduser()
    refuse_edited(file, overwrite, model_checksums)
    if not overwrite and (note := keep_unless_untouched(file, model_checksums)):
        warnings.warn(note, stacklevel=2)
    write_model(
        file, model, {"shufflelab": version("shufflelab"), "learner": type(learner).__name__}
    )


def _model_of(learner: Any, data: LabelledData | None) -> Model:
    hypothesis = getattr(learner, "hypothesis_", None)
    if not isinstance(hypothesis, Hypothesis):
        kind = type(learner).__name__
        raise InputError(f"This {kind} has no pattern to save. Fit a pattern learner first.")
    names = tuple(map(str, learner.classes_))
    if len(names) < 2:
        raise InputError("The learner was fitted on one class, and a model needs two.")
    if data and set(names) != set(data.labels):
        raise InputError(
            f"The learner's labels are {listed(names)}, but those of the data are "
            f"{listed(data.classes.names)}. Fit it on data.labels."
        )
    whole = getattr(learner, "model_", None)
    if not isinstance(whole, PatternModel):
        holder = str(getattr(learner, "positive_label_", names[1]))
        classes = Classes.pair(names[1 - names.index(holder)], holder)
    elif whole.positive == 1 and (
        known_positive(names) or (data and data.classes.positive == names[1])
    ):
        # Without counts, only the list of rules has probabilities.
        hypothesis, classes = hypothesis if data else whole, Classes.pair(*names)
    else:
        hypothesis, classes = whole, Classes(names)
    if data is None:
        return Model(without_idle_tokens(hypothesis), classes, Layout())
    if classes.positive is not None and classes.positive == data.classes.positive:
        # The data also knows which labels its negative class stands for.
        classes = data.classes
    layout = replace(data.layout, in_python=False)
    return Model(hypothesis, classes, layout).with_training(data.strings, data.labels, data.groups)
