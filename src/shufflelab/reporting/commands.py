"""The commands that a study's page tells its reader to type."""

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

from shufflelab.analysis.results import Results

_CACHE, _OUTPUT = ".shufflelab", "results"


@dataclass(frozen=True)
class Commands:
    """Each is typed in the folder from which the results are at `folder`."""

    folder: str
    run: str
    reproduce: str
    export: str
    """It lacks only a run's id."""


def commands(results: Results) -> Commands:
    """The commands as typed where the study was started. They name no absolute path."""
    folder, provenance = results.folder.resolve(), results.provenance
    cache = (folder / provenance["cache"]).resolve() if "cache" in provenance else None
    # Results that were copied from elsewhere, like the reference, are not to be written over.
    cache = cache if cache and cache.is_dir() else None
    if cache and cache.name == _CACHE:
        start = cache.parent
    else:
        start = next(
            (p for p in list(folder.parents)[:2] if p.name == _OUTPUT), folder.parent
        ).parent

    def typed(path: Path) -> str:
        text = Path(os.path.relpath(path, start)).as_posix()
        return f"./{text}" if text.startswith("-") else text

    study = provenance["study_file"]
    is_shipped = study.startswith("shipped:")
    run = ["run", study.removeprefix("shipped:") if is_shipped else typed(folder / study)]
    for override in provenance.get("overrides", ()):
        run += ["--set", override]
    if cache and folder.parent != start / _OUTPUT:
        run += ["--output", typed(folder.parent)]
    if cache and cache.name != _CACHE:
        run += ["--cache", typed(cache)]
    here = typed(folder)
    words = run, ["reproduce", here], ["export", here]
    return Commands(here, *(shlex.join(["shufflelab", *each]) for each in words))
