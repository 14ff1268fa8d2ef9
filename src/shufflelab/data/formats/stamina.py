"""StaMinA: each line is `+`, `-` or, for an unknown label, `?`, and then the symbols."""

import re

from shufflelab.common.sheets import shorten
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source

_STRING = re.compile(r"[-+?](?: [^,;\t]*)?")


def recognises(source: Source) -> bool:
    lines = [line for _, line in source.first_lines if not line.startswith("#")]
    strings = list(filter(_STRING.fullmatch, lines))
    # A sign and one word could as well be a label and a string of characters.
    has_symbols = any(len(line.split()) > 2 for line in strings)
    return has_symbols and 3 * len(strings) >= 2 * len(lines)


def read(source: Source) -> Records:
    numbers, labels, strings = [], [], []
    for number, line in source.lines():
        sign, *symbols = line.split()
        if sign in ("+", "-", "?"):
            numbers.append(number)
            labels.append("" if sign == "?" else sign)
            strings.append(symbols)
        elif numbers and not line.startswith("#"):
            cause = f"a StaMinA line is +, - or ?, a space and the symbols, not {shorten(line)}."
            raise source.error(number, cause)
    columns = [("string", list(map(" ".join, strings))), ("label", labels)]
    return Records(source.path, strings, numbers, labels, list(columns))
