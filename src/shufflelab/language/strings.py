"""Collections of strings as one array of symbol codes."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.compiled import lean_loop
from shufflelab.common.errors import InputError

String = str | Sequence[Any]
Alphabet = tuple[str, ...]

_JOINED_AT_ONCE = 1024
_COLLECTIONS = (list, set, dict, np.ndarray)


@dataclass(frozen=True)
class EncodedStrings:
    """String i is `codes[offsets[i]:offsets[i + 1]]`; a code indexes `alphabet`.

    The code `len(alphabet)` stands for any symbol outside the alphabet. Nothing is padded, so
    memory follows the total length.
    """

    codes: NDArray[Any]
    offsets: NDArray[np.int64]
    alphabet: Alphabet

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    def take(self, rows: NDArray[Any]) -> "EncodedStrings":
        """The strings at these indices, or where this mask is true."""
        offsets = _offsets(self.lengths[rows])
        codes = np.empty(offsets[-1], self.codes.dtype)
        _gather(self.codes, self.offsets[:-1][rows], offsets, codes)
        return EncodedStrings(codes, offsets, self.alphabet)

    def over(self, alphabet: Alphabet) -> "EncodedStrings":
        """The same strings, coded for another alphabet."""
        if alphabet == self.alphabet:
            return self
        table = np.append(_code_table(self.alphabet, alphabet), len(alphabet))
        codes = np.empty(len(self.codes), _code_type(alphabet))
        _translate(self.codes, table.astype(codes.dtype), codes)
        return EncodedStrings(codes, self.offsets, alphabet)


Strings = Iterable[String] | EncodedStrings


def encode(strings: Strings, alphabet: Alphabet | None = None) -> EncodedStrings:
    """Encode over `alphabet`, by default the symbols present in sorted order.

    A `str` is a sequence of characters. Other tokens are compared by their `symbol_text`. An array
    or data frame with one column of strings is read as those strings.

    >>> encode(np.array([["ab"], ["c"]])).alphabet, encode([[1, 2.0], [1.0]]).alphabet
    (('a', 'b', 'c'), ('1', '2'))
    """
    if not isinstance(strings, EncodedStrings):
        listed = _as_list(strings)
        try:
            strings = _encode_text(listed)
        except TypeError:
            strings = _encode_tokens(listed)
    return strings if alphabet is None else strings.over(alphabet)


def symbol_text(token: Any) -> str:
    """The text by which a token is known. A whole number is one symbol, as an int or a float."""
    if isinstance(token, float | np.floating) and token.is_integer():
        return str(int(token))
    return str(token)


def _as_list(strings: Any) -> list[Any]:
    if isinstance(strings, str | bytes):
        raise InputError("Expected a collection of strings but got one string; put it in a list.")
    if hasattr(strings, "columns"):
        if len(strings.columns) != 1:
            raise InputError("Expected a collection of strings but got a table; pass one column.")
        strings = np.asarray(strings)
    if isinstance(strings, np.ndarray):
        if strings.shape[1:] == (1,) and any(hasattr(cell, "__len__") for cell in strings.flat):
            strings = strings[:, 0]
        return strings.tolist()
    return strings if isinstance(strings, list) else list(strings)


def _encode_text(strings: list[Any]) -> EncodedStrings:
    offsets = _offsets(np.fromiter(map(len, strings), np.int64, len(strings)))
    points: NDArray[Any] = np.empty(offsets[-1], np.uint8)
    # Piece by piece and then in place, so that the text is copied once and stays in the cache.
    for first in range(0, len(strings), _JOINED_AT_ONCE):
        text = "".join(strings[first : first + _JOINED_AT_ONCE])
        piece: NDArray[Any]
        if text.isascii():
            piece = np.frombuffer(text.encode("ascii"), np.uint8)
        else:
            piece = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
            points = points.astype(np.uint32, copy=False)
        points[offsets[first] : offsets[first] + len(piece)] = piece
    span = 128 if points.dtype == np.uint8 else int(points.max()) + 1
    seen = np.zeros(span, np.bool_)
    _mark_seen(points, seen)
    present = np.flatnonzero(seen)
    alphabet = tuple(map(chr, present.tolist()))
    table = np.zeros(span, points.dtype)
    table[present] = np.arange(len(present))
    _translate(points, table, points)
    return EncodedStrings(points.astype(_code_type(alphabet), copy=False), offsets, alphabet)


def _encode_tokens(strings: list[Any]) -> EncodedStrings:
    for index, string in enumerate(strings):
        if not hasattr(string, "__len__") or isinstance(string, bytes | Set | Mapping):
            raise InputError(f"String {index} is {string!r}, not a str or a sequence of tokens.")
    kinds = set(map(type, chain.from_iterable(strings)))
    if any(issubclass(kind, _COLLECTIONS) for kind in kinds):
        index = next(
            i for i, x in enumerate(strings) if any(isinstance(t, _COLLECTIONS) for t in x)
        )
        raise InputError(
            f"String {index} has a list or set in place of a token. Several items at one step are "
            "not supported; pass a flat sequence of tokens for each string."
        )
    has_floats = any(issubclass(kind, float | np.floating) for kind in kinds)
    tokens = list(map(symbol_text if has_floats else str, chain.from_iterable(strings)))
    alphabet = tuple(sorted(set(tokens)))
    lengths = np.fromiter(map(len, strings), np.int64, len(strings))
    return EncodedStrings(_code_table(tokens, alphabet), _offsets(lengths), alphabet)


def _code_type(alphabet: Alphabet) -> Any:
    return np.uint8 if len(alphabet) < 256 else np.uint32


def _code_table(symbols: Sequence[str], alphabet: Alphabet) -> NDArray[Any]:
    code = {symbol: index for index, symbol in enumerate(alphabet)}
    unknown = len(alphabet)
    return np.array([code.get(symbol, unknown) for symbol in symbols], _code_type(alphabet))


def _offsets(lengths: NDArray[np.int64]) -> NDArray[np.int64]:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


# numpy's indexing would first widen every symbol to eight bytes; these loops do not.
@lean_loop
def _mark_seen(points: NDArray[Any], seen: NDArray[np.bool_]) -> None:
    for point in points:
        seen[point] = True


@lean_loop
def _translate(points: NDArray[Any], table: NDArray[Any], codes: NDArray[Any]) -> None:
    for index in range(len(points)):
        codes[index] = table[points[index]]


@lean_loop
def _gather(
    codes: NDArray[Any],
    starts: NDArray[np.int64],
    offsets: NDArray[np.int64],
    gathered: NDArray[Any],
) -> None:
    for row in range(len(starts)):
        source, target = np.uint64(starts[row]), np.uint64(offsets[row])
        for index in range(np.uint64(offsets[row + 1] - offsets[row])):
            gathered[target + index] = codes[source + index]
