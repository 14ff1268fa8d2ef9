"""The learner that `--learner` and `--set` describe."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from shufflelab.cli.status_line import StatusLine
from shufflelab.common.errors import InputError, suggestion
from shufflelab.data.inputs.labels import Classes, listed, spell
from shufflelab.experiments.learners.estimators import check_estimator, make_estimator
from shufflelab.experiments.learners.fitting import Examples, Fit, fit_and_score
from shufflelab.experiments.learners.registry import LEARNERS, import_path
from shufflelab.learners.base import PatternLearner, StringClassifier
from shufflelab.learners.rules.base import PatternModelLearner


class ChosenLearner:
    """A learner's name, checked parameters and seed, from which each fit makes a new model."""

    def __init__(self, name: str, assignments: Sequence[str], seed: int) -> None:
        self.name, self.seed = name.lower() if name.lower() in LEARNERS else name, seed
        self._path = import_path(self.name)
        self.params = dict(map(_parameter, assignments))
        self._numbered: dict[str, Any] = {}
        if len(self.params) < len(assignments):
            raise InputError("--set: a parameter is given twice. Keep one value.")
        if self.name in LEARNERS:
            self.params = LEARNERS[self.name].params | self.params
        elif ":" in self._path:
            sys.path.append(str(Path.cwd()))
        else:
            hint = f"{suggestion(name, LEARNERS)} Your own is written module:Class."
            raise InputError(f"--learner: there is no {name!r}. {hint}")
        if "positive_label" in self.params:
            raise InputError("--set: name the positive label with --positive.")
        try:
            check_estimator(self._path, self.params)
        except InputError as error:
            raise InputError(str(error).removeprefix("learners: ")) from None

    @property
    def learns_patterns(self) -> bool:
        return isinstance(self._new_model(), PatternLearner | PatternModelLearner)

    @property
    def needs_positive_class(self) -> bool:
        model = self._new_model()
        return (
            isinstance(model, StringClassifier)
            and not model.__sklearn_tags__().classifier_tags.multi_class
        )

    def number_class_weights(self, classes: Classes) -> None:
        """The user weighs classes by their labels, but a learner sees only their numbers."""
        weights = self.params.get("class_weight")
        if not isinstance(weights, dict):
            return
        codes = {spell(name): code for code, name in enumerate(classes.names)}
        # YAML has already turned an unquoted yes or no into true or false.
        codes = {"true": codes.get("yes", -1), "false": codes.get("no", -1)} | codes
        numbered = {codes.get(spell(label), -1): weight for label, weight in weights.items()}
        if -1 in numbered:
            raise InputError(f"--set: the keys of class_weight must be {listed(classes.names)}.")
        self._numbered = {"class_weight": numbered}

    def fit(self, training: Examples, scored: Examples | None, stage: str = "") -> Fit:
        """Fit a new model and let it label `scored`, showing progress at this `stage`."""
        model, tests = self._new_model(), {"scored": scored} if scored else {}
        with StatusLine(f"Fitting {self.name}{stage}") as status:
            reports = isinstance(model, PatternModelLearner)
            options = {"progress": status.note} if reports else {}
            try:
                return fit_and_score(model, training, fit_options=options, **tests)
            except (ValueError, TypeError, AttributeError) as error:
                if isinstance(error, InputError) or self._path.startswith("shufflelab."):
                    raise
                cause = " ".join(str(error).split())
                message = f"{self.name} cannot learn from these strings: {cause:.300}"
                raise InputError(message) from None

    def _new_model(self) -> Any:
        return make_estimator(self._path, self.params | self._numbered, self.seed)


def _parameter(assignment: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not (key and equals and text):
        raise InputError(f"--set: write NAME=VALUE, as in max_patterns=3, not {assignment!r}.")
    key = key.replace("-", "_")
    # JSON first, since YAML takes 1e-3 for text.
    with suppress(ValueError, RecursionError):
        return key, json.loads("null" if text.lower() == "none" else text)
    with suppress(yaml.YAMLError, ValueError, TypeError, RecursionError):
        return key, json.loads(json.dumps(yaml.safe_load(text)))
    return key, text
