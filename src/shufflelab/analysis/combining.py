"""Several result folders as one table, in which `study` is a setting of each learner."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from shufflelab.analysis.columns import STUDY
from shufflelab.analysis.pairing import data_columns, planned_runs
from shufflelab.analysis.provenance import (
    Notes,
    Provenance,
    StoredCorpus,
    StoredGrid,
    StoredLearner,
)
from shufflelab.analysis.results import Results, corpus_cells
from shufflelab.analysis.sweep import describe_data
from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import digest
from shufflelab.entries.metrics import Metric


def side_by_side(parts: Sequence[Results]) -> Results:
    """The runs of several folders in one table.

    Runs are paired by their axes. So corpora that give the same strings get the same name, and
    others, such as those drawn with another seed, get names of their own.
    """
    _check(parts)
    studies = dict(zip(_names([part.folder.resolve() for part in parts]), parts, strict=True))
    corpora = _Corpora()
    tables = [part.runs.assign(corpus=corpora.name(name, part)) for name, part in studies.items()]
    runs = pd.concat(tables, keys=studies, names=[STUDY]).reset_index(STUDY).reset_index(drop=True)
    if len(corpora.entries) == 1:
        runs = runs.drop(columns="corpus")
    _fill_defaults(runs)
    # Equal ids need not be equal runs, as an id covers neither data files nor code.
    ids = runs["run_id"]
    runs["run_id"] = ids.mask(ids.duplicated(keep=False), runs[STUDY] + "/" + ids)
    origins = {
        joint: (studies[name], own)
        for joint, name, own in zip(runs["run_id"], runs[STUDY], ids, strict=True)
    }
    record = _joint_record(studies, corpora, runs)
    results = Results(runs, record, parts[0].kind, parts[0].folder, origins)
    notes = record.notes.changed(axes=_varying_axes(results, parts))
    return replace(results, record=record.changed(notes=notes))


def _check(parts: Sequence[Results]) -> None:
    for part in parts:
        if not part.kind.has_grids:
            raise InputError(
                f"{part.folder} holds a study of the kind {part.study.kind}. Only studies of "
                "learners can be set side by side."
            )
    for folder, count in Counter(part.folder.resolve() for part in parts).items():
        if count > 1:
            raise InputError(f"{folder} is named twice. Name each folder once.")
    if len({"grid" in part.runs for part in parts}) > 1:
        raise InputError("Some of these studies have named grids and some have none. Use one form.")


def _names(folders: list[Path]) -> list[str]:
    """The folders' own names or, if those are not distinct, as much of their paths as it takes."""
    for depth in range(1, max(len(folder.parts) for folder in folders)):
        names = ["/".join(folder.parts[-depth:]) for folder in folders]
        if len(set(names)) == len(names):
            return names
    return list(map(str, folders))


class _Corpora:
    """The corpora of all the studies, by the names that they have in the joint table."""

    def __init__(self) -> None:
        self.entries: dict[str, StoredCorpus] = {}
        self.descriptions: dict[str, str] = {}
        self._digests: dict[str, str] = {}

    def name(self, study: str, results: Results) -> list[str]:
        """The name of the corpus of each of a study's runs."""
        cells = corpus_cells(results.runs)
        names: dict[tuple[str, str], str] = {}
        for cell in dict.fromkeys(cells):
            entry = results.study.corpus_at(*cell)
            data = _data_digest(results, entry)
            siblings = {other.label for other in results.corpus_entries} - {entry.label}
            name = self._joint_name(entry.label, data, siblings, study)
            names[cell], self._digests[name] = name, data
            self.entries.setdefault(name, entry.changed(name=name))
            first_run = results.runs.iloc[[cells.index(cell)]]
            self.descriptions.setdefault(name, describe_data(results, first_run))
        return [names[cell] for cell in cells]

    def _joint_name(self, label: str, data: str, siblings: set[str], study: str) -> str:
        """That of an earlier corpus with the same data, or else a name that no other has."""
        same = [name for name in self._digests if self._digests[name] == data]
        if same := [name for name in same if name not in siblings]:
            return label if label in same else same[0]
        while label in self._digests:
            label += f" ({study})"
        return label


def _data_digest(results: Results, corpus: StoredCorpus) -> str:
    """Of all that decides a run's strings and labels besides its axes."""
    entry, study, files = corpus.as_json(), results.study, defaultdict(set)
    for file in results.record.data_files:
        files[file.name].add(file.sha256)
    every = sorted(sha256 for digests in files.values() for sha256 in digests)

    def content(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(content, value))
        if isinstance(value, dict):
            return value.get("sha256") or {key: content(inner) for key, inner in value.items()}
        found = sorted(files.get(PurePath(value).name, ())) if isinstance(value, str) else []
        return found[0] if len(found) == 1 else [value, *found]

    # A key that a later release added has a default of false or null.
    keys = {k: content(v) for k, v in entry.items() if v and k not in ("name", "credit")}
    for key in keys.keys() & {"file", "test_file"}:
        # No file has the name of a folder of classes, so all of the study's stand for it.
        if isinstance(entry[key], str) and PurePath(entry[key]).name not in files:
            keys[key] = [entry[key], *every]
    return digest([keys, study.seed, *map(study.other, ("test_size", "positive_rate", "balanced"))])


def _fill_defaults(runs: pd.DataFrame) -> None:
    """Give the runs of a study that lacks an axis of another's the value that they have anyway."""
    if "test_n" in runs:
        runs["test_n"] = runs["test_n"].fillna(runs["n"])
    if runs["train_size"].notna().any():
        runs["train_size"] = runs["train_size"].fillna(1.0)


def _joint_record(studies: dict[str, Results], corpora: _Corpora, runs: pd.DataFrame) -> Provenance:
    """The first study's, with what tables and figures need of the others. Claims are left out."""
    records = [part.record for part in studies.values()]
    first = records[0]
    learners: dict[str, StoredLearner] = {}
    metrics: dict[str, Metric] = {}
    for record in records:
        for learner in record.study.learners:
            learners.setdefault(learner.label, learner)
        for metric in record.study.metrics:
            metrics.setdefault(metric.name, metric)
    study = first.study.changed(
        description="",
        claims=[],
        tables={},
        grids={},
        grid=StoredGrid(corpus=list(corpora.entries.values())),
        corpus=None,
        learners=list(learners.values()),
        metrics=list(metrics.values()),
        figures=first.study.figures.model_copy(update={"custom": None}),
    )
    axes = ["corpus", *(axis for record in records for axis in record.axis_columns), STUDY]
    texts = [STUDY, "corpus", *(column for record in records for column in record.text_columns)]
    return first.changed(
        name=" and ".join(studies),
        study=study,
        corpora={name: built for record in records for name, built in record.corpora.items()},
        warnings=list(dict.fromkeys(text for record in records for text in record.warnings)),
        notes=Notes(corpora=corpora.descriptions),
        axis_columns=[axis for axis in dict.fromkeys(axes) if axis in runs],
        text_columns=list(dict.fromkeys(texts)),
    )


def _varying_axes(results: Results, parts: Sequence[Results]) -> dict[str, list[str]]:
    """For each grid: the axes that any study varies, and those in which the studies differ."""
    swept: dict[str, list[str]] = defaultdict(list)
    runs = planned_runs(results)
    for part in parts:
        for grid, axes in part.record.notes.axes.items():
            swept[grid] += [axis for axis in axes if axis not in swept[grid] and axis in runs]
    for grid, axes in swept.items():
        own = runs[runs["grid"] == grid] if grid else runs
        for axis in data_columns(results):
            # One that only follows from the others, as a target's length does from n, is no axis.
            points = own[list(dict.fromkeys([*axes, axis]))].drop_duplicates()
            if len(points) > (len(points[axes].drop_duplicates()) if axes else 1):
                axes.append(axis)
    return dict(swept)
