"""Fits of the rule list and the scorecard beside an n-gram forest, and how their cost grows."""

import os
from pathlib import Path

import numpy as np

from benchmarks.harness import Ratio, peak_megabytes, sample, seconds_once
from shufflelab import RuleListLearner, ScorecardLearner
from shufflelab.common.bundle import BUNDLE
from shufflelab.data.corpus import CorpusSources
from shufflelab.data.labelled_corpus import labelled_strings
from shufflelab.language.motif import Motif
from shufflelab.learners.ngrams import NgramForest
from shufflelab.pipeline.study_files import load_study

LEARNERS = {"rules": RuleListLearner, "scorecard": ScorecardLearner}
CUES = {"e:a": 2, "(start):e": 1.5, "c{1}e d:e": -2, "bbb": 2, "h:e:a": -2}


def cued(size):
    """Windows of the built-in corpus, whose labels are drawn from a scorecard of five patterns."""
    strings, _ = sample(size)
    scores = sum(weight * Motif.parse(cue).accepts(strings) for cue, weight in CUES.items())
    chances = 1 / (1 + np.exp(scores.mean() - scores))
    return strings, np.random.default_rng(0).random(size) < chances


def real_tasks():
    """All the training strings of each task of `real-labels`, from the folder in DATA_SOURCE."""
    if not (folder := os.environ.get("DATA_SOURCE")):
        return []
    study, tasks = load_study(BUNDLE / "config" / "studies" / "real-labels.yaml"), []
    for corpus in study.grid.corpus:
        recipe = corpus.recipe("", Path())
        files = [Path(folder, file.url.rpartition("/")[2]) for file in recipe.files]
        parts = labelled_strings(CorpusSources({}, files), **recipe.arguments).content
        part = parts.get("train") or parts["all"]
        tasks.append((part["strings"], part.get("classes") or part["positive"]))
    return tasks


def total_seconds(learner, tasks):
    return sum(seconds_once(lambda task=task: learner().fit(*task)) for task in tasks)


def measure():
    small, large = cued(1024), cued(10240)
    for learner in (*LEARNERS.values(), NgramForest):
        learner().fit(*small)
    tasks, where = real_tasks(), "the ten real tasks"
    if not tasks:
        tasks, where = [small, large], "drawn labels, as the real tasks are absent"
    theirs = total_seconds(NgramForest, tasks)
    for name, learner in LEARNERS.items():
        what = f"Fit, summed over {where}: `ngram-forest` / `{name}`"
        yield Ratio(what, theirs, total_seconds(learner, tasks), 1)
    for name, learner in LEARNERS.items():
        times = total_seconds(learner, [large]), total_seconds(learner, [small] * 3) / 3
        yield Ratio(f"`{name}` fit, time: 10,240 / 1,024 strings", *times, at_most=12)
        peaks = (peak_megabytes(lambda d=d, make=learner: make().fit(*d)) for d in (large, small))
        yield Ratio(f"`{name}` fit, memory: 10,240 / 1,024 strings", *peaks, at_most=12, unit="MB")
