"""A finished run's data and model, made again from its result folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from shufflelab.analysis.results import Results
from shufflelab.common.errors import InputError
from shufflelab.experiments.learners.run import split_of
from shufflelab.experiments.learners.settings import LearnerSettings
from shufflelab.experiments.learners.splits.base import Split
from shufflelab.pipeline.corpora import build_corpus
from shufflelab.pipeline.plan import corpus_request
from shufflelab.pipeline.restoring import restore
from shufflelab.pipeline.runs import Recipe
from shufflelab.pipeline.study_files import load_study
from shufflelab.pipeline.user_code import importing_from


@contextmanager
def recovered_run(
    results: Results, run_id: str, cache: Path | None = None
) -> Iterator[tuple[LearnerSettings, Split]]:
    """The run's settings and data. In the block, the folder's copy of its learner is importable."""
    rows = results.runs[results.runs["run_id"] == run_id]
    if rows.empty:
        example = results.runs["run_id"].iloc[0]
        raise InputError(f"There is no run {run_id!r}. Take one from runs.csv, such as {example}.")
    used = results.folder / results.provenance.get("cache", ".shufflelab")
    cache = cache or (used if used.is_dir() else Path(".shufflelab"))
    with TemporaryDirectory() as scratch:
        restored = restore(results, Path(scratch))
        for name in restored.changed_files:
            raise InputError(f"{name} has changed since the study ran. Run {results.name} again.")
        study, folder = load_study(restored.study_file), restored.study_file.parent
        run = next((run for run in study.plan(folder) if run.id_in(study.kind) == run_id), None)
        if run is None:
            raise InputError(f"The study in provenance.json plans no run {run_id}.")
        if not isinstance(run.settings, LearnerSettings):
            raise InputError(f"The runs of a {study.kind} study have no one training and test set.")
        split = split_of(run.settings, run.recipe and _corpus(results, run.recipe, cache))
        if pd.notna(target := rows.iloc[0].get("target")) and target != split.columns.get("target"):
            raise InputError(f"The data of run {run_id} cannot be drawn again as they were.")
        with importing_from([folder]):
            yield run.settings, split


def _corpus(results: Results, recipe: Recipe, cache: Path) -> object:
    request = corpus_request(recipe, cache)
    if all(path.is_file() for path in (*request.abstracts, *request.files)):
        built = build_corpus(request)
        years = [y for about in results.provenance["corpora"].values() for y in about["nsf_years"]]
        digests = {year["sha256_a_to_h"] for year in years}
        if all(y["sha256_a_to_h"] in digests for y in json.loads(built["about.json"])["nsf_years"]):
            return json.loads(built["content.json"])
    raise InputError(
        f"The cache {cache} does not hold the downloads that this run read. "
        f"Run the study {results.name} again, or name its cache with --cache."
    )
