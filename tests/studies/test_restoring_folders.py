"""Setting a study up again, as `reproduce` does, when its corpus is a folder of classes."""

import pytest

from shufflelab.common.errors import InputError
from shufflelab.pipeline.corpora import build_corpus
from shufflelab.pipeline.plan import StudyPlan, corpus_request, corpus_sources
from shufflelab.pipeline.restoring import restore
from shufflelab.pipeline.study_files import load_study


@pytest.fixture
def study_of(tmp_path, finished, monkeypatch):
    """Finish a study of the folders `train` and `test`, whose files have the same names."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for part in ("train", "test"):
        (tmp_path / part).mkdir()
        (tmp_path / part / ".DS_Store").write_text("hidden")
        for name in ("blue", "green", "red"):
            lines = (f"{name}{part}{row}\n" for row in range(8))
            (tmp_path / part / f"{name}.txt").write_text("".join(lines))

    def finish(**keys):
        keys = {key: text.format(here=tmp_path) for key, text in keys.items()}
        return finished(corpus={"kind": "labelled", **keys}, learners=["majority"])

    return finish


def restored(results, scratch, data_source=None):
    """Whether the restored study has the same runs on the same corpus, and the changed files."""
    found = restore(results, scratch, data_source)
    plan = StudyPlan(load_study(found.study_file), found.study_file.parent, scratch)
    (recipe,) = plan.corpora.values()
    content, _ = build_corpus(corpus_request(recipe), **corpus_sources(recipe, scratch))
    (original,) = results.folder.parents[1].glob("cache0/*/content.json")
    run_ids = {run.run_id for batch in plan.batches.values() for run in batch.runs}
    is_same = content == original.read_text() and run_ids == set(results.runs["run_id"])
    return is_same, found.changed_files


@pytest.mark.parametrize(
    "keys",
    [
        {"file": "train"},
        {"file": "./train/"},
        {"file": "{here}/train"},
        {"file": "~/train"},
        {"file": "train", "test_file": "test"},
    ],
)
def test_a_folder_is_restored_from_where_it_was(study_of, tmp_path, keys):
    assert restored(study_of(**keys), tmp_path / "scratch") == (True, [])


@pytest.mark.parametrize("file", ["train", "{here}/train"])
@pytest.mark.parametrize("source", ["sent", "sent/train"])
def test_a_moved_folder_is_found_in_the_data_source(study_of, tmp_path, file, source):
    results = study_of(file=file)
    (tmp_path / "sent").mkdir()
    (tmp_path / "train").rename(tmp_path / "sent" / "train")
    assert restored(results, tmp_path / "scratch", tmp_path / source) == (True, [])


@pytest.mark.parametrize("file", ["train", "{here}/train"])
def test_a_class_that_was_added_later_is_left_out(study_of, tmp_path, file):
    results = study_of(file=file)
    (tmp_path / "train" / "pink.txt").write_text("pink\nrose\n")
    assert restored(results, tmp_path / "scratch") == (True, [])


def test_a_changed_class_is_named(study_of, tmp_path):
    results = study_of(file="train")
    (tmp_path / "train" / "red.txt").write_text("rose\nruby\n")
    assert restored(results, tmp_path / "scratch") == (False, ["train/red.txt"])


def test_a_missing_class_is_asked_for(study_of, tmp_path):
    results = study_of(file="train")
    (tmp_path / "train" / "red.txt").unlink()
    with pytest.raises(InputError, match=r"red\.txt \(SHA-256 .* --data-source"):
        restore(results, tmp_path / "scratch")


def test_a_missing_folder_is_asked_for(study_of, tmp_path):
    results = study_of(file="train")
    (tmp_path / "train").rename(tmp_path / "elsewhere")
    with pytest.raises(InputError, match=r"blue\.txt \(SHA-256 .* --data-source"):
        restore(results, tmp_path / "scratch")
