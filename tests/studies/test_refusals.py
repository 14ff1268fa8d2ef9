"""Mistakes in a study file are refused before any job, with the key and a way out."""

import pytest

from shufflelab.common.errors import InputError
from shufflelab.workflow.launch import run_studies

BASE = {"corpus": "{kind: builtin}", "learners": "[greedy]"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"repeets": "3"}, "'repeets'. Did you mean 'repeats'"),
        ({"grid": "{N: [8]}"}, "grid: unknown key 'N'. Did you mean 'n'"),
        ({"grid": "{n: [8, eight]}"}, r"grid.n\[1\]: should be a valid integer"),
        ({"grid": "{n: [8, 8]}"}, "listed twice"),
        ({"grid": "{n: []}"}, "grid.n"),
        ({"grid": "{noise: 10}"}, "grid.noise.*0.5"),
        ({"grid": "{n: 4, target_length: 5}"}, "grid.target_length.*raise n"),
        ({"grid": "{target: xy}"}, "'x' in xy is not in the alphabet"),
        ({"grid": "{n: 2000000}"}, "grid.n.*1000000"),
        ({"grid": "{train_size: 20000}", "learners": "[kernel]"}, "up_to"),
        ({"repeats": "1000000000"}, "limit of 200,000 runs"),
        ({"corpus": "{kind: builtin, alphabet: 0123}"}, "corpus.alphabet.*quotes"),
        ({"corpus": "{kind: nfs}"}, "Did you mean 'nsf'"),
        ({"corpus": "{kind: nsf, train_years: 1992}"}, "1992 is in train_years and test_years"),
        ({"corpus": "{kind: text, train_files: gone.txt}"}, "no file .*gone.txt"),
        ({"learners": "[gready]"}, "Did you mean 'greedy'"),
        ({"learners": "[greedy, greedy]"}, "an id of its own"),
        ({"learners": "[{name: greedy, params: {ration: 1}}]"}, "Did you mean 'ratio'"),
        ({"learners": "[{name: greedy, grid: {ratio: [1, -1]}}]"}, "ratio must be a positive"),
        ({"learners": "['absent:Model']"}, "no module 'absent'"),
        ({"seed": "1\nseed: 2"}, "line 4: the key 'seed' appears twice"),
        ({"version": "2"}, "newer shufflelab"),
    ],
)
def test_a_mistake_is_named(tmp_path, keys, message):
    path = tmp_path / "study.yaml"
    path.write_text("\n".join(f"{key}: {value}" for key, value in (BASE | keys).items()))
    config = {"study": path, "output": tmp_path, "cache": tmp_path}
    with pytest.raises(InputError, match=message):
        run_studies(config, dry_run=True)
