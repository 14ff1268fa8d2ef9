"""The index, redrawn from the reference results, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import pandas as pd
import pytest

from shufflelab.analysis.results import Results
from shufflelab.common.bundle import BUNDLE, shipped_studies
from shufflelab.common.outputs import write_files
from shufflelab.experiments.claims import claims_frame
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.reporting.figures import render_figures
from shufflelab.reporting.options import PlotOptions
from shufflelab.reporting.pages import render_index
from shufflelab.reporting.tables import render_tables

BROWSER = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
# A headless window cannot be as narrow as a phone, but a frame can.
PROBE = """
<iframe width="375" srcdoc="PAGE"></iframe><iframe width="1280" srcdoc="PAGE"></iframe>
<script>onload = () => {
  const facts = [...document.querySelectorAll("iframe")].map(({contentDocument: page}) => {
    page.querySelectorAll("details").forEach(fold => fold.open = true);
    return {
      overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
      drawn: [...page.images].filter(image => image.naturalWidth).length,
      first: page.querySelector("table, figure").className,
    };
  });
  document.body.textContent = JSON.stringify(facts);
}</script>
"""


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    root = tmp_path_factory.mktemp("redrawn")
    for name in shipped_studies():
        shutil.copytree(BUNDLE / "results" / "reference" / name, root / name)
        results = Results.read(root / name)
        reporter = EXPERIMENTS[results.study["kind"]].reporter()
        write_files(root / name, render_figures(results, reporter, PlotOptions(formats=("png",))))
        write_files(root / name, render_tables(results, reporter))
    folders = [root / name for name in shipped_studies()]
    claims = claims_frame(map(Results.read, folders))
    write_files(root / "all", render_index(folders, claims, root / "all"))
    return root / "all"


def test_the_reference_tables_and_verdicts_follow_from_the_reference_runs(index):
    stored = BUNDLE / "results" / "reference"
    for table in stored.glob("*/tables/*.md"):
        assert table.read_bytes() == (index.parent / table.relative_to(stored)).read_bytes(), table
    assert pd.read_csv(index / "claims.csv").equals(pd.read_csv(stored / "all" / "claims.csv"))


@pytest.mark.skipif(not BROWSER, reason="Chromium is not installed")
def test_the_index_needs_no_network_and_fits_a_phone(index, tmp_path):
    page = (index / "report.html").read_text(encoding="utf-8")
    assert not re.search(r'<(?:script|link|img)[^>]*(?:src|href)="(?!data:)', page)
    probe = tmp_path / "probe.html"
    probe.write_text(PROBE.replace("PAGE", html.escape(page)), encoding="utf-8")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync", "dump-dom"]
    flags += ["disable-background-networking", "disable-component-update"]
    flags += [f"user-data-dir={tmp_path / 'profile'}", *["no-sandbox"] * (os.geteuid() == 0)]
    command = [BROWSER, *(f"--{flag}" for flag in flags), probe.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    figures = len(list(index.parent.glob("*/figures/*.png")))
    expected = {"overflow": 0, "drawn": figures, "first": "claims"}
    assert json.loads(re.search(r"<body>(.*)</body>", shown)[1]) == [expected] * 2
