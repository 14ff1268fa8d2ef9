"""The processor time of a fit counts work wherever it is done, and no waiting."""

import subprocess
import sys
import threading
import time

import numpy as np

from shufflelab.evaluation.fitting import Examples, fit

TWO_STRINGS = Examples(["a", "b"], np.array([True, False]))
WORK = "import time\nwhile time.thread_time() < 0.1: pass"


class Doing:
    def __init__(self, action):
        self.action = action

    def fit(self, strings, labels):
        self.action()


def cpu_seconds(action):
    return fit(Doing(action), TWO_STRINGS).time_columns["fit_cpu_seconds"]


def test_waiting_is_no_work():
    assert cpu_seconds(lambda: time.sleep(0.3)) < 0.15


def test_threads_count():
    def in_a_thread():
        thread = threading.Thread(target=exec, args=(WORK, {}))
        thread.start()
        thread.join()

    assert cpu_seconds(in_a_thread) >= 0.09


def test_finished_child_processes_count():
    assert cpu_seconds(lambda: subprocess.run([sys.executable, "-c", WORK], check=True)) >= 0.07


def test_tuning_counts(finished, own_module):
    own_module(
        "import time\n"
        "class Busy:\n"
        "    def __init__(self, answer=0): self.answer = answer\n"
        "    def predict(self, strings): return [self.answer] * len(strings)\n"
        "    def fit(self, strings, labels):\n"
        "        end = time.process_time() + 0.01\n"
        "        while time.process_time() < end: pass\n"
    )
    runs = finished(
        corpus={"kind": "uniform", "alphabet": "ab"},
        grid={"n": 4, "train_size": 64, "target": "aab"},
        repeats=1,
        learners=[{"name": "mine:Busy", "tune": {"answer": [0, 1]}}],
    ).runs
    # Two choices in five folds, and the last fit.
    assert runs["fit_cpu_seconds"][0] >= 0.109
