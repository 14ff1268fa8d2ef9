"""The stored reference tables and verdicts are those that the stored runs give."""

import pandas as pd
import pytest

from shufflelab.common.bundle import BUNDLE, shipped_studies
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.opening import open_results
from shufflelab.reporting.tables.files import render_tables

STORED = BUNDLE / "results" / "reference"


def as_text(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped_studies())
def test_the_reference_tables_and_verdicts_follow_from_the_reference_runs(name):
    results = open_results(STORED / name)
    files = render_tables(results, EXPERIMENTS[results.study.kind].reporter())
    tables = list(results.folder.glob("tables/*.md"))
    assert tables
    for table in tables:
        assert table.read_text(encoding="utf-8") == files[f"tables/{table.name}"], table
    listed = as_text(STORED / "all" / "claims.csv").query("study == @name")
    own = as_text(STORED / name / "tables/claims.csv") if "tables/claims.csv" in files else []
    assert sorted(listed.to_numpy().tolist()) == sorted(pd.DataFrame(own).to_numpy().tolist())
