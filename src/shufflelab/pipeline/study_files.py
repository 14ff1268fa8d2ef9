"""Finding, reading and validating study files."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from shufflelab.common.bundle import shipped_studies
from shufflelab.common.errors import InputError, suggestion
from shufflelab.common.sheets import shorten
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.study import Study
from shufflelab.pipeline.study_yaml import MAX_BYTES, MAX_DEPTH, read_assignments, read_yaml

RESERVED_NAMES = ("all", "reference")
_LISTED_PROBLEMS = 20


def find_studies(names: Iterable[str]) -> list[Path]:
    """The file of each shipped name or YAML path; `all` stands for every shipped study."""
    shipped = shipped_studies()
    found: dict[str, Path] = {}
    for name in names:
        for path in shipped.values() if name == "all" else [shipped.get(name) or _own_file(name)]:
            if found.setdefault(path.stem, path) != path:
                raise InputError(f"Two studies are named {path.stem!r}. Rename one of the files.")
    return list(found.values())


def _own_file(name: str) -> Path:
    typed = Path(name).expanduser()
    path = next((path for path in (typed, Path(f"{typed}.yaml")) if path.is_file()), None)
    if path is None:
        hint = suggestion(name, [*shipped_studies(), "all"])
        raise InputError(f"{name!r} is neither a file nor a shipped study. {hint}")
    check_name(path.stem)
    return path.absolute()


def check_name(name: str) -> None:
    if name.lower() in RESERVED_NAMES or not name.strip("."):
        raise InputError(f"The study name {name!r} is reserved. Choose another file name.")


def load_study(path: Path, overrides: Sequence[str] = ()) -> Study:
    """Read and validate a study file.

    Parameters
    ----------
    path : Path
        A YAML file.
    overrides : sequence of str, default=()
        Changes such as `repeats=3` or `grid.n=[16,24]`, made before validation. A number in the
        dotted key is a place in a list, from 0, as in `learners.0.params.ratio=2`.
    """
    with path.open("rb") as stream:
        data = read_yaml(stream.read(MAX_BYTES + 1), str(path))
    if not overrides or not isinstance(data, dict):
        return parse_study(data, str(path))
    changed, assignments = data, read_assignments(overrides, "grid.n=[16,24]")
    if "learners" in assignments:
        with suppress(InputError):  # The changes may mend the file.
            adjusted = parse_study(data, str(path)).with_learners(assignments["learners"])
            changed, assignments["learners"] = data | adjusted, adjusted["learners"]
    for key, value in assignments.items():
        keys = re.sub(r"\[(\d+)\]", r".\1", key).split(".")
        if not all(keys) or len(keys) > MAX_DEPTH:
            raise InputError(f"--set {shorten(key)}: write KEY=VALUE, as in grid.n=[16,24].")
        changed = _with_value(changed, keys, value, f"--set {key}")
    try:
        return parse_study(changed, "--set")
    except InputError:
        # A fault that the file has without the changes is reported as the file's.
        if _problems(changed) & _problems(data):
            return parse_study(changed, str(path))
        raise


def parse_study(data: Any, origin: str) -> Study:
    """Validate a study's keys and values. Each line of an error begins with `origin`."""
    if not isinstance(data, dict):
        raise InputError(f"{origin} holds no keys. `shufflelab new NAME` writes an example.")
    data = {"kind": "learners"} | data
    kind = data["kind"]
    if not isinstance(kind, str) or kind not in EXPERIMENTS:
        hint = suggestion(kind, EXPERIMENTS)
        raise InputError(f"{origin}: kind: unknown kind {_brief(kind)}. {hint}")
    if isinstance(data.get("version"), int) and data["version"] > 1:
        raise InputError(f"{origin}: version: {data['version']} needs a newer shufflelab.")
    try:
        return EXPERIMENTS[kind].schema().model_validate(data)
    except ValidationError as error:
        problems = list(dict.fromkeys(_describe(problem, data) for problem in error.errors()))
        if unlisted := problems[_LISTED_PROBLEMS:]:
            problems[_LISTED_PROBLEMS:] = [f"and {len(unlisted):,} more."]
        raise InputError("\n".join(f"{origin}: {problem}" for problem in problems)) from None


def _problems(data: Any) -> set[str]:
    try:
        parse_study(data, "")
    except InputError as error:
        return set(str(error).splitlines())
    return set()


def _with_value(data: Any, keys: Sequence[str], value: Any, origin: str) -> Any:
    """A changed copy, since an alias may share `data` with another part of the study."""
    if not keys:
        return value
    key, *rest = keys
    if data is None or isinstance(data, dict):
        data = data or {}
        return data | {key: _with_value(data.get(key), rest, value, origin)}
    if not isinstance(data, list):
        raise InputError(f"{origin}: the study has {_brief(data)} there, which has no key {key!r}.")
    if key not in map(str, range(len(data))):
        raise InputError(
            f"{origin}: the study has a list of {len(data)} there, "
            f"so {key!r} must be a place in it, counted from 0."
        )
    place = int(key)
    return [*data[:place], _with_value(data[place], rest, value, origin), *data[place + 1 :]]


def _brief(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 80 else text[:79] + "…"


def _describe(problem: Any, data: Any) -> str:
    keys = []
    for part in problem["loc"]:
        # pydantic adds the names of union members to the location; the file has no such keys.
        if (isinstance(data, dict) and part in data) or (
            isinstance(data, list) and part in range(len(data))
        ):
            keys.append(f"[{part}]" if isinstance(part, int) else f".{part}")
            data = data[part]
    context = problem.get("ctx", {})
    match problem["type"]:
        case "missing":
            message = f"the key {problem['loc'][-1]!r} is missing"
        case "union_tag_not_found":
            message = "the key 'kind' is missing"
        case "union_tag_invalid" | "literal_error":
            choices = re.findall(r"'(.*?)'", context.get("expected_tags") or context["expected"])
            typed = context.get("tag", problem["input"])
            message = f"unknown value {_brief(typed)}. {suggestion(typed, choices or ['1'])}"
        case "string_type":
            message = f"expected text but YAML read {_brief(problem['input'])}; put it in quotes"
        case "model_type" | "model_attributes_type" | "dict_type":
            message = f"expected keys and values, not {_brief(problem['input'])}"
        case "value_error":
            message = str(context["error"])
        case _:
            message = f"{problem['msg'].removeprefix('Input ')}, not {_brief(problem['input'])}"
    ending = "" if message.endswith((".", "?")) else "."
    return ": ".join(filter(None, ["".join(keys).lstrip("."), message + ending]))
