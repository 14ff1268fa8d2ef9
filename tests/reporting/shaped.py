"""Invented results of a sweep over n, noise and two parameters, for the tests of shapes."""

from itertools import product

import numpy as np
import pandas as pd

from tests.invented import invented

WIDTHS, DEPTHS = (8, 16, 32), (1, 2, 4)


def swept(repeats=6, **study):
    """`net` gains from width and depth, and takes longer. `greedy` has no parameters."""
    rng, rows = np.random.default_rng(0), []
    settings = [("greedy", np.nan, np.nan), *product(["net"], WIDTHS, DEPTHS)]
    for n, repeat in product((16, 24, 32), range(repeats)):
        hardness = rng.uniform(0, 0.1)
        for noise, (learner, width, depth) in product((0.0, 0.1), settings):
            is_net = learner == "net"
            own = 0.8 / width + 0.06 / depth if is_net else 0.09
            rows.append(
                {"n": n, "noise": noise, "repeat": repeat, "learner": learner}
                | {"param_width": width, "param_depth": depth}
                | {"test_error": hardness + n / 400 + noise / 2 + own + rng.uniform(0, 0.03)}
                | {"fit_seconds": (width * depth / 100 if is_net else 0.03) * rng.uniform(1, 1.3)}
            )
    learners = [{"name": "greedy"}, {"name": "net", "grid": {"width": WIDTHS, "depth": DEPTHS}}]
    return as_results(pd.DataFrame(rows), ["n", "noise"], {"learners": learners} | study)


def as_results(runs, axes, study):
    runs = runs.assign(run_id=runs.index.astype(str), machine="one", threads=1, hypothesis=None)
    columns = [*axes, "learner", *runs.filter(like="param_")]
    notes = {"axes": {"": axes}, "corpora": {"": "invented strings"}}
    if "corpus" in axes:
        notes["corpora"] = {name: name for name in runs["corpus"]}
    about = {"study": study, "notes": notes, "axis_columns": columns}
    return invented(runs if "status" in runs else runs.assign(status="ok"), about)
