"""The model file: a learned pattern, and how to read strings for it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shufflelab.common.errors import InputError
from shufflelab.common.files import write_text
from shufflelab.common.sheets import MAX_FILE_BYTES, line_error
from shufflelab.data.formats.labels import Classes
from shufflelab.data.formats.records import COLUMNS, Layout
from shufflelab.language.hypotheses import Hypothesis, hypothesis_from_json

FORMAT = "shufflelab-model"
VERSION = 1
_READING = dict.fromkeys((*COLUMNS, "token_separator"), str) | {"upper_case": bool}


@dataclass(frozen=True)
class Model:
    hypothesis: Hypothesis
    classes: Classes
    layout: Layout


def save_model(path: Path, model: Model, origin: dict[str, Any]) -> None:
    """`origin` says where the model came from. It is for people, and is never read back."""
    content = {
        "format": FORMAT,
        "version": VERSION,
        "pattern": str(model.hypothesis),
        "hypothesis": model.hypothesis.to_json(),
        "labels": model.classes._asdict(),
        "reading": {key: value for key in _READING if (value := getattr(model.layout, key))},
        "origin": origin,
    }
    entries = (f'  "{key}": {json.dumps(value)}' for key, value in content.items())
    write_text(path, "{\n" + ",\n".join(entries) + "\n}\n")


def load_model(path: Path) -> Model:
    foreign = "not a model file. The model comes first, as written by `shufflelab learn --output`."
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is {foreign}")
    try:
        content = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise line_error(path, error.lineno, f"this is not JSON, so it is {foreign}") from None
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"{path} is {foreign}")
    version = content.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path} has version {version}, which needs a newer shufflelab.")
    try:
        return _from_version_1(content)
    except InputError as error:
        raise InputError(f"{path} is damaged. {error}") from None


def _from_version_1(content: dict[str, Any]) -> Model:
    if content.get("version") != 1:
        raise InputError('"version" must be a whole number from 1.')
    hypothesis = hypothesis_from_json(content.get("hypothesis"))
    if content.get("pattern", str(hypothesis)) != str(hypothesis):
        raise InputError(f'"hypothesis" is {hypothesis}, but "pattern" is not. Remove "pattern".')
    match content.get("labels"):
        case {"negative": str(negative), "positive": str(positive)} if negative != positive:
            classes = Classes(negative, positive)
        case _:
            raise InputError('"labels" needs a "negative" and another "positive", both as text.')
    reading = content.get("reading", {})
    if not isinstance(reading, dict) or any(
        type(value) is not _READING.get(key) for key, value in reading.items()
    ):
        raise InputError(f'"reading" has an unknown key or a wrong type: {reading!r:.80}')
    return Model(hypothesis, classes, Layout(**reading))
