"""How soon each built-in learner gives up a long fit at Ctrl-C."""

import os
import signal
import subprocess
from contextlib import suppress
from time import time

import numpy as np

from benchmarks.harness import Ratio, sample
from shufflelab.evaluation.estimators import make_estimator, warm_up_estimator
from shufflelab.evaluation.registry import LEARNERS, import_path

# Seconds into the fit, so that several of its stages are hit.
MOMENTS = (0.3, 2, 6)


def seconds_to_stop(model, data, moment):
    """From a Ctrl-C until the fit has ended. A fit that ends before it starts again."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    # Another process sends it, since a thread would have to wait for the interpreter's lock.
    script = f"sleep {moment}; kill -INT {os.getpid()}"
    sent = time() + moment
    with subprocess.Popen(["sh", "-c", script]), suppress(KeyboardInterrupt):
        while True:
            model.fit(*data)
    signal.signal(signal.SIGINT, previous)
    return time() - sent


def slowest_stop(name, size, n, **options):
    """Random labels are the slow case."""
    path, params = import_path(name), LEARNERS[name].params | options
    warm_up_estimator(path, params)
    data = sample(size, n)[0], np.random.default_rng(0).random(size) < 0.5
    return max(seconds_to_stop(make_estimator(path, params), data, moment) for moment in MOMENTS)


def measure():
    stops = {"`search` with `exact`": slowest_stop("search", 4096, 56, exact=True)}
    for name, learner in LEARNERS.items():
        shape = (4096, 56) if learner.max_train_size else (100_000, 256)
        stops[f"`{name}`"] = slowest_stop(name, *shape)
    name = max(stops, key=stops.get)
    what = f"Ctrl-C during a long fit: the slowest stop of any learner ({name}) / 1 s"
    yield Ratio(what, stops[name], 1, at_most=2)
