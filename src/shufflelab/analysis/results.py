"""A folder of results: `runs.csv`, `provenance.json`, and the runs' predictions and models."""

import json
import lzma
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self
from zipfile import BadZipFile
from zlib import error as UnpackingError

import numpy as np
import pandas as pd

from shufflelab.analysis import kept_models, predictions
from shufflelab.analysis.columns import Kind, Measure
from shufflelab.analysis.predictions import Predictions
from shufflelab.analysis.provenance import Provenance, StoredCorpus, StoredLearner, StoredStudy
from shufflelab.common.errors import InputError

if TYPE_CHECKING:
    from shufflelab.language.base import Hypothesis

RUNS_FILE = "runs.csv"


@dataclass(frozen=True)
class Results:
    """`pipeline.opening` makes one from a folder."""

    runs: pd.DataFrame
    record: Provenance
    kind: Kind
    folder: Path = Path()
    origins: Mapping[str, tuple["Results", str]] = field(default_factory=dict, repr=False)
    """Where several folders are read as one: for each run, its own results and its id there."""

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def study(self) -> StoredStudy:
        return self.record.study

    def with_study(self, **keys: Any) -> Self:
        """The same runs, as if the study had had these keys."""
        return replace(self, record=self.record.changed(study=self.study.changed(**keys)))

    def measure(self, column: str) -> Measure:
        """What a column of numbers means, be it the kind's own or one of the study's metrics."""
        return self._with_metrics.measure(column)

    @cached_property
    def _with_metrics(self) -> Kind:
        return self.kind.with_metrics(self.study.metrics)

    @property
    def ok(self) -> pd.DataFrame:
        return self.runs[self.runs["status"] == "ok"]

    @property
    def failed(self) -> pd.DataFrame:
        return self.runs[self.runs["status"] != "ok"]

    @cached_property
    def learner_entries(self) -> dict[str, StoredLearner]:
        """Those of the study file, by their labels. Some kinds of study list none."""
        return {entry.label: entry for entry in self.study.learners}

    @cached_property
    def corpus_entries(self) -> list[StoredCorpus]:
        """The distinct corpora of the study file. Some kinds of study list none."""
        entries = list(self.study.corpora())
        return [entry for place, entry in enumerate(entries) if entry not in entries[:place]]

    def row_of(self, run_id: str) -> pd.Series:
        ids = self.runs["run_id"].tolist()
        if run_id not in ids:
            raise InputError(
                f"There is no run {run_id!r}. Take one from runs.csv, such as {ids[0]}."
            )
        return self.runs.iloc[ids.index(run_id)]

    def class_names(self, run_id: str) -> list[str]:
        """The user's names for a run's classes, by their numbers. Empty if they gave none."""
        names = self.row_of(run_id).get("classes")
        return json.loads(names) if isinstance(names, str) else []

    def model_of(self, run_id: str) -> "Hypothesis | None":
        """What a run learned, whole, and with the classes named as in the user's file.

        Parameters
        ----------
        run_id : str
            A value of the column `run_id`.

        Returns
        -------
        Hypothesis or None
            None if the run failed or its learner has no hypothesis. Releases before 0.3.0 kept no
            rule lists or scorecards.
        """
        if run_id in self.origins:
            return Results.model_of(*self.origins[run_id])
        if not isinstance(text := self.row_of(run_id).get("hypothesis"), str):
            return None
        if run_id in self._models:
            return kept_models.from_json(self._models[run_id])
        return None if kept_models.is_cut(text) else kept_models.from_text(text)

    def with_whole_hypotheses(self) -> Self:
        """With the text of each model that `runs.csv` cuts short. Large models take seconds."""
        if "hypothesis" not in self.runs:
            return self
        runs = self.runs.copy()
        for place in runs.index[runs["hypothesis"].map(kept_models.is_cut).astype(bool)]:
            if (model := self.model_of(runs["run_id"][place])) is not None:
                runs.loc[place, "hypothesis"] = str(model)
        return replace(self, runs=runs)

    @cached_property
    def _models(self) -> dict[str, Any]:
        path = self.folder / kept_models.FILE
        try:
            return json.loads(lzma.decompress(path.read_bytes())) if path.is_file() else {}
        except (ValueError, lzma.LZMAError):
            raise self._damaged(kept_models.FILE) from None

    @cached_property
    def predicted_runs(self) -> dict[str, list[str]]:
        """The ids of the runs whose predictions are kept, each with the parts that are."""
        if self.origins:
            kept = {run: of.predicted_runs.get(own) for run, (of, own) in self.origins.items()}
            return {run_id: names for run_id, names in kept.items() if names}
        parts = defaultdict(list)
        for name in self._arrays:
            run_id, _, part = name.partition("/")
            parts[run_id].append(part)
        return dict(parts)

    def predictions_of(self, run_id: str) -> Predictions:
        if run_id in self.origins:
            return Results.predictions_of(*self.origins[run_id])
        if run_id not in self.predicted_runs:
            raise InputError(
                f"{self.folder} has no predictions of a run {run_id!r}. They are kept for the "
                "finished runs on a labelled corpus, from release 0.3.0 on."
            )
        try:
            parts = {part: self._arrays[f"{run_id}/{part}"] for part in self.predicted_runs[run_id]}
            return Predictions.from_arrays(parts)
        except (ValueError, KeyError, TypeError, BadZipFile, UnpackingError):
            raise self._damaged() from None

    @cached_property
    def _arrays(self) -> Any:
        path = self.folder / predictions.FILE
        if not path.is_file():
            return {}
        try:
            return np.load(BytesIO(path.read_bytes()))
        except (ValueError, EOFError, BadZipFile):
            raise self._damaged() from None

    def _damaged(self, name: str = predictions.FILE) -> InputError:
        return InputError(f"{self.folder / name} is damaged. Run the study again.")


def corpus_cells(runs: pd.DataFrame) -> list[tuple[str, str]]:
    """Each run's cells in the columns `grid` and `corpus`, for `StoredStudy.corpus_at`."""
    grids, corpora = (
        runs[name].to_numpy(object, na_value="") if name in runs else [""] * len(runs)
        for name in ("grid", "corpus")
    )
    return list(zip(grids, corpora, strict=True))
