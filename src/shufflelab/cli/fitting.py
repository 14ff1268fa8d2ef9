"""The learner that `--learner` and `--set` describe."""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from numpy.typing import NDArray

from shufflelab.common.errors import InputError, suggestion
from shufflelab.data.formats.records import Symbols
from shufflelab.experiments.learners.estimators import check_estimator, make_estimator
from shufflelab.experiments.learners.registry import LEARNERS, import_path
from shufflelab.learners.base import PatternLearner, StringClassifier


class ChosenLearner:
    def __init__(self, name: str, assignments: Sequence[str], seed: int) -> None:
        self.name, self.seed = name.lower() if name.lower() in LEARNERS else name, seed
        self._path = import_path(self.name)
        self.params = dict(map(_parameter, assignments))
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
        return isinstance(make_estimator(self._path, self.params), PatternLearner)

    def fit(self, strings: Sequence[Symbols], positive: NDArray[np.bool_]) -> Any:
        model = make_estimator(self._path, self.params, self.seed)
        try:
            model.fit(list(strings), positive.astype(int))
        except (ValueError, TypeError, AttributeError) as error:
            if isinstance(model, StringClassifier):
                raise
            cause = " ".join(str(error).split())
            raise InputError(f"{self.name} cannot learn from these strings: {cause:.300}") from None
        return model


def _parameter(assignment: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not (key and equals and text):
        raise InputError(f"--set: write NAME=VALUE, as in max_patterns=3, not {assignment!r}.")
    key = key.replace("-", "_")
    # JSON first, since YAML takes 1e-3 for text.
    with suppress(ValueError):
        return key, json.loads("null" if text.lower() == "none" else text)
    with suppress(yaml.YAMLError, ValueError, TypeError):
        return key, json.loads(json.dumps(yaml.safe_load(text)))
    return key, text
