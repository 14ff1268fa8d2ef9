"""Several result folders as one table, in which `study` is a setting of each learner."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePath
from typing import Any

import pandas as pd

from shufflelab.analysis.columns import STUDY, label_of
from shufflelab.analysis.pairing import data_columns, planned_runs
from shufflelab.analysis.results import Results, Section, corpus_cells, corpus_name
from shufflelab.analysis.sweep import describe_data
from shufflelab.common.errors import InputError
from shufflelab.common.fingerprint import digest

_OF_ONE_STUDY = ("description", "claims", "tables", "grids")


def read_results(folders: Sequence[Path]) -> Results:
    """One folder as it is, or several joined.

    Runs are paired by their axes. So corpora that give the same strings get the same name, and
    others, such as those drawn with another seed, get names of their own.
    """
    parts = list(map(Results.read, folders))
    if len(parts) == 1:
        return parts[0]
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
    results = Results(runs, _provenance(studies, corpora, runs), parts[0].folder, origins)
    results.provenance["notes"]["axes"] = _varying_axes(results, parts)
    return results


def _check(parts: list[Results]) -> None:
    for part in parts:
        if part.study["kind"] != "learners":
            raise InputError(
                f"{part.folder} holds a study of the kind {part.study['kind']}. Only studies of "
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
        self.entries: dict[str, Section] = {}
        self.descriptions: dict[str, str] = {}
        self._data: dict[str, str] = {}

    def name(self, study: str, results: Results) -> list[str]:
        """The name of the corpus of each of a study's runs."""
        cells = corpus_cells(results.runs)
        names: dict[tuple[str, str], str] = {}
        for grid, label in dict.fromkeys(cells):
            entry = results.corpus_at(grid, label)
            data, name = _data_digest(results, entry), corpus_name(entry)
            own = {corpus_name(other) for other in results.corpus_entries} - {name}
            same = [n for n in self._data if self._data[n] == data and n not in own]
            while not same and name in self._data:
                name += f" ({study})"
            names[grid, label] = name = name if name in same or not same else same[0]
            self._data[name] = data
            self.entries.setdefault(name, entry | {"name": name})
            first_run = results.runs.iloc[[cells.index((grid, label))]]
            self.descriptions.setdefault(name, describe_data(results, first_run))
        return [names[place] for place in cells]


def _data_digest(results: Results, entry: Section) -> str:
    """Of all that decides a run's strings and labels besides its axes."""
    files = defaultdict(set)
    for about in results.provenance["corpora"].values():
        for file in about["files"]:
            files[file["name"]].add(file["sha256"])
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
    return digest([keys, [results.study.get(k) for k in ("seed", "test_size", "positive_rate")]])


def _fill_defaults(runs: pd.DataFrame) -> None:
    """Give the runs of a study that lacks an axis of another's the value that they have anyway."""
    if "test_n" in runs:
        runs["test_n"] = runs["test_n"].fillna(runs["n"])
    if runs["train_size"].notna().any():
        runs["train_size"] = runs["train_size"].fillna(1.0)


def _provenance(studies: dict[str, Results], corpora: _Corpora, runs: pd.DataFrame) -> Section:
    """The first study's, with what tables and figures need of the others. Claims are left out."""
    parts = list(studies.values())
    first = parts[0]

    def joined(key: str) -> list[Any]:
        return list(dict.fromkeys(value for part in parts for value in part.provenance[key]))

    def entries(key: str) -> list[Section]:
        by_label: dict[str, Section] = {}
        for entry in (entry for part in parts for entry in part.study.get(key, ())):
            by_label.setdefault(label_of(entry), entry)
        return list(by_label.values())

    study = {
        **{k: v for k, v in first.study.items() if k not in _OF_ONE_STUDY},
        "grid": {"corpus": list(corpora.entries.values())},
        "corpus": None,
        "learners": entries("learners"),
        "metrics": entries("metrics"),
        "figures": {k: v for k, v in first.study["figures"].items() if k != "custom"},
    }
    axes = dict.fromkeys(["corpus", *joined("axis_columns"), STUDY])
    return first.provenance | {
        "name": " and ".join(studies),
        "study": study,
        "corpora": {k: v for part in parts for k, v in part.provenance["corpora"].items()},
        "warnings": joined("warnings"),
        "notes": {"corpora": corpora.descriptions},
        "axis_columns": [axis for axis in axes if axis in runs],
        "text_columns": [STUDY, "corpus", *joined("text_columns")],
    }


def _varying_axes(results: Results, parts: list[Results]) -> dict[str, list[str]]:
    """For each grid: the axes that any study varies, and those in which the studies differ."""
    swept: dict[str, list[str]] = defaultdict(list)
    runs = planned_runs(results)
    for part in parts:
        for grid, axes in part.provenance["notes"]["axes"].items():
            swept[grid] += [axis for axis in axes if axis not in swept[grid] and axis in runs]
    for grid, axes in swept.items():
        own = runs[runs["grid"] == grid] if grid else runs
        for axis in data_columns(results):
            # One that only follows from the others, as a target's length does from n, is no axis.
            points = own[list(dict.fromkeys([*axes, axis]))].drop_duplicates()
            if len(points) > (len(points[axes].drop_duplicates()) if axes else 1):
                axes.append(axis)
    return dict(swept)
