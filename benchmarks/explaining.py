"""What `predict --explain` and `learn --report` add, within one process that has loaded all."""

import io
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import Ratio, sample, seconds
from shufflelab.cli.learn import learn
from shufflelab.cli.predict import predict
from shufflelab.common.cells import csv_text
from shufflelab.models.model_file import load_model


def _seconds(command, *arguments, rounds, **flags):
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")):
        return seconds(lambda: command(*arguments, **flags), rounds)


def measure():
    strings, _ = sample(4000, n=32)
    # Many faint cues, so that the scorecard is long and many of its patterns are in each string.
    rng = np.random.default_rng(0)
    cues = {a + b: rng.normal() for a in "abcdefgh" for b in "abcdefgh"}
    votes = np.array([sum(cues[cue] for cue in cues if cue in string) for string in strings])
    rows = [("string", "label"), *zip(strings, (votes > np.median(votes)).tolist(), strict=True)]
    with TemporaryDirectory() as folder:
        train, new, model, page = (Path(folder, name) for name in ("a.csv", "b.csv", "m", "r"))
        train.write_text(csv_text(rows[:601]))
        new.write_text(csv_text(rows))
        for learner in ("rules", "scorecard"):
            flags = {"learner": learner, "output": model, "rounds": 1}
            reported = _seconds(learn, train, report=page, **flags)
            plain = _seconds(learn, train, **flags)
            yield Ratio(f"learn --report / learn, with {learner}", reported, plain, at_most=1.5)
            size = load_model(model).hypothesis.size
            yield Ratio(
                f"predict --explain / predict, 4,000 strings, {learner} of {size} patterns",
                _seconds(predict, model, new, explain=True, rounds=2),
                _seconds(predict, model, new, rounds=2),
                at_most=10,
            )
