"""Finding, reading and validating study files."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from shufflelab.common.bundle import shipped_studies
from shufflelab.common.errors import InputError, suggestion
from shufflelab.pipeline.experiments import EXPERIMENTS
from shufflelab.pipeline.study import Study

RESERVED_NAMES = ("all", "reference")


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


def load_study(path: Path) -> Study:
    try:
        data = yaml.load(path.read_bytes(), _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        raise InputError(f"{path}, line {line}: {error.problem}.") from None
    except yaml.YAMLError:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    if not isinstance(data, dict):
        raise InputError(f"{path} holds no keys. `shufflelab new NAME` writes an example.")
    kind = data.setdefault("kind", "learners")
    if not isinstance(kind, str) or kind not in EXPERIMENTS:
        raise InputError(f"{path}: kind: unknown kind {kind!r}. {suggestion(kind, EXPERIMENTS)}")
    if isinstance(data.get("version"), int) and data["version"] > 1:
        raise InputError(f"{path}: version: {data['version']} needs a newer shufflelab.")
    try:
        return EXPERIMENTS[kind].schema().model_validate(data)
    except ValidationError as error:
        problems = dict.fromkeys(_describe(problem, data) for problem in error.errors())
        raise InputError("\n".join(f"{path}: {problem}" for problem in problems)) from None


def _describe(problem: Any, data: Any) -> str:
    keys = []
    for part in problem["loc"]:
        # pydantic adds the names of union members to the location; the file has no such keys.
        if (isinstance(data, dict) and part in data) or (
            isinstance(data, list) and isinstance(part, int)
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
            message = f"unknown value {typed!r}. {suggestion(typed, choices or ['1'])}"
        case "string_type":
            message = f"expected text but YAML read {problem['input']!r}; put it in quotes"
        case "model_type" | "model_attributes_type" | "dict_type":
            message = f"expected keys and values, not {problem['input']!r}"
        case "value_error":
            message = str(context["error"])
        case _:
            message = f"{problem['msg'].removeprefix('Input ')}, not {problem['input']!r}"
    ending = "" if message.endswith((".", "?")) else "."
    return ": ".join(filter(None, ["".join(keys).lstrip("."), message + ending]))


class _Loader(yaml.SafeLoader):
    """Refuses repeated keys, of which PyYAML would keep the last in silence."""

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value!r} appears twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


# YAML 1.1 takes 1e-3 for text.
_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?\d+\.?\d*[eE][-+]?\d+$"), list("-+0123456789")
)
