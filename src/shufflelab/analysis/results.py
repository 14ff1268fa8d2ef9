"""A folder of results: `runs.csv`, `provenance.json`, and the runs' predictions and models."""

import json
import lzma
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, Self
from urllib.parse import unquote, urlsplit
from zipfile import BadZipFile
from zlib import error as UnpackingError

import numpy as np
import pandas as pd

from shufflelab.analysis import kept_models, predictions
from shufflelab.analysis.columns import FOLDER_FORMAT, OWN_PREFIX, label_of
from shufflelab.analysis.predictions import Predictions
from shufflelab.common.cells import unguard
from shufflelab.common.errors import InputError
from shufflelab.common.files import read_json

if TYPE_CHECKING:
    from shufflelab.language.base import Hypothesis

Section = dict[str, Any]


@dataclass(frozen=True)
class Results:
    runs: pd.DataFrame
    provenance: dict[str, Any]
    folder: Path = Path()
    origins: Mapping[str, tuple["Results", str]] = field(default_factory=dict, repr=False)
    """Where several folders are read as one: for each run, its own results and its id there."""

    @classmethod
    def read(cls, folder: Path) -> Self:
        if folder.name == "runs.csv":
            folder = folder.parent
        for name in ("runs.csv", "provenance.json"):
            if not (folder / name).is_file():
                raise InputError(f"{folder} has no {name}. Name a folder such as results/paper.")
        return cls.read_files(folder / "runs.csv", folder / "provenance.json")

    @classmethod
    def read_files(cls, table: Path, record: Path) -> Self:
        folder = table.parent
        try:
            provenance = read_json(record)
            if provenance["format"] not in range(1, FOLDER_FORMAT + 1):
                raise InputError(f"format {provenance['format']} needs a newer shufflelab")
            text = dict.fromkeys(provenance["text_columns"], object)
            runs = pd.read_csv(table, dtype=text, keep_default_na=False, na_values=[""])
            for column in text:
                runs[column] = runs[column].map(unguard, na_action="ignore")
            if provenance["format"] == 1:
                _migrate(provenance, runs)
        except (ValueError, KeyError) as error:
            raise InputError(f"Cannot read the results in {folder}: {error}.") from None
        return cls(runs, provenance, folder)

    @property
    def name(self) -> str:
        return self.provenance["name"]

    @property
    def study(self) -> Section:
        return self.provenance["study"]

    @property
    def ok(self) -> pd.DataFrame:
        return self.runs[self.runs["status"] == "ok"]

    @property
    def failed(self) -> pd.DataFrame:
        return self.runs[self.runs["status"] != "ok"]

    @cached_property
    def learner_entries(self) -> dict[str, Section]:
        """Those of the study file, by their labels. Some kinds of study list none."""
        return {label_of(entry): entry for entry in self.study.get("learners", ())}

    @cached_property
    def corpus_entries(self) -> list[Section]:
        """The distinct corpora of the study file. A kind of study that has none has one, empty."""
        entries = list(_corpus_entries(self.study)) or [{}]
        return [entry for place, entry in enumerate(entries) if entry not in entries[:place]]

    def corpus_at(self, grid: str, name: str) -> Section:
        """The corpus of the runs with these cells in the columns `grid` and `corpus`."""
        own = self.study.get("grids", {}).get(grid, {}).get("corpus")
        listed = own or self.study["grid"].get("corpus") or [self.study["corpus"]]
        return next((entry for entry in listed if corpus_name(entry) == name), listed[0])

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
        return kept_models.from_text(text)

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
        if self.provenance.get("format") == 1 or not path.is_file():
            return {}
        try:
            return np.load(BytesIO(path.read_bytes()))
        except (ValueError, EOFError, BadZipFile):
            raise self._damaged() from None

    def _damaged(self, name: str = predictions.FILE) -> InputError:
        return InputError(f"{self.folder / name} is damaged. Run the study again.")


def corpus_cells(runs: pd.DataFrame) -> list[tuple[str, str]]:
    """Each run's cells in the columns `grid` and `corpus`, as `Results.corpus_at` takes them."""
    grids, corpora = (
        runs[name].to_numpy(object, na_value="") if name in runs else [""] * len(runs)
        for name in ("grid", "corpus")
    )
    return list(zip(grids, corpora, strict=True))


def _corpus_entries(study: Section) -> Iterator[Section]:
    if study.get("corpus"):
        yield study["corpus"]
    for grid in (study.get("grid", {}), *study.get("grids", {}).values()):
        yield from grid.get("corpus") or ()


def corpus_name(entry: Section) -> str:
    """As `CorpusSection.label` gives it."""
    file: Any = entry.get("file", entry["kind"])
    if isinstance(file, list):
        file = f"{len(file)} files"
    path = unquote(urlsplit(file["url"]).path) if isinstance(file, dict) else file
    return entry.get("name") or PurePosixPath(path).stem


def _migrate(provenance: Section, runs: pd.DataFrame) -> None:
    """Make the study of a folder of format 1 say what it meant then."""
    study = provenance["study"]
    if provenance["name"] == "paper" and "figures" in study:
        study["figures"]["time"] = "bars"
    for entry in _corpus_entries(study):
        if entry["kind"] == "labelled":
            entry["split_copies"] = True
    for claim in study.get("claims", ()):
        if claim.get("metric", "").startswith(OWN_PREFIX) and claim["metric"] not in runs:
            for key in ("better", "than", "margin", "factor", "prefer", "at_most", "at_least"):
                claim.pop(key, None)
            claim["not_tested"] = f"there is no column {claim['metric']!r}"
