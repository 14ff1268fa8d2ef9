"""What a format's reader is given."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Self

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import SEPARATORS, Flaw, decode, line_error
from shufflelab.common.unpacking import COMPRESSED_SUFFIXES
from shufflelab.data.inputs.labels import KNOWN_LABELS, spell
from shufflelab.data.inputs.layout import Layout

_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")
_FIRST_LINES = 30


@dataclass(frozen=True)
class Source:
    """A file's unpacked bytes, and what is wanted of them.

    Attributes
    ----------
    needs_labels : bool
        Whether the labels are to come from this file.
    classes : collection of str
        Labels that the caller expects, which help to tell labels from strings.
    learned_from : Layout or None
        How the training file of the model was read, if these strings are to be predicted.
    separators : str
        The characters that may divide a table's cells.
    flaws : mapping of int to Flaw
        For a table that was converted to CSV, the first spoilt cell of each column.
    """

    path: Path
    content: bytes
    layout: Layout
    needs_labels: bool
    classes: Collection[str] = ()
    learned_from: Layout | None = None
    separators: str = SEPARATORS
    flaws: Mapping[int, Flaw] = field(default_factory=dict)

    @property
    def suffix(self) -> str:
        """The ending of the name that tells the format: `.csv` for `a.CSV.gz`."""
        name = Path(self.path.name.lower())
        return Path(name.stem).suffix if name.suffix in COMPRESSED_SUFFIXES else name.suffix

    @cached_property
    def text(self) -> str:
        return decode(self.content, self.path, self.layout.encoding, self.layout.option("encoding"))

    @cached_property
    def expected_labels(self) -> frozenset[str]:
        return KNOWN_LABELS | set(map(spell, self.classes))

    @cached_property
    def first_lines(self) -> list[tuple[int, str]]:
        """The start of `lines`, to tell the format by."""
        return list(islice(self.lines(), _FIRST_LINES)) or [(1, "")]

    def lines(self) -> Iterator[tuple[int, str]]:
        """The lines that are not blank, numbered from 1 and stripped."""
        for number, match in enumerate(_LINE.finditer(self.text), 1):
            # Files joined end to end bring their byte order marks along.
            if line := match[1].removeprefix("\ufeff").strip():
                yield number, line

    def as_csv(self, text: str, flaws: Mapping[int, Flaw]) -> Self:
        """The same file, with its content converted to CSV."""
        layout = replace(self.layout, encoding="utf-8", quotes=True)
        content = text.encode(errors="replace")
        return replace(self, content=content, layout=layout, separators=",", flaws=flaws)

    def error(self, line: int, cause: str) -> InputError:
        return line_error(self.path, line, cause)

    def row_error(self, lines: Sequence[int]) -> Callable[[int, str], InputError]:
        """Like `error`, for the index of one of the rows that start on these lines."""
        return lambda row, cause: self.error(lines[row], cause)

    def missing_extra(self, kind: str, extra: str) -> InputError:
        """The error for a format whose library is not installed."""
        return InputError(
            f"{self.path} is {kind}, which needs the extra {extra!r}. "
            f"Install it with: pip install 'shufflelab[{extra}]'"
        )
