"""Studies that repeat the paper's comparison under many readings of its set-up."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from shufflelab.common.errors import suggestion
from shufflelab.common.fingerprint import digest
from shufflelab.common.limits import MAX_GRAM_STRINGS
from shufflelab.common.sections import Axis, Count
from shufflelab.experiments.learners.schema import LearnersStudy
from shufflelab.experiments.sensitivity.readings import (
    BALANCED_RATE,
    Choices,
    Reading,
    drawable,
    readings,
)
from shufflelab.pipeline.runs import Run
from shufflelab.pipeline.study import Study, check_run_count

# Beyond this length, plain counts of subsequences could outgrow what the SVM's solver can hold.
_MAX_LENGTH = 96


class SensitivityStudy(Study):
    """Greedy against the kernel machine on the NSF abstracts, under each reading."""

    kind: Literal["sensitivity"] = "sensitivity"
    repeats: Count = 3
    n: Axis[Annotated[int, Field(ge=1, le=_MAX_LENGTH)]] = [16, 24, 32, 40, 48, 56]
    test_size: Count = 1024
    choices: Choices = Choices()
    combinations: Annotated[int, Field(ge=0)] = 60
    """How many readings to draw at random, besides those that change one choice."""
    weights: dict[str, list[Annotated[int, Field(ge=1, le=1000)]]] = {}
    """For a choice, the odds with which its options are drawn. By default they are even."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        options = dict(self.choices)
        for choice, odds in self.weights.items():
            if choice not in options:
                raise ValueError(
                    f"weights: unknown choice {choice!r}. {suggestion(choice, options)}"
                )
            if len(odds) != len(options[choice]):
                raise ValueError(
                    f"weights: {choice} has {len(options[choice])} options; give a weight for each"
                )
        if self.combinations > (most := drawable(self.choices)):
            raise ValueError(
                f"combinations: only {most:,} combinations change more than one choice; "
                "ask for no more than that"
            )
        fixed = [rule for rule in self.choices.target_rule if isinstance(rule, int)]
        if max(fixed, default=0) > min(self.n):
            raise ValueError(
                f"choices.target_rule: a target of length {max(fixed)} fits in no string of length "
                f"n = {min(self.n)}; shorten it or raise n"
            )
        if max(self.choices.train_size) > MAX_GRAM_STRINGS:
            raise ValueError(
                f"choices.train_size: the kernel machine takes at most {MAX_GRAM_STRINGS:,} strings"
            )
        return self

    def report_facts(self, folder: Path) -> dict[str, Any]:
        return {"options": self.choices.labels()}

    def plan(self, folder: Path) -> Iterator[Run]:
        planned = readings(self.choices, self.combinations, self.weights, self.seed)
        check_run_count(len(planned) * len(self.n) * self.repeats * 2)
        for reading in planned:
            columns = reading.columns
            # Readings that differ only in their learners share data, and some of their runs.
            data = reading.options.model_dump(exclude={"recount", "drop", "normalize", "C"})
            group = digest([reading.seed, data])
            for run in self.study_of(reading).plan(folder):
                own = {name: run.columns[name] for name in ("n", "target_length", "learner")}
                shown = {"repeat": run.columns["repeat"], **columns, **own}
                yield replace(run, columns=shown, group=group)

    def study_of(self, reading: Reading) -> LearnersStudy:
        """The reading as an ordinary comparison of two learners."""
        one = {choice: options[0] for choice, options in reading.options}
        usual = {choice: options[0] for choice, options in Choices()}

        def learner(name: str, *parameters: str) -> dict[str, Any]:
            return {"name": name, "params": {k: one[k] for k in parameters if one[k] != usual[k]}}

        corpus = {
            "kind": "nsf",
            "train_years": one["years"].train,
            "test_years": one["years"].test,
            "alphabet": one["alphabet"],
            "strings": one["strings"],
        }
        grids = {f"n{n}": {"n": n, "target_length": reading.target_length(n)} for n in self.n}
        return LearnersStudy.model_validate(
            {
                "seed": reading.seed,
                "repeats": self.repeats,
                "corpus": corpus,
                "grid": {"train_size": one["train_size"]},
                "grids": grids,
                "test_size": self.test_size,
                "positive_rate": BALANCED_RATE if one["balanced"] else None,
                "learners": [
                    learner("greedy", "recount", "drop"),
                    learner("kernel", "normalize", "C"),
                ],
            }
        )


SCHEMA = SensitivityStudy
