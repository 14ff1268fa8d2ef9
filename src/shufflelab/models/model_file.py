"""The model file: what was learned, and how to read strings for it."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from shufflelab.common.errors import InputError
from shufflelab.common.files import write_text
from shufflelab.common.sheets import line_error
from shufflelab.common.unpacking import MAX_FILE_BYTES
from shufflelab.data.inputs.labels import Classes
from shufflelab.data.inputs.layout import COLUMNS, Layout
from shufflelab.language.hypotheses import hypothesis_from_json
from shufflelab.models.model import Counts, Model

FORMAT = "shufflelab-model"
VERSION = 2
_PATTERN_KINDS = ("ideal", "union", "per-length")
_FLAGS = ("upper_case", "strip", "lists")
_READING = dict.fromkeys((*COLUMNS, "token_separator"), str) | dict.fromkeys(_FLAGS, bool)
_FOREIGN = "not a model file. The model comes first, as written by `shufflelab learn --output`."


def save_model(path: Path, model: Model, origin: dict[str, Any]) -> None:
    """`origin` says where the model came from. It is for people, and is never read back."""
    hypothesis = model.hypothesis.to_json()
    content = {
        "format": FORMAT,
        "version": VERSION,
        "pattern": str(model.hypothesis) if hypothesis["kind"] in _PATTERN_KINDS else None,
        "hypothesis": hypothesis,
        "labels": _labels_json(model.classes),
        "reading": _reading_json(model.layout),
        "counts": model.counts and model.counts._asdict(),
        "origin": origin,
    }
    entries = (
        f'  "{key}": {json.dumps(part)}' for key, part in content.items() if part is not None
    )
    write_text(path, "{\n" + ",\n".join(entries) + "\n}\n")


def load_model(path: Path) -> Model:
    """Read a model file of any version so far."""
    content = _content(path)
    version = content.get("version")
    if type(version) is int and version > VERSION:
        raise InputError(f"{path} has version {version}, which needs a newer shufflelab.")
    try:
        return _from_json(content)
    except InputError as error:
        raise InputError(f"{path} is damaged. {error}") from None


def is_model_file(path: Path) -> bool:
    """Whether `learn` wrote this file. One written by hand has no `origin`."""
    try:
        origin = _content(path).get("origin")
    except InputError:
        return False
    return isinstance(origin, dict) and "shufflelab" in origin


def _content(path: Path) -> dict[str, Any]:
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"{path} is {_FOREIGN}")
    try:
        content = json.loads(path.read_bytes())
    except json.JSONDecodeError as error:
        raise line_error(path, error.lineno, f"this is not JSON, so it is {_FOREIGN}") from None
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise InputError(f"{path} is {_FOREIGN}")
    return content


def _from_json(content: dict[str, Any]) -> Model:
    if content.get("version") not in range(1, VERSION + 1):
        raise InputError('"version" must be a whole number from 1.')
    hypothesis = hypothesis_from_json(content.get("hypothesis"))
    if content.get("pattern", str(hypothesis)) != str(hypothesis):
        raise InputError(f'"hypothesis" is {hypothesis}, but "pattern" is not. Remove "pattern".')
    layout = _layout(content.get("reading", {}))
    if layout.strip is None and any(map(str.isspace, hypothesis.symbols)):
        # White space was a symbol in training, so it is no padding now.
        layout = replace(layout, strip=False)
    return Model(hypothesis, _classes(content.get("labels")), layout, _counts(content))


def _labels_json(classes: Classes) -> dict[str, Any]:
    if classes.positive is None:
        return {"classes": classes.names}
    pair = {"negative": classes.names[0], "positive": classes.positive}
    return pair | ({"others": classes.others} if classes.others else {})


def _classes(labels: Any) -> Classes:
    match labels:
        case {"negative": str(negative), "positive": str(positive)} if (
            negative != positive and _is_text_list(others := labels.get("others", []))
        ):
            return Classes((negative, positive), positive, tuple(others))
        case {"classes": names} if _is_text_list(names) and len(set(names)) == len(names) > 1:
            return Classes(tuple(names), None)
    raise InputError(
        '"labels" needs a "negative" and another "positive", or a list of "classes", all as text.'
    )


def _reading_json(layout: Layout) -> dict[str, Any]:
    reading = {key: getattr(layout, key) for key in _READING}
    order = layout.order_column or ()
    reading["order_column"] = order[0] if len(order) == 1 else list(order) or None
    reading["upper_case"] = layout.upper_case or None
    return {key: value for key, value in reading.items() if value is not None}


def _layout(reading: Any) -> Layout:
    if not isinstance(reading, dict) or not all(
        type(value) is _READING.get(key) or (key == "order_column" and _is_text_list(value))
        for key, value in reading.items()
    ):
        raise InputError(f'"reading" has an unknown key or a wrong type: {reading!r:.80}')
    return Layout(**reading)


def _counts(content: dict[str, Any]) -> Counts | None:
    match content.get("counts"):
        case None:
            return None
        case {"unmatched": [_, _] as unmatched, "matched": [_, _] as matched} if all(
            type(count) is int and 0 <= count < 2**53 for count in (*unmatched, *matched)
        ):
            return Counts(list(unmatched), list(matched))
    raise InputError('"counts" needs two whole numbers for "unmatched", and two for "matched".')


def _is_text_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
