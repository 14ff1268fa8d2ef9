import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# No deadline: the first example pays for compilation.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[1]


def pytest_collection_modifyitems(items):
    """A test is slow too if it starts the command, Snakemake or a browser."""
    for item in items:
        if {"shufflelab", "lab", "results", "site"} & set(getattr(item, "fixturenames", ())):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def shared():
    """`shared("nsf")` is a path to data that lives beside the checkout, or skips the test."""

    def find(name):
        path = ROOT.parent / "shared" / name
        if not path.exists():
            pytest.skip(f"../shared/{name} is absent; it is not part of the repository")
        return path

    return find


@pytest.fixture
def shufflelab(tmp_path):
    """Run the command in `tmp_path` and check its exit code."""

    def run(*arguments, code=0, cwd=tmp_path, **options):
        command = [sys.executable, "-m", "shufflelab", *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", **options)
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
