"""Running a page's examples in an empty folder.

A `pycon` block is a doctest and an `sh` block runs in bash. A comment on the line above a block
changes that: `file: NAME` saves it, `output` says that the commands before printed these lines, and
`not run: REASON` skips it. A page with the comment `needs: nsf` finds the NSF archive in `./nsf`,
and `needs: PROGRAM` above a block skips it where that program is missing.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.doc_tables import ROOT

BLOCK = re.compile(r"^(?:<!-- ([^\n]*?) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)


def _lacks_program(note):
    program = note.removeprefix("needs: ")
    return program not in (note, "nsf") and not shutil.which(program)


def run_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "reference").symlink_to(ROOT / "results" / "reference")
    if "<!-- needs: nsf -->" in page.read_text(encoding="utf-8"):
        if not (ROOT.parent / "shared" / "nsf").is_dir():
            pytest.skip("../shared/nsf is absent; it is not part of the repository")
        (tmp_path / "nsf").symlink_to(ROOT.parent / "shared" / "nsf")
    names, printed = {}, ""
    for note, language, code in BLOCK.findall(page.read_text(encoding="utf-8")):
        if note.startswith("file: "):
            Path(note.removeprefix("file: ")).parent.mkdir(parents=True, exist_ok=True)
            Path(note.removeprefix("file: ")).write_text(code, encoding="utf-8")
        elif note == "output":
            for line in code.splitlines():
                assert line.strip() in printed or line.strip() == "…", printed
        elif note.startswith("not run: ") or _lacks_program(note):
            continue
        elif language == "sh":
            done = subprocess.run(["bash", "-ec", code], capture_output=True, encoding="utf-8")
            printed = done.stdout + done.stderr
            assert done.returncode == 0, printed
        elif language == "pycon":
            example = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(example, clear_globs=False).failed == 0
            names = example.globs
        else:
            assert language != "python", "Write it as pycon, or mark it as a file."
