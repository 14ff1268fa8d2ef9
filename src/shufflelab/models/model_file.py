"""The model file: what was learned, and how to read strings for it."""

import json
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from shufflelab.common.errors import InputError
from shufflelab.common.files import write_text
from shufflelab.common.fingerprint import digest
from shufflelab.common.sheets import line_error
from shufflelab.common.unpacking import MAX_FILE_BYTES
from shufflelab.data.inputs.labels import Classes
from shufflelab.data.inputs.layout import COLUMNS, LISTS, Layout
from shufflelab.language.hypotheses import hypothesis_from_json
from shufflelab.models.model import Counts, Model
from shufflelab.models.replacing import Checksums
from shufflelab.models.vocabulary import Unlisted

FORMAT = "shufflelab-model"
VERSION = 2
_PATTERN_KINDS = ("ideal", "union", "per-length")
_FLAGS = ("upper_case", "strip", "lists", "quotes", "empty_lines")
_TEXTS = (*COLUMNS, *LISTS, "token_separator", "lifecycle")
_READING = dict.fromkeys(_TEXTS, str) | dict.fromkeys(_FLAGS, bool)
_FOREIGN = "not a model file. The model comes first, as written by `shufflelab learn --output`."


def write_model(path: Path, model: Model, origin: dict[str, Any]) -> None:
    """`origin` says where the model came from. It is for people, and gains the file's checksum."""
    hypothesis = model.hypothesis.to_json()
    content = {
        "format": FORMAT,
        "version": VERSION,
        "pattern": str(model.hypothesis) if hypothesis["kind"] in _PATTERN_KINDS else None,
        "hypothesis": hypothesis,
        "labels": _labels_json(model.classes),
        "reading": _reading_json(model.layout),
        "counts": model.counts and model.counts._asdict(),
        "alphabet": None if model.alphabet is None else sorted(model.alphabet),
        "unlisted": model.unlisted and model.unlisted._asdict(),
        "origin": origin,
    }
    # As it will be read back, with text for every key.
    written = json.loads(json.dumps({k: part for k, part in content.items() if part is not None}))
    written["origin"]["checksum"] = digest(written)
    entries = (f'  "{key}": {json.dumps(part)}' for key, part in written.items())
    write_text(path, "{\n" + ",\n".join(entries) + "\n}\n")


def load_model(path: str | PathLike[str]) -> Model:
    """Open a model that `shufflelab learn --output` or `save_model` wrote. This runs no code.

    Parameters
    ----------
    path : str or Path
        The file, of any release so far.

    Returns
    -------
    Model

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from shufflelab import RuleListLearner, save_model
    >>> learner = RuleListLearner().fit(["ab", "cab", "ba", "bca"], ["yes", "yes", "no", "no"])
    >>> with TemporaryDirectory() as folder:
    ...     save_model(learner, Path(folder, "model.json"))
    ...     model = load_model(Path(folder, "model.json"))
    >>> model.patterns()[["pattern", "label"]].to_numpy().tolist()
    [['has ab', 'yes'], ['otherwise', 'no']]
    """
    path = Path(path).expanduser()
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
    return model_checksums(path) is not None


def model_checksums(path: Path) -> Checksums | None:
    """They are of the JSON value, so another indentation or other line ends are no edit."""
    try:
        content = _content(path)
    except InputError:
        return None
    origin = content.get("origin")
    if not isinstance(origin, dict) or "shufflelab" not in origin:
        return None
    stated = origin.pop("checksum", None)
    return Checksums(stated, digest(content))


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
    if not _is_text_list(alphabet := content.get("alphabet", [])):
        raise InputError('"alphabet" must be a list of symbols, all as text.')
    if layout.strip is None and any(map(str.isspace, hypothesis.symbols)):
        # White space was a symbol in training, so it is no padding now.
        layout = replace(layout, strip=False)
    classes = _classes(content.get("labels"))
    unlisted = _unlisted(content)
    symbols = frozenset(alphabet) if alphabet or unlisted else None
    return Model(hypothesis, classes, layout, _counts(content), symbols, unlisted)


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
    # The rest are written only where they change how a new file is read.
    reading["quotes"] = None if layout.quotes else layout.quotes
    reading["keep_label"] = layout.keep_label or None if layout.step_columns else None
    is_usual = layout.event_column or layout.classifier in ((), ("concept:name",))
    reading["classifier"] = None if is_usual else layout.classifier
    return {key: value for key, value in reading.items() if value is not None}


def _layout(reading: Any) -> Layout:
    if not isinstance(reading, dict) or not all(
        type(value) is _READING.get(key) or (key in LISTS and _is_text_list(value))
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


def _unlisted(content: dict[str, Any]) -> Unlisted | None:
    match content.get("unlisted"):
        case None:
            return None
        case {
            "strings": int(strings),
            "with_some": int(with_some),
            "with_only": int(with_only),
            "has_slash": bool(has_slash),
        } if 0 <= with_only <= with_some <= strings < 2**53:
            return Unlisted(strings, with_some, with_only, has_slash)
    raise InputError(
        '"unlisted" needs "has_slash", and the numbers of "strings", "with_some" and "with_only".'
    )


def _is_text_list(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
