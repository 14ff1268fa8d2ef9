"""Cells that hold a list, as pandas, NumPy and JSON write them."""

import ast
import json
import re
import warnings

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_NUMBER = r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?"
_NUMPY_SCALAR = rf"np\.\w++\((?:{_QUOTED}|[^()]++)\)"
_WORD = r"""[^\s,'"\[\]()]++(?: [^\s,'"\[\]()]++)*+"""
_ITEM = re.compile(rf"{_QUOTED}|{_NUMPY_SCALAR}|{_WORD}")
_ARRAY_ITEM = re.compile(rf"{_QUOTED}|{_NUMBER}|\.\.\.")
_WITH_COMMAS = re.compile(rf"\s*+(?:(?:{_ITEM.pattern})\s*+(?:,\s*+|$))*+")
_WITH_SPACES = re.compile(rf"\s*+(?:{_ARRAY_ITEM.pattern})(?:\s++(?:{_ARRAY_ITEM.pattern}))++")
# The start of an array that is shortened or nested, and so is no flat list.
_BROKEN_ARRAY = re.compile(
    rf"\[\s*+(?:(?:{_QUOTED}|{_NUMBER})\s++)++[-\d]*+\.\.\.|\[\[\s*+{_NUMBER}\s++{_NUMBER}"
)
_SIGN_OF_A_LIST = re.compile(r"""[\w'"][\])]?,\s*[\[(]?[-\w'"]|\d\.?\s+[-\d]|^.['"].*['"],?.$""")


def resembles_list(cell: str) -> bool:
    """Whether the cell is more likely a list than a string of brackets, such as `[a]` or `[[]]`."""
    text = cell.strip()
    if not text.startswith(("[", "(")):
        return False
    if _BROKEN_ARRAY.match(text):
        return True
    if list_items(text) is None:
        return bool(re.search(r"""[\w'"][\])]?, [\[(]?[-\w'"]|^\[\[[\d"].*,.*\]\]$""", text))
    return bool(_SIGN_OF_A_LIST.search(text) or "' '" in text)


def list_items(cell: str) -> list[str] | None:
    """The tokens of a flat list or tuple; None if the cell is anything else.

    >>> list_items("[12, 7.0]"), list_items("['log in' 'pay']"), list_items("[a][b]")
    (['12', '7'], ['log in', 'pay'], None)
    """
    text = cell.strip()
    if text[:1] + text[-1:] not in ("[]", "()"):
        return None
    for whole, item in ((_WITH_SPACES, _ARRAY_ITEM), (_WITH_COMMAS, _ITEM)):
        if whole.fullmatch(text[1:-1]):
            items = item.findall(text[1:-1])
            try:
                # NumPy and pandas print an ellipsis in place of the middle of a long list.
                return None if "..." in items else list(map(_token, items))
            except (ValueError, SyntaxError):
                return None
    return None


def _token(item: str) -> str:
    if item.startswith("np.") and item.endswith(")"):
        item = item[item.index("(") + 1 : -1]
    if item[0] not in "'\"":
        return re.sub(r"^(-?\d+)\.0*$", r"\1", item) if "." in item else item
    if "\\" not in item:
        return item[1:-1]
    if item[0] == '"':
        try:
            return json.loads(item)
        except ValueError:
            pass  # Python's escapes are not all JSON's.
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(item)
