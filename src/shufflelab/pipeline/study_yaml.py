"""YAML as people mean it, within limits on size and nesting.

PyYAML follows YAML 1.1, where `010` is 8, `1:30` is 90, `1e-3` is text and `2024-01-31` is a date.
Here numbers are decimal, and what looks like a time or a date is text.
"""

import re
from collections.abc import Iterable
from typing import Any

import yaml

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import shorten

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
MAX_VALUES = 100_000
"""An alias counts as all the values that it stands for."""

_TAG = "tag:yaml.org,2002:"
_INTEGER = re.compile(r"[-+]?(?:[0-9][0-9_]*|0x[0-9a-fA-F_]+|0b[01_]+)$")
_FLOAT = re.compile(
    r"[-+]?(?:(?:[0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)(?:[eE][-+]?[0-9]+)?|\.(?:inf|Inf|INF))$"
    r"|\.(?:nan|NaN|NAN)$"
)
_MAX_DIGITS = 100


def read_yaml(content: bytes, origin: str) -> Any:
    """The value of a YAML document. The message of an `InputError` begins with `origin`.

    >>> read_yaml(b"{n: [010, 1e-3], description: 2024-13-45}", "mine.yaml")
    {'n': [10, 0.001], 'description': '2024-13-45'}
    """
    if len(content) > MAX_BYTES:
        raise InputError(f"{origin} is over the limit of {MAX_BYTES // 10**6} MB a study.")
    try:
        return yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        has_lines = not origin.startswith("--")
        place = f", line {mark.line + 1}" if mark and has_lines else ""
        raise InputError(f"{origin}{place}: {error.problem!s:.200}.") from None
    except yaml.YAMLError:
        cause = "is not UTF-8 text, or holds a control character."
        raise InputError(f"{origin} {cause} Save it as plain UTF-8.") from None


def read_assignments(assignments: Iterable[str], example: str) -> dict[str, Any]:
    """The values of `--set KEY=VALUE`, by key, each read as it would be in a study file."""
    values: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise InputError(f"--set {shorten(assignment)}: write KEY=VALUE, as in {example}.")
        if key in values:
            raise InputError(f"--set {key} is given twice. Keep one value, or write a list: [1,2].")
        values[key] = read_yaml(text.encode(errors="surrogateescape"), f"--set {key}")
    return values


def _fault(problem: str, mark: Any) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=mark)


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers = {
        first: [
            (tag, pattern)
            for tag, pattern in resolvers
            if tag.removeprefix(_TAG) not in ("int", "float", "timestamp", "value")
        ]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._depth = 0
        # For each finished node: its values, characters and levels, with aliases written out.
        self._extents: dict[yaml.Node, tuple[int, int, int]] = {}

    def fetch_flow_collection_start(self, token_class: Any) -> None:
        # The scanner reads far ahead of the composer, in time quadratic in the open brackets.
        self._check_depth(self.flow_level, self.get_mark())
        super().fetch_flow_collection_start(token_class)

    def compose_node(self, parent: Any, index: Any) -> Any:
        mark = self.peek_event().start_mark
        is_alias = self.check_event(yaml.AliasEvent)
        self._depth += 1
        self._check_depth(self._depth, mark)
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if not is_alias:
            self._extents[node] = self._measure(node)
        elif node not in self._extents:
            raise _fault("an alias stands inside the value that it names", mark)
        return node

    def _measure(self, node: yaml.Node) -> tuple[int, int, int]:
        if isinstance(node, yaml.ScalarNode):
            return 1, len(node.value), 1
        children = node.value
        if isinstance(node, yaml.MappingNode):
            _refuse_repeated_keys(node)
            children = [child for pair in node.value for child in pair]
        values, characters, levels = zip((1, 0, 0), *map(self._extents.get, children), strict=True)
        self._check_depth(max(levels) + 1, node.start_mark)
        if sum(values) > MAX_VALUES or sum(characters) > MAX_BYTES:
            limit = f"{MAX_VALUES:,} values or {MAX_BYTES // 10**6} MB"
            raise _fault(
                f"with aliases written out, this is over the limit of {limit}", node.start_mark
            )
        return sum(values), sum(characters), max(levels) + 1

    def _check_depth(self, depth: int, mark: Any) -> None:
        if depth > MAX_DEPTH:
            raise _fault(f"values are nested deeper than the limit of {MAX_DEPTH} levels", mark)

    def get_single_node(self) -> Any:
        try:
            return super().get_single_node()
        except (ValueError, OverflowError):  # PyYAML passes "\UFFFFFFFF" to chr() unchecked.
            raise _fault("an escape or a number here is out of range", self.get_mark()) from None

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        try:
            value = super().construct_object(node, deep)
            if isinstance(value, str):
                value.encode()  # An escape can make half a surrogate pair, which no file can hold.
        except (ValueError, LookupError, AttributeError, TypeError):
            shown = shorten(node.value) if isinstance(node.value, str) else "this"
            kind = node.tag.removeprefix(_TAG)
            raise _fault(f"{shown} is not a valid {kind}", node.start_mark) from None
        return value

    def _construct_integer(self, node: Any) -> int:
        text = self.construct_scalar(node).replace("_", "")
        if len(text) > _MAX_DIGITS:
            problem = f"a number has over {_MAX_DIGITS} digits; put it in quotes if it is text"
            raise _fault(problem, node.start_mark)
        return int(text, 0 if "x" in text or "b" in text else 10)


def _refuse_repeated_keys(node: yaml.MappingNode) -> None:
    """PyYAML would keep the last in silence."""
    seen = set()
    for key, _ in node.value:
        if isinstance(key, yaml.ScalarNode):
            if key.value in seen:
                raise _fault(f"the key {shorten(key.value)} appears twice", key.start_mark)
            seen.add(key.value)


_Loader.add_implicit_resolver(f"{_TAG}int", _INTEGER, list("-+0123456789"))
_Loader.add_implicit_resolver(f"{_TAG}float", _FLOAT, list("-+.0123456789"))
_Loader.add_constructor(f"{_TAG}int", _Loader._construct_integer)
