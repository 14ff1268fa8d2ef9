"""The automaton that `shufflelab draw` shows: of a pattern, a model file or an automaton's file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.data.inputs.labels import listed
from shufflelab.language.automaton import Automaton
from shufflelab.language.hypotheses import Hypothesis, parse_hypothesis
from shufflelab.language.models import PatternModel
from shufflelab.language.motif import Motif
from shufflelab.language.recognisers import TooLargeError
from shufflelab.models.model import Model
from shufflelab.models.model_file import is_model_file, load_model
from shufflelab.reporting.figures.automaton import OTHER

_AUTOMATON_SUFFIXES = (".att", ".dot", ".gv")
_MAX_PATTERNS = 20
_LONGEST_NAME = 255


@dataclass(frozen=True)
class _OneClass(PatternModel):
    """The strings to which a model gives one of its labels."""

    model: PatternModel
    label: int

    def __str__(self) -> str:
        return f"{self.model.classes[self.label]} by {self.model}"

    @property
    def motifs(self) -> tuple[Motif, ...]:
        return self.model.motifs

    def to_json(self) -> dict[str, Any]:
        return self.model.to_json()

    def _probabilities(self, held: NDArray[np.bool_]) -> NDArray[np.float64]:
        is_chosen = self.model._probabilities(held).argmax(axis=1) == self.label
        return np.eye(2)[is_chosen.astype(int)]


def automaton_to_draw(subject: str, more_symbols: str, label: str | None) -> tuple[Automaton, str]:
    """The automaton, and the label of the strings that it accepts, if they have one."""
    path, model = Path(subject), None
    suffix = path.suffix.lower()
    is_file = len(subject.encode()) < _LONGEST_NAME and path.is_file()
    if suffix == ".json" or (is_file and is_model_file(path)):
        model = load_model(path)
        hypothesis, label = _language(model, label)
    elif label is not None:
        raise InputError("--label names a class of a model file. Remove it.")
    elif suffix in _AUTOMATON_SUFFIXES:
        hypothesis = Automaton.read(path)
    else:
        hypothesis = parse_hypothesis(subject)
    if isinstance(hypothesis, Automaton):
        return hypothesis, label or ""
    alphabet = {*hypothesis.symbols, *more_symbols}
    is_plain = all(motif.is_plain for motif in hypothesis.motifs)
    if model or not (more_symbols or (is_plain and alphabet)):
        # Any other symbol breaks a tie, so the drawing needs it.
        alphabet.add(OTHER)
    remedy = "Draw one pattern at a time, or read the model with learn --report."
    if hypothesis.size > _MAX_PATTERNS:
        raise InputError(f"A model of {hypothesis.size:,} patterns is too large to draw. {remedy}")
    try:
        return Automaton.of(hypothesis, alphabet), label or ""
    except TooLargeError:
        raise InputError(
            "The automaton is too large to draw: it has thousands of states."
        ) from None


def _language(model: Model, label: str | None) -> tuple[Hypothesis, str]:
    names, hypothesis = model.classes.names, model.hypothesis
    label = names[1] if label is None and len(names) == 2 else label
    choices = names if isinstance(hypothesis, PatternModel) else names[1:]
    if label not in choices:
        raise InputError(f"An automaton accepts one class. Set --label to {listed(choices, 'or')}.")
    if isinstance(hypothesis, PatternModel):
        hypothesis = _OneClass(("rest", "chosen"), 1, hypothesis, names.index(label))
    return hypothesis, label
