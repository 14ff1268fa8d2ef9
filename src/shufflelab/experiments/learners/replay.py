"""A finished run's data and model, made again from its result folder."""

import json
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError
from shufflelab.common.files import write_text
from shufflelab.common.places import CACHE_NAME, cache_in
from shufflelab.data.archive import fetch_part
from shufflelab.data.download import as_origin, fetch_file
from shufflelab.data.nsf import year_json
from shufflelab.data.nsf_parts import part_of
from shufflelab.experiments.learners.run import split_of
from shufflelab.experiments.learners.settings import LearnerSettings
from shufflelab.experiments.learners.splits.base import Split
from shufflelab.pipeline.corpora import build_corpus
from shufflelab.pipeline.plan import copy_in, copy_name, corpus_request, corpus_sources
from shufflelab.pipeline.restoring import restore
from shufflelab.pipeline.runs import Download, Recipe
from shufflelab.pipeline.study_files import load_study
from shufflelab.pipeline.user_code import importing_from


@contextmanager
def recovered_run(
    results: Results,
    run_id: str,
    cache: Path | None = None,
    nsf_source: str | None = None,
    data_source: Path | None = None,
) -> Iterator[tuple[LearnerSettings, Split]]:
    """The run's settings and data. In the block, the folder's copy of its learner is importable.

    What the cache lacks is taken from the sources, and is not kept.
    """
    row = results.row_of(run_id)
    used = results.folder / (results.record.cache or CACHE_NAME)
    cache = cache_in(cache) if cache else used if used.is_dir() else Path(CACHE_NAME)
    with TemporaryDirectory() as scratch:
        restored = restore(results, Path(scratch), data_source)
        if restored.changed_files:
            name = restored.changed_files[0]
            raise InputError(f"{name} has changed since the study ran. Run {results.name} again.")
        study, folder = load_study(restored.study_file), restored.study_file.parent
        run = next((run for run in study.plan(folder) if run.id_in(study.kind) == run_id), None)
        if run is None:
            raise InputError(f"The study in provenance.json plans no run {run_id}.")
        if not isinstance(run.settings, LearnerSettings):
            raise InputError(f"The runs of a {study.kind} study have no one training and test set.")
        if run.recipe and (nsf_source or data_source):
            cache = _filled(Path(scratch, "cache"), cache, run.recipe, nsf_source, data_source)
        split = split_of(run.settings, run.recipe and _corpus(results, run.recipe, cache))
        if pd.notna(target := row.get("target")) and target != split.columns.get("target"):
            raise InputError(f"The data of run {run_id} cannot be drawn again as they were.")
        with chdir(folder), importing_from([folder]):
            yield run.settings, split


def _filled(
    scratch: Path, cache: Path, recipe: Recipe, nsf_source: str | None, data_source: Path | None
) -> Path:
    """A cache that holds the recipe's downloads, if the sources cover them."""
    downloads = [file for file in recipe.files if isinstance(file, Download)]
    if (recipe.years and not nsf_source) or (downloads and not data_source):
        return cache
    for year in recipe.years:
        if not (archive := scratch / "nsf" / f"{part_of(year)}.zip").exists():
            fetch_part(as_origin(str(nsf_source)), archive.name, archive, lambda *_: None)
        write_text(scratch / "nsf" / f"{year}.json", year_json(archive, year))
    for file in downloads:
        mirrored = copy_in(Path(str(data_source)), file)
        fetch_file(mirrored, file.sha256, scratch / "data" / copy_name(file), lambda *_: None)
    return scratch


def _corpus(results: Results, recipe: Recipe, cache: Path) -> object:
    sources = corpus_sources(recipe, cache)
    if all(path.is_file() for paths in sources.values() for path in paths):
        content, built = map(json.loads, build_corpus(corpus_request(recipe), **sources))
        digests = {year.sha256_a_to_h for year in results.record.nsf_years}
        if all(y["sha256_a_to_h"] in digests for y in built["nsf_years"]):
            return content
    raise InputError(
        f"The cache {cache} does not hold the downloads that this run read. "
        "Name a copy of them with --nsf-source or --data-source (in Python, nsf_source or "
        "data_source), or name the study's cache with --cache."
    )
