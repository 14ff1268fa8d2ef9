"""Setting a finished study up again from its result folder alone."""

import json
import shutil
from collections.abc import Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shufflelab.analysis.results import Results
from shufflelab.common.bundle import BUNDLE
from shufflelab.common.errors import InputError
from shufflelab.common.states import has_any_digest, is_hidden, is_in_state, source_digest_now
from shufflelab.pipeline.study_files import check_name


@dataclass(frozen=True)
class Restored:
    study_file: Path
    changed_files: list[str]
    """The user's data files and modules whose content is not what the results were made from."""


def restore(results: Results, scratch: Path, data_source: Path | None = None) -> Restored:
    """Write the study file into `scratch`, beside its code and links to the user's data files.

    The study's `figures` are left out, since they may name files that no run depends on.
    """
    study = {key: value for key, value in results.study.as_json().items() if key != "figures"}
    known: dict[str, list[str]] = {}
    for file in results.record.data_files:
        known.setdefault(file.name, []).append(file.sha256)
    typed = {text for text in _data_files(study) if Path(text).name in known}
    # An absolute folder is made anew too, since it may have moved or gained a class.
    moved: dict[Path, Path] = {}
    for number, (key, text) in enumerate(_class_folders(study, known)):
        path = Path(text).expanduser()
        typed |= {f"{text}/{name}" for name in _class_files(results, key, path, data_source)}
        if path.is_absolute():
            moved.setdefault(path, scratch / f"classes-{number}" / path.name)
            study = _replaced(study, text, str(moved[path]))
    read_by_learners = results.record.files_read
    for text, sha256 in read_by_learners.items():
        known.setdefault(Path(text).name, []).append(sha256)
    typed |= read_by_learners.keys()
    # Deep enough that every ../ stays inside.
    steps_up = [text.count("..") for text in (*typed, *results.record.folders_listed)]
    folder = scratch.joinpath(*["study"] * (1 + max(steps_up, default=0)))
    folder.mkdir(parents=True)
    changed = _copy_code(results, folder)
    for number, text in enumerate(sorted(typed)):
        digests, path = known[Path(text).name], Path(text).expanduser()
        found = _find(path, digests, _original_folder(results), data_source)
        changed += [text] if not has_any_digest(found, digests) else []
        link = scratch / str(number) / path.name if path.is_absolute() else folder / path
        if path.parent in moved:
            link = moved[path.parent] / path.name
        if path.is_absolute() and found != path:
            study = _replaced(study, text, str(link))
        link.parent.mkdir(parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(found.resolve())
    _fill_listed_folders(results, folder)
    check_name(results.name)
    study_file = folder / f"{Path(results.name).name}.yaml"
    study_file.unlink(missing_ok=True)  # It may be a link to the user's own.
    study_file.write_text(json.dumps(study, ensure_ascii=False), "utf-8")
    return Restored(study_file, changed)


def _fill_listed_folders(results: Results, folder: Path) -> None:
    """Link the other files of the folders that a learner listed, whose names it may count on."""
    for name in results.record.folders_listed:
        if Path(name).expanduser().is_absolute():
            continue
        (folder / name).mkdir(parents=True, exist_ok=True)
        places = (_original_folder(results) / name, Path(name))
        for file in next((place.iterdir() for place in places if place.is_dir()), ()):
            link = folder / name / file.name
            if file.is_file() and not is_hidden(file.name) and not link.exists():
                link.symlink_to(file.resolve())


def edited_in_project(results: Results) -> list[str]:
    """The user's modules whose code, where the study has them now, is not that of the copies."""
    edited = []
    for name in results.record.code or ():
        places = (_original_folder(results) / name, Path(name))
        own = next(filter(Path.is_file, places), None)
        if own and source_digest_now(own) != source_digest_now(results.folder / "code" / name):
            edited.append(name)
    return edited


def _class_folders(value: Any, files: Container[str]) -> Iterator[tuple[str, str]]:
    """The keys and texts of labelled corpora that name none of these files, but a folder."""
    if isinstance(value, dict) and value.get("kind") == "labelled":
        for key in ("file", "test_file"):
            if isinstance(text := value.get(key), str) and Path(text).name not in files:
                yield key, text
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _class_folders(inner, files)


def _class_files(results: Results, key: str, path: Path, data_source: Path | None) -> list[str]:
    """The names of a folder's classes, by the corpus that fits its content or else its name."""
    places = [_original_folder(results) / path, path, *_in(data_source, path)]
    candidates = []
    for name, corpus in results.record.corpora.items():
        roles = corpus.arguments.get("roles", ())
        files = [f for role, f in zip(roles, corpus.files, strict=False) if role == f"{key}/"]
        fitting = sum(any(is_in_state(p / f.name, f.sha256) for p in places) for f in files)
        candidates.append((bool(files), fitting, path.stem in name, [f.name for f in files]))
    return max(candidates)[-1]


def _original_folder(results: Results) -> Path:
    if results.record.shipped_name:
        return BUNDLE / "config" / "studies"
    return (results.folder.resolve() / results.record.study_file).resolve().parent


def _copy_code(results: Results, folder: Path) -> list[str]:
    if results.record.code is None:
        # The first release kept no copy, so the modules beside the study file must do.
        for module in _original_folder(results).glob("*.py"):
            shutil.copyfile(module, folder / module.name)
        return []
    code, copies = results.record.code, results.folder / "code"
    for name in code:
        if not (copies / name).is_file():
            raise InputError(f"{copies / name} is missing. Ask for the whole result folder.")
    if code:
        shutil.copytree(copies, folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    return [f"code/{name}" for name in code if not is_in_state(copies / name, code[name])]


def _find(path: Path, digests: list[str], original: Path, data_source: Path | None) -> Path:
    """The file with the right content if there is one, under any name in `data_source`."""
    named = [original / path, Path.cwd() / path, Path.cwd() / path.name]
    copies = [*_in(data_source, Path(*path.parts[-2:])), *_in(data_source, path)]
    named = [file for file in [*copies, *named] if file.is_file()]
    others = sorted(filter(Path.is_file, data_source.iterdir())) if data_source else []
    right = (file for file in (*named, *others) if has_any_digest(file, digests))
    if found := next(right, named[0] if named else None):
        return found
    raise InputError(
        f"The study reads {path} (SHA-256 {digests[0]}), and result folders hold no copy of data "
        "files. Put it in the current folder, or name its folder with --data-source."
    )


def _in(folder: Path | None, path: Path) -> list[Path]:
    return [folder / path, folder / path.name] if folder else []


def _data_files(value: Any, key: str = "") -> list[str]:
    """The texts under the keys that name files."""
    if isinstance(value, dict):
        return [text for inner in value for text in _data_files(value[inner], inner)]
    if isinstance(value, list):
        return [text for item in value for text in _data_files(item, key)]
    names_file = key.endswith(("file", "files", "negatives", "grammar", "automaton"))
    return [value] if names_file and isinstance(value, str) and "://" not in value else []


def _replaced(value: Any, old: str, new: str) -> Any:
    if isinstance(value, dict):
        return {key: _replaced(inner, old, new) for key, inner in value.items()}
    if isinstance(value, list):
        return [_replaced(item, old, new) for item in value]
    return new if value == old else value
