"""Whole studies within this process, without Snakemake and without a worker."""

import json
import random
import sys
from itertools import count

import pytest
import yaml

from shufflelab import load_results
from shufflelab.common.receipts import OutputFolder
from shufflelab.experiments.learners import run as runner
from shufflelab.pipeline.collect import collect
from shufflelab.pipeline.computing import check_study
from shufflelab.pipeline.corpora import build_corpus, load_corpus
from shufflelab.pipeline.plan import StudyPlan, corpus_request, corpus_sources
from shufflelab.pipeline.requests import CheckRequest, CollectRequest, FinishedBatch, Outcome
from shufflelab.pipeline.study_files import load_study


@pytest.fixture
def labelled(tmp_path):
    """Save strings whose class is told by their first letter, and return the corpus's entry."""

    def save(name="d", classes=("no", "yes"), size=60, seed=0, **keys):
        rng, lines = random.Random(seed), ["string,label"]
        for row in range(size):
            code = row % len(classes)
            lines.append(f"{'PQRS'[code]}{''.join(rng.choices('abc', k=8))},{classes[code]}")
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
        return {"kind": "labelled", "file": f"{name}.csv"} | keys

    return save


@pytest.fixture
def own_module(tmp_path, monkeypatch):
    """Save the module `mine` beside the study."""
    monkeypatch.syspath_prepend(tmp_path)
    yield (tmp_path / "mine.py").write_text
    sys.modules.pop("mine", None)


@pytest.fixture
def finished(tmp_path):
    """Check, run and collect a study with these keys, and return its results."""
    numbers = count()

    def run(name="study", overrides=(), **keys):
        path, cache = tmp_path / f"{name}.yaml", tmp_path / f"cache{next(numbers)}"
        path.write_text(yaml.safe_dump({"repeats": 2} | keys, sort_keys=False))
        plan = StudyPlan(load_study(path, overrides), tmp_path, cache)
        cache.mkdir()
        corpora = {name: _built(cache, name, recipe) for name, recipe in plan.corpora.items()}
        runs = [run for batch in plan.batches.values() for run in batch.runs]
        checked = [(run.corpus, run.settings) for run in runs]
        check_study(CheckRequest(study=plan.resolved, roots=[], runs=checked), corpora)
        done = [(r.order, r.run_id, r.columns, _outcome(r, corpora.get(r.corpus))) for r in runs]
        (cache / "batch.json").write_text(FinishedBatch(roots=[], runs=done).model_dump_json())
        request = CollectRequest(
            name=name,
            study_file=f"../../{path.name}",
            study=plan.resolved,
            overrides=list(overrides),
            report_facts=plan.report_facts,
            metrics=plan.metrics,
            cache=cache,
        )
        folder = OutputFolder(tmp_path / "results" / name)
        folder.replace("collect", collect(request, [cache / "batch.json"], corpora, folder)[0])
        return load_results(folder.path)

    return run


def _built(cache, name, recipe):
    (cache / name).mkdir()
    texts = build_corpus(corpus_request(recipe), **corpus_sources(recipe, cache))
    for file, text in zip(("content.json", "about.json"), texts, strict=True):
        (cache / name / file).write_text(text)
    return cache / name / "content.json"


def _outcome(run, corpus):
    row = runner.execute(runner.SETTINGS.model_validate(run.settings), load_corpus(corpus))
    plain = json.loads(json.dumps(row, default=lambda value: value.item()))
    return Outcome(row={"status": "ok", "message": "", **plain, "machine": "here", "threads": 1})
