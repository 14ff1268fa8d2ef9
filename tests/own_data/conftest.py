import sys
from types import SimpleNamespace

import pytest

from shufflelab.cli.main import main


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file in the current folder, which is a fresh one."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path.relative_to(tmp_path)

    return write_file


@pytest.fixture
def command(write, monkeypatch, capsys):
    """The command within this process, which saves its imports. `error` is its last words."""

    def run(*arguments, fails=False):
        monkeypatch.setattr(sys, "argv", ["shufflelab", *map(str, arguments)])
        monkeypatch.setattr(sys, "path", list(sys.path))
        with pytest.raises(SystemExit) as ending:
            main()
        out, err = capsys.readouterr()
        assert bool(ending.value.code) == fails, (ending.value.code, err)
        return SimpleNamespace(out=out, err=err, error=ending.value.code)

    return run
