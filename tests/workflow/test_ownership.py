"""Only what shufflelab wrote is replaced or removed."""

import json
import shutil
from pathlib import Path

import pytest

from shufflelab.common.errors import InputError
from shufflelab.common.places import cache_in
from shufflelab.common.receipts import OutputFolder
from shufflelab.workflow.graph import Workflow
from shufflelab.workflow.launch import exclusive
from shufflelab.workflow.settings import Settings

FIRST_RELEASE = Path(__file__).parents[1] / "formats" / "v1"


def write(folder, **files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def names(folder):
    return {path.name for path in folder.iterdir()}


def destination(output, study=FIRST_RELEASE / "one.yaml", **config):
    settings = Settings.from_config({"study": study, "output": output, "cache": output} | config)
    return Workflow(settings).collect(Path(study).stem)


@pytest.mark.parametrize("name", ["summary.csv", "report.html", "runs.csv", "tables/index.json"])
def test_a_study_is_refused_before_it_runs_if_it_would_replace_a_users_file(tmp_path, name):
    write(tmp_path / "one", **{name: "mine"})
    with pytest.raises(InputError, match=f"{name} exists.*--overwrite"):
        destination(tmp_path)
    assert destination(tmp_path, overwrite=True).folder == tmp_path / "one"


def test_results_are_replaced_only_by_their_own_unvaried_study(tmp_path):
    stored = {name: (FIRST_RELEASE / name).read_text() for name in ("runs.csv", "provenance.json")}
    OutputFolder(tmp_path / "one").replace("collect", stored)
    assert not destination(tmp_path).is_current
    write(tmp_path, **{"one.yaml": "corpus: {kind: builtin}\nlearners: [greedy]\n"})
    with pytest.raises(InputError, match="another study file"):
        destination(tmp_path, tmp_path / "one.yaml")
    provenance = json.loads((tmp_path / "one" / "provenance.json").read_text())
    write(
        tmp_path / "one",
        **{"provenance.json": json.dumps(provenance | {"study_file": "../one.yaml"})},
    )
    assert not destination(tmp_path, tmp_path / "one.yaml").is_current
    with pytest.raises(InputError, match="without --set"):
        destination(tmp_path, tmp_path / "one.yaml", set=["repeats=2"])


def test_a_step_removes_its_own_outdated_files_and_no_others(tmp_path):
    folder = OutputFolder(tmp_path)
    folder.replace("figures", {f"figures/{name}": "ours" for name in ("a.pdf", "b.pdf", "c.pdf")})
    write(tmp_path, **{"figures/c.pdf": "touched up", "figures/d.pdf": "mine"})
    with pytest.raises(InputError, match="--overwrite"):
        folder.replace("figures", {"figures/a.pdf": "new", "figures/d.pdf": "new"})
    assert (tmp_path / "figures/a.pdf").read_text() == "ours"
    folder.replace("figures", {"figures/a.pdf": "new"})
    assert names(tmp_path / "figures") == {"a.pdf", "c.pdf", "d.pdf"}


def test_an_edited_result_is_kept_beside_the_new_one(tmp_path, capsys):
    folder = OutputFolder(tmp_path)
    for text in ("mine", "mine again"):
        folder.replace("tables", {"error.tex": "ours", "time.tex": "ours"})
        write(tmp_path, **{"error.tex": text})
    folder.add("plot", {"error.tex": "redrawn", "time.tex": "redrawn"})
    folder.replace("tables", {"error.tex": "new", "time.tex": "new"})
    assert {path.name: path.read_text() for path in tmp_path.glob("*.tex")} == {
        "error.tex": "new",
        "time.tex": "new",
        "error.edited.tex": "mine",
        "error.edited-2.tex": "mine again",
    }
    assert "so it is kept as error.edited.tex" in capsys.readouterr().err


def test_plot_leaves_a_users_files_alone(shufflelab, tmp_path):
    write(tmp_path, **{"out/summary.csv": "mine"})
    assert "--overwrite" in shufflelab("plot", FIRST_RELEASE, "--output", "out", code=1).stderr
    assert names(tmp_path / "out") == {"summary.csv"}


def test_a_step_leaves_alone_another_whose_name_begins_like_its_own(tmp_path):
    for step in ("greedy-10", "greedy-1"):
        OutputFolder(tmp_path).replace(step, {f"{step}.json": ""})
    assert {"greedy-1.json", "greedy-10.json"} <= names(tmp_path)


def test_a_summary_of_the_users_beside_our_runs_is_not_taken_for_ours(tmp_path):
    provenance = (FIRST_RELEASE / "provenance.json").read_text()
    OutputFolder(tmp_path).replace("collect", {"provenance.json": provenance})
    write(tmp_path, **{"summary.csv": "mine"})
    with pytest.raises(InputError, match="--overwrite"):
        OutputFolder(tmp_path).check(["summary.csv"])


def test_setting_a_key_to_its_own_value_leaves_the_study_unvaried(tmp_path):
    assert destination(tmp_path, set=["repeats=3"]).request.overrides == []
    assert destination(tmp_path, set=["repeats=4"]).request.overrides == ["repeats=4"]


def test_plot_refuses_to_draw_one_study_into_the_folder_of_another(shufflelab, tmp_path):
    shutil.copytree(FIRST_RELEASE.with_name("v2") / "two", tmp_path / "two")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    refused = shufflelab("plot", FIRST_RELEASE, "--output", "two", "--overwrite", code=1)
    assert "results of another study" in refused.stderr
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


def test_a_cache_among_the_users_files_keeps_to_a_folder_of_its_own(lab):
    mine = {"progress/thesis.json": "mine", "lock": "mine", "runs/a.json": "mine"}
    write(lab.folder, **mine)
    lab.write(learners=["probes:Constant"])
    before = names(lab.folder)
    lab.run("--cache", ".")
    assert {name: (lab.folder / name).read_text() for name in mine} == mine
    assert names(lab.folder) - before == {".shufflelab", ".snakemake", "results"}


def test_a_folder_is_the_cache_itself_only_if_it_holds_nothing_else(tmp_path):
    write(tmp_path, **{"shared/notes.txt": "mine"})
    assert cache_in(tmp_path / "shared") == tmp_path / "shared" / ".shufflelab"
    assert cache_in(tmp_path / "new") == tmp_path / "new"
    with exclusive(tmp_path / "new", is_wanted=True):
        assert cache_in(tmp_path / "new") == tmp_path / "new"
