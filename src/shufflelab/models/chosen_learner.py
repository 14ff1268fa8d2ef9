"""The learner that `--learner` and `--set` describe."""

import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from shufflelab.common.errors import InputError, suggestion
from shufflelab.data.inputs.labels import Classes, listed, spell
from shufflelab.evaluation.estimators import check_estimator, make_estimator
from shufflelab.evaluation.fitting import Examples, fit
from shufflelab.evaluation.registry import LEARNERS, import_path
from shufflelab.learners.base import PatternLearner
from shufflelab.learners.rpni import RPNILearner
from shufflelab.learners.rules.base import PatternModelLearner, ProgressNote

Status = Callable[[str], AbstractContextManager[ProgressNote | None]]
"""Is entered with a few words on a fit, and gives a function that takes notes on its progress."""


class ChosenLearner:
    """A learner's name, checked parameters and seed, from which each fit makes a new model."""

    def __init__(
        self,
        name: str,
        params: Mapping[str, Any],
        seed: int,
        status: Status = lambda _: nullcontext(),
    ) -> None:
        self.name, self.seed = name.lower() if name.lower() in LEARNERS else name, seed
        self._path, self.params, self._status = import_path(self.name), dict(params), status
        self._numbered: dict[str, Any] = {}
        self._holder: int | None = None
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
    def may_have_model(self) -> bool:
        """Whether a fit can give something to save. Of a user's learner, only the fit will tell."""
        if self.name not in LEARNERS:
            return True
        return isinstance(self._new_model(), PatternLearner | PatternModelLearner | RPNILearner)

    def rival(self, name: str) -> "ChosenLearner":
        """A built-in learner with its defaults, to compare this one with."""
        rival = ChosenLearner(name, {}, self.seed, self._status)
        rival._holder = self._holder
        return rival

    def adapt_to(self, classes: Classes, is_positive_named: bool) -> None:
        """The user names classes by their labels, but a learner sees only their numbers."""
        if len(classes.names) > 2 and not getattr(self._new_model(), "takes_many_classes", True):
            raise InputError(
                f"the labels are {listed(classes.names)}, and {self.name} learns one class "
                "against the rest. Name that class with --positive, or use --learner rules."
            )
        self._holder = 1 if is_positive_named else None
        weights = self.params.get("class_weight")
        if not isinstance(weights, dict):
            return
        codes = {spell(name): code for code, name in enumerate(classes.names)}
        # YAML has already turned an unquoted yes or no into true or false.
        codes = {"true": codes.get("yes", -1), "false": codes.get("no", -1)} | codes
        numbered = {codes.get(spell(str(label)), -1): weight for label, weight in weights.items()}
        if -1 in numbered:
            raise InputError(f"--set: the keys of class_weight must be {listed(classes.names)}.")
        self._numbered = {"class_weight": numbered}

    def fit(self, training: Examples, stage: str = "", seed: int | None = None) -> Any:
        """A new model of these strings, by default with the learner's own seed."""
        model = self._new_model(seed)
        with self._status(", ".join(filter(None, [f"Fitting {self.name}", stage]))) as note:
            options = {"progress": note} if isinstance(model, PatternModelLearner) else {}
            try:
                return fit(model, training, **options).model
            except (ValueError, TypeError, AttributeError) as error:
                if isinstance(error, InputError) or self._path.startswith("shufflelab."):
                    raise
                cause = " ".join(str(error).split())
                message = f"{self.name} cannot learn from these strings: {cause:.300}"
                raise InputError(message) from None

    def _new_model(self, seed: int | None = None) -> Any:
        seed = self.seed if seed is None else seed
        return make_estimator(self._path, self.params | self._numbered, seed, self._holder)
