"""Where a study's results came from, and the commands that make them again."""

import os
import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from shufflelab.analysis.provenance import BuiltCorpus
from shufflelab.analysis.results import Results
from shufflelab.common.words import counted, in_a_row, sentences

# These say how the files were passed on, and nothing about the data.
_INTERNAL = ("roles", "statistics")
_CACHE, _OUTPUT = ".shufflelab", "results"


class Commands(NamedTuple):
    """Each is typed in the folder from which the results are at `folder`."""

    folder: str
    run: str
    reproduce: str
    export: str
    """It lacks only a run's id."""


def commands(results: Results) -> Commands:
    """The commands as typed where the study was started. They name no absolute path."""
    folder, record = results.folder.resolve(), results.record
    cache = (folder / record.cache).resolve() if record.cache else None
    # Results that were copied from elsewhere, like the reference, are not to be written over.
    cache = cache if cache and cache.is_dir() else None
    if cache and cache.name == _CACHE:
        start = cache.parent
    else:
        outputs = (parent for parent in folder.parents[:2] if parent.name == _OUTPUT)
        start = next(outputs, folder.parent).parent

    def typed(path: Path) -> str:
        text = Path(os.path.relpath(path, start)).as_posix()
        return f"./{text}" if text.startswith("-") else text

    run = ["run", record.shipped_name or typed(folder / record.study_file)]
    for override in record.overrides:
        run += ["--set", override]
    if cache and folder.parent != start / _OUTPUT:
        run += ["--output", typed(folder.parent)]
    if cache and cache.name != _CACHE:
        run += ["--cache", typed(cache)]
    here = typed(folder)
    words = run, ["reproduce", here], ["export", here]
    return Commands(here, *(shlex.join(["shufflelab", *each]) for each in words))


def facts(results: Results) -> list[tuple[str, str]]:
    """The time, the code, the machine and each corpus, each under a heading."""
    record, machine = results.record, results.record.machine
    return [
        ("Created", record.created),
        ("Commit", record.commit or "unknown"),
        ("Machine", f"{machine.name}, {counted(machine.cores or 1, 'core')}"),
        ("Packages", ", ".join(f"{n} {v}" for n, v in record.packages.items())),
        *map(_corpus, record.corpora.values()),
    ]


def downloaded_files(results: Results) -> int:
    """How many files the study names by URL or, like MLRegTest's automata, fetches by itself."""
    if results.kind.fetches_files:
        return len(results.record.data_files)
    return len({value for name, value in _settings(results.study.as_json()) if name == "url"})


def _corpus(about: BuiltCorpus) -> tuple[str, str]:
    files = about.files
    kind = "NSF abstracts" if about.nsf_years else about.builder.replace("_", " ")
    settings = [
        _in_words(name, value)
        for name, value in _settings(about.arguments)
        if name not in _INTERNAL and value is not None and value is not False
    ]
    text = sentences(
        *(f"{file.name} has the SHA-256 {file.sha256}." for file in files),
        f"Read with {in_a_row(settings)}." if settings else "",
        f"The corpus as read has the SHA-256 {about.digest}.",
    )
    return f"Data: {files[0].name if files else kind}", text


def _settings(section: Any) -> Iterator[tuple[str, Any]]:
    """Every key with a plain value, at any depth."""
    for name, value in section.items():
        parts = value if isinstance(value, list) else [value]
        if any(isinstance(part, dict) for part in parts):
            for part in parts:
                yield from _settings(part) if isinstance(part, dict) else ()
        else:
            yield name, value


def _in_words(name: str, value: Any) -> str:
    name = name.replace("_", " ")
    if value is True:
        return f"{name} on"
    return f"{name} “{', '.join(map(str, value)) if isinstance(value, list) else value}”"
