"""--help speaks of files and numbers, and not of Python's types."""

import re

import pytest
import typer
from typer.testing import CliRunner

from shufflelab.cli.main import app


@pytest.mark.parametrize("command", typer.main.get_command(app).commands)
def test_help_names_no_python_type(command):
    text = CliRunner().invoke(app, [command, "--help"]).output
    assert "Options:" in text
    assert not re.search(r"<(str|int|float|path|list|file|dir)|\[\[", text)


def test_usage_shows_what_is_optional_and_what_repeats():
    assert "run [OPTIONS] [STUDY]...\n" in CliRunner().invoke(app, ["run", "--help"]).output
