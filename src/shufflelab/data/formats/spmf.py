"""SPMF: `-1` ends each step and `-2` each sequence. A label may stand before the first item."""

import re
from itertools import islice

from shufflelab.common.sheets import shorten
from shufflelab.data.inputs.labels import spell
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source

_COMMENTS = "#%@"
_SEQUENCE = re.compile(r"[^,;\"]*\s-1\s+-2(?:\s+SUtility:\S+)?")
_ITEM_NAME = re.compile(r"@ITEM=(\d+)=(.+)")


def recognises(source: Source) -> bool:
    if "-2" not in source.text:
        return False
    # Many names of items may come before the first line that could be a sequence.
    lines = (line for _, line in source.lines() if line[0] not in _COMMENTS)
    with_items = (line for line in lines if len(line.split(maxsplit=2)) > 2)
    first = list(islice(with_items, len(source.first_lines)))
    return 2 * sum(bool(_SEQUENCE.fullmatch(line)) for line in first) > len(first)


def read(source: Source) -> Records:
    names: dict[str, str] = {}
    rows: dict[int, list[str]] = {}
    for number, line in source.lines():
        if named := _ITEM_NAME.fullmatch(line):
            names[named[1]] = named[2]
        elif line[0] not in _COMMENTS and (rows or "-2" in line.split()):
            rows[number] = line.split()
            _check_line(rows[number], number, source)
    labels = [tokens.pop(0) for tokens in rows.values()] if _is_labelled(rows, source) else []
    strings = [
        [names.get(item, item) for item in _items(tokens, number, source)]
        for number, tokens in rows.items()
    ]
    columns = [("string", list(map(" ".join, strings))), *([("label", labels)] if labels else [])]
    return Records(source.path, strings, list(rows), labels, list(columns))


def _check_line(tokens: list[str], number: int, source: Source) -> None:
    if any(token[0] + token[-1] == "<>" for token in tokens):
        raise source.error(number, "SPMF with times such as <1> is not supported. Remove them.")
    if tokens[-1].startswith("SUtility:"):
        raise source.error(number, "SPMF with utilities is not supported. Remove them.")
    if tokens[-1] != "-2" or "-2" in tokens[:-1]:
        cause = "an SPMF line holds one sequence, and ends with -2."
        raise source.error(number, f"{cause} Is the file whole?")


def _is_labelled(rows: dict[int, list[str]], source: Source) -> bool:
    """A label shows as one more token in the first step of every line.

    So does a second item, which is why the tokens must be known labels unless labels are asked for.
    """
    has_extra = [len(tokens) > 1 and tokens[1] != "-1" for tokens in rows.values()]
    if source.needs_labels and any(has_extra):
        if not all(has_extra):
            raise source.error(list(rows)[has_extra.index(False)], "the label is missing.")
        return True
    firsts = {spell(tokens[0]) for tokens in rows.values()}
    return all(has_extra) and firsts <= source.expected_labels


def _items(tokens: list[str], number: int, source: Source) -> list[str]:
    items, step = [], list[str]()
    for token in tokens:
        if token not in ("-1", "-2"):
            step.append(token)
        elif len(step) > 1:
            cause = f"there are several items at one step, {shorten(' '.join(step))}."
            raise source.error(number, f"{cause} Only one item a step is supported.")
        else:
            items += step
            step = []
    return items
