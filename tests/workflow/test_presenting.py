"""What an edit of a study's figures and tables makes again, and what a bad figure leaves."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
import yaml
from fontTools.subset import Options

from shufflelab import SNAKEFILE
from shufflelab.common.errors import InputError
from shufflelab.reporting.figures import files, style
from shufflelab.workflow.launch import run_studies

# Only drawing shows that its words take all the room.
CROWDED = {"x": "n", "width": 2, "height": 1.2, "title": "A very long title. " * 12}
STUDY = {
    "corpus": {"kind": "text", "train_files": ["book.txt"], "alphabet": "abcd"},
    "grid": {"n": [8, 12], "train_size": [40]},
    "test_size": 40,
    "repeats": 3,
    "learners": ["greedy"],
    "tables": {"short": {"digits": 3}, "long": {"digits": 5}},
    "figures": {"custom": {"first": {"x": "n"}, "second": {"x": "n", "kind": "points"}}},
}
FIGURES = ["first", "second", "main"]


def with_figures(**custom):
    return {"figures": {"custom": STUDY["figures"]["custom"] | custom}}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A project whose study has been run once, with a bad figure before its good ones."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "book.txt").write_text("".join(np.random.default_rng(0).choice([*"abcd"], 20_000)))
    custom = {"crowded": CROWDED} | STUDY["figures"]["custom"]
    study = STUDY | {"figures": {"custom": custom}}
    (folder / "mine.yaml").write_text(yaml.safe_dump(study, sort_keys=False))
    command = [sys.executable, "-m", "shufflelab", "run", "mine.yaml"]
    return folder, subprocess.run(command, cwd=folder, capture_output=True, text=True)


class Project:
    """A copy of that project in the current folder, without the bad figure."""

    results = Path("results/mine")

    def __init__(self, monkeypatch):
        self.drawn, rendered = [], files.rendered

        def noted(drawing):
            self.drawn.append(drawing.plot.name)
            return rendered(drawing)

        monkeypatch.setattr(files, "rendered", noted)
        assert not self.run().has_failed

    def run(self, **keys):
        """`drawn` then has the figures that were drawn, and `written` the files that changed."""
        Path("mine.yaml").write_text(yaml.safe_dump(STUDY | keys, sort_keys=False))
        before = self._times()
        self.drawn.clear()
        ending = run_studies({"study": "mine.yaml"})
        self.written = {name for name, _ in self._times().items() - before.items()}
        return ending

    def _times(self):
        paths = [*self.results.glob("figures/*"), *self.results.glob("tables/*")]
        return {f"{path.parent.name}/{path.name}": path.stat().st_mtime_ns for path in paths}


@pytest.fixture
def project(first_run, tmp_path, monkeypatch):
    shutil.copytree(first_run[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Project(monkeypatch)


def listed(results):
    return [entry["name"] for entry in json.loads((results / "figures/index.json").read_text())]


def test_a_figure_with_no_room_is_named_at_the_end_and_all_else_is_made(first_run):
    folder, done = first_run
    assert done.returncode == 1
    last = done.stderr.splitlines()[-1]
    assert "mine: the figure crowded is not drawn" in last
    assert "leave no room" in last
    results = folder / "results/mine"
    assert listed(results) == FIGURES
    page = (results / "report.html").read_text()
    assert all(f'id="figure-{name}"' in page for name in FIGURES)
    assert (results / "tables/short.tex").is_file()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"x": "n", "width": 1, "height": 1, "font_size": 20}, "leave no room"),
        ({"learners": ["gready"]}, "greedy"),
    ],
)
def test_a_figure_that_cannot_work_is_named_with_its_study_before_any_run(
    first_run, tmp_path, monkeypatch, options, words
):
    monkeypatch.chdir(tmp_path)
    shutil.copy(first_run[0] / "book.txt", ".")
    Path("mine.yaml").write_text(yaml.safe_dump(STUDY | with_figures(tiny=options)))
    with pytest.raises(InputError, match=rf"(?s)mine\.yaml.*figures\.custom\.tiny.*{words}"):
        run_studies({"study": "mine.yaml"})
    assert not Path("results").exists()
    assert not Path(".shufflelab/runs").exists()


def test_a_figure_that_goes_bad_leaves_no_old_files_and_fails_until_it_is_mended(project):
    for _ in range(2):
        ending = project.run(**with_figures(first=CROWDED))
        assert ending.has_failed
        assert "mine: the figure first is not drawn" in ending.messages[-1]
        assert not project.drawn
        assert not list(project.results.glob("figures/first.*"))
    assert not project.run().has_failed
    assert project.drawn == ["first"]


def test_an_edit_of_digits_writes_that_table_and_draws_nothing(project):
    project.run(tables=STUDY["tables"] | {"short": {"digits": 1}})
    assert not project.drawn
    of_tables = project.written - {"tables/index.json", "tables/macros.tex"}
    assert of_tables == {"tables/short.tex", "tables/short.md", "tables/short.csv"}


def test_an_edit_of_a_figure_draws_that_figure_alone(project):
    project.run(**with_figures(second={"x": "n", "kind": "points", "title": "Points"}))
    assert project.drawn == ["second"]
    assert {name.partition(".")[0] for name in project.written} == {
        "figures/second",
        "figures/index",
    }


def test_an_edit_of_the_description_draws_nothing_and_reaches_the_page(project):
    project.run(description="Told anew.")
    assert not project.drawn
    assert not project.written
    assert "Told anew." in (project.results / "report.html").read_text()


def test_an_edit_of_the_average_draws_every_figure(project):
    project.run(figures=STUDY["figures"] | {"average": "mean"})
    assert project.drawn == FIGURES


def test_a_standard_figure_returns_once_its_namesake_is_taken_out(project):
    standard = (project.results / "figures/main.png").read_bytes()
    project.run(**with_figures(main={"x": "n", "kind": "bars"}))
    assert project.drawn == ["main"]
    assert (project.results / "figures/main.png").read_bytes() != standard
    project.run()
    assert (project.results / "figures/main.png").read_bytes() == standard


def test_a_deleted_figure_returns_as_it_was_whatever_the_callers_matplotlib_settings(project):
    image = project.results / "figures/first.png"
    before = image.read_bytes()
    image.unlink()
    with mpl.rc_context({"axes.facecolor": "pink"}):
        project.run()
        assert mpl.rcParams["axes.facecolor"] == "pink"
    assert project.drawn == ["first"]
    assert image.read_bytes() == before


def test_snakemake_redoes_only_what_the_command_left_undone(first_run):
    command = [sys.executable, "-m", "snakemake", "-s", SNAKEFILE, "-n"]
    command += ["--config", "study=mine.yaml"]
    done = subprocess.run(command, cwd=first_run[0], capture_output=True, text=True)
    assert re.findall(r"rule (\w+):", done.stdout + done.stderr) == ["figures", "report", "all"]


def test_the_index_is_made_before_plot_fails_for_one_figure(first_run, tmp_path, shufflelab):
    for name in "a", "b":
        (tmp_path / "results" / name).mkdir(parents=True)
        for file in "runs.csv", "provenance.json":
            shutil.copy(first_run[0] / "results/mine" / file, tmp_path / "results" / name)
    done = shufflelab("plot", "results/all", code=1)
    assert done.stderr.count("the figure crowded is not drawn") == 2
    assert (tmp_path / "results/all/report.html").is_file()
    assert listed(tmp_path / "results/b") == FIGURES


def test_a_pdf_embeds_its_font_and_leaves_the_font_library_as_it_was():
    usual = Options().drop_tables
    with mpl.rc_context(style.rc_params()):
        figure = style.blank_figure(2, 1)
    figure.text(0.1, 0.5, "fit to λ")
    assert b"/FontFile2" in files.figure_bytes(figure, "pdf")
    assert Options().drop_tables == usual
