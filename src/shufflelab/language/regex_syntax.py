"""Reading a regular expression as Python's `re` reads it.

greenery parses the groups, alternatives and repeats. Its classes and escapes are not quite
Python's, so each part that stands for one symbol is matched against the alphabet by `re` itself,
and greenery sees a placeholder for it. An error's message goes on from "It".
"""

import re
import warnings

from greenery.parse import parse
from greenery.rxelems import Pattern

from shufflelab.common.errors import InputError
from shufflelab.language.recognisers import TooLargeError

# It and the characters after it mean nothing to greenery.
_FIRST_PLACEHOLDER = 0x100

_LEADING_FLAGS = re.compile(r"(\(\?[aimsu]+\))*")
_TOKEN = re.compile(
    r"""
      (?P<group>      \(\?: | \(\?P<[^>]*> | \((?!\?) | \) | \| )
    | (?P<repeat>     [*+?] | \{ (?: [0-9]+ | [0-9]*,[0-9]* ) \} ) (?P<manner> [?+]? )
    | (?P<anchor>     [$^] | \\[AZz] )
    | (?P<boundary>   \\[bB] )
    | (?P<reference>  \\(?![0-7]{3})[1-9] | \(\?P= | \(\?\( )
    | (?P<look>       \(\?<?[=!] )
    | (?P<extension>  \(\? )
    | (?P<symbol>     \[ \^? \]? (?: \\. | [^\]\\] )* \]
                    | \\ (?: x.{2} | u.{4} | U.{8} | N\{[^}]*\} | [0-7]{1,3} | . )
                    | . )
    """,
    re.VERBOSE | re.DOTALL,
)
_REFUSED = {
    "anchor": "has an anchor inside it. It always matches the whole string, so remove that",
    "boundary": "has a word boundary, which is not supported",
    "reference": "refers back to a group, which no finite automaton can do",
    "look": "looks ahead or behind, which is not supported",
    "extension": "has an atomic group, a comment, or a flag other than a leading (?a), (?i) or "
    "(?s), which is not supported",
}


def parse_regex(expression: str, alphabet: str) -> tuple[Pattern, dict[str, frozenset[str]]]:
    """The expression's tree, and the symbols for which each placeholder in it stands."""
    flags = _compiled(expression).flags
    placeholders: dict[str, str] = {}
    text = ""
    for token in _tokens(expression):
        if token["symbol"]:
            text += placeholders.setdefault(token[0], chr(_FIRST_PLACEHOLDER + len(placeholders)))
        elif token["repeat"]:
            text += _plain_repeat(token)
        elif token["group"]:
            text += token[0]
        else:
            raise InputError(f"{_REFUSED[str(token.lastgroup)]}.")
    symbols = {sign: _matching(part, flags, alphabet) for part, sign in placeholders.items()}
    return parse(text), symbols


def _compiled(expression: str, flags: int = 0) -> re.Pattern[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(expression, flags)
    except OverflowError:
        raise TooLargeError from None
    except (re.error, ValueError) as error:
        raise InputError(f"is not a regular expression: {error}.") from None


def _tokens(expression: str) -> list[re.Match[str]]:
    """Without anchors at the two ends, which say nothing when the whole string is matched."""
    tokens = list(_TOKEN.finditer(_LEADING_FLAGS.sub("", expression, count=1)))
    if tokens and tokens[0][0] in ("^", r"\A"):
        del tokens[0]
    if tokens and tokens[-1][0] in ("$", r"\Z", r"\z"):
        del tokens[-1]
    return tokens


def _plain_repeat(token: re.Match[str]) -> str:
    """As greenery writes it. A lazy repeat matches the same strings as a greedy one."""
    if token["manner"] == "+":
        raise InputError("has a possessive repeat, which is not supported.")
    if not token["repeat"].startswith("{"):
        return token["repeat"]
    least, comma, most = token["repeat"].strip("{}").partition(",")
    return f"{{{int(least or 0)}{comma}{int(most) if most else ''}}}"


def _matching(part: str, flags: int, alphabet: str) -> frozenset[str]:
    symbols = frozenset(filter(_compiled(part, flags).fullmatch, alphabet))
    # It is likely a slip, unless the class only says which symbols it is not.
    if not symbols and not part.startswith("[^"):
        raise InputError(f"names {part:.40}, which is not in the alphabet {alphabet!r}.")
    return symbols
