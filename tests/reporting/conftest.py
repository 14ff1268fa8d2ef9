import shutil

import pytest

from shufflelab.common.bundle import BUNDLE


@pytest.fixture
def reference(tmp_path):
    """`reference(name)` copies a study's result tables, and nothing else, to a new folder."""

    def copy(name):
        (tmp_path / name).mkdir()
        for file in ("runs.csv", "provenance.json"):
            shutil.copy(BUNDLE / "results" / "reference" / name / file, tmp_path / name)
        return tmp_path / name

    return copy
