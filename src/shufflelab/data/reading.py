"""Reading a user's strings: bytes, a format's reader, records, symbols, and then classes."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import shorten
from shufflelab.common.unpacking import read_bytes
from shufflelab.data.formats import read_records
from shufflelab.data.inputs.labels import Classes, class_codes, find_classes, listed
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Records, Symbols
from shufflelab.data.inputs.source import Source
from shufflelab.data.inputs.symbols import case_hint, separator_hint, settle, with_symbols
from shufflelab.language.columns import is_column_of_strings


@dataclass(frozen=True)
class LabelledStrings:
    """Strings in two or more classes.

    Attributes
    ----------
    strings : list of str or of list of str
        Strings of characters, or of tokens.
    codes : list of int
        For each string, the index of its class in `classes.names`.
    classes : Classes
        The classes, as the user spells them.
    files : list of Records
        The file or the two files that the strings come from, in order.
    layout : Layout
        The given layout with what the strings decided. Read test strings with this one.
    warnings : list of str
        What the user should be told of how the files were read.
    """

    strings: list[Symbols]
    codes: list[int]
    classes: Classes
    files: list[Records]
    layout: Layout
    warnings: list[str]

    @property
    def labels(self) -> list[str]:
        """The name of each string's class."""
        return [self.classes.names[code] for code in self.codes]

    @property
    def groups(self) -> list[str] | None:
        """Each string's cell of the group column, if one is named."""
        return [group for file in self.files for group in file.groups] or None

    def error(self, index: int, cause: str) -> InputError:
        """An error that names the file and the line of this string."""
        first = len(self.files[0].strings)
        return (
            self.files[0].error(index, cause)
            if index < first
            else self.files[1].error(index - first, cause)
        )

    @property
    def positive(self) -> list[bool]:
        """Whether each string is positive. Without a positive class this raises `InputError`."""
        if self.classes.positive is None:
            raise InputError(
                f"{self.files[0].path}: the labels are {listed(self.classes.names)}. "
                "Name the one whose strings hold the pattern with "
                f"{self.layout.option('positive')}."
            )
        return [code == 1 for code in self.codes]


def read_sample(
    path: Path,
    negatives: Path | None,
    layout: Layout,
    positive: str | None = None,
    classes: Classes | None = None,
) -> LabelledStrings:
    """Read a labelled file, or a file for each of two classes.

    Parameters
    ----------
    path : Path
        The labelled strings or, with `negatives`, the positive ones.
    negatives : Path or None
        The negative strings.
    layout : Layout
        How to read the files.
    positive : str, optional
        The label of the positive class. Of many classes, all the others become the negative one.
    classes : Classes, optional
        For a test set, the classes of the training set.
    """
    if negatives is None:
        expected = classes.typed if classes else [positive] if positive else []
        files = [read_records(Source(path, read_bytes(path), layout, True, expected))]
        if not files[0].labels:
            option = layout.option("test_negatives" if classes else "negatives")
            raise InputError(f"{path} has no labels. Give the other class's file with {option}.")
    else:
        _check_pair(path, negatives, layout, positive, classes)
        files = [read_records(Source(p, read_bytes(p), layout, False)) for p in (path, negatives)]
    layout, warnings = settle(files, layout)
    files = [with_symbols(file, layout) for file in files]
    strings = [string for file in files for string in file.strings]
    if is_training := classes is None:
        warnings += [hint for file in files for hint in separator_hint(file, layout)][:1]
        warnings += case_hint(files, layout)
    if negatives is not None:
        classes = classes or Classes.pair("0", "1")
        codes = [1] * len(files[0].strings) + [0] * len(files[1].strings)
    else:
        if not any(strings):
            raise files[0].error(0, "the string is empty, and so are all the others.")
        if classes is None:
            classes, about_classes = find_classes(files[0], positive, layout)
            warnings += about_classes
        codes = class_codes(files[0], classes)
    if is_training:
        _refuse_single_tokens(strings, files[0], layout)
    warnings = [warning for file in files for warning in file.warnings] + warnings
    return LabelledStrings(strings, codes, classes, files, layout, warnings)


def read_strings(
    path: Path, layout: Layout, classes: Collection[str] = (), learned_from: Layout | None = None
) -> Records:
    """Read strings that need no labels.

    Parameters
    ----------
    path : Path
        The file.
    layout : Layout
        How to read it.
    classes : collection of str, default=()
        The labels that the file may hold, to tell them from strings where it has no header.
    learned_from : Layout, optional
        How a model's training file was read. Its `strip` and `lists` serve where `layout` leaves
        them open, and so do its columns if the file has them.
    """
    if learned_from:
        layout = replace(
            layout,
            strip=learned_from.strip if layout.strip is None else layout.strip,
            lists=learned_from.lists if layout.lists is None else layout.lists,
        )
    records = read_records(Source(path, read_bytes(path), layout, False, classes, learned_from))
    layout, warnings = settle([records], layout)
    records = with_symbols(records, layout)
    if learned_from is None or learned_from.lists:
        warnings += separator_hint(records, layout)
    return replace(records, warnings=records.warnings + warnings)


def _refuse_single_tokens(strings: list[Symbols], file: Records, layout: Layout) -> None:
    if is_column_of_strings(strings):
        remedy = (
            f"Check {layout.option('case_column' if layout.is_event_log else 'token_separator')}."
        )
        cause = f"the string is the one token {shorten(strings[0][0])}, and no string has two."
        raise file.error(0, f"{cause} {remedy}")


def _check_pair(
    path: Path, negatives: Path, layout: Layout, positive: str | None, classes: Classes | None
) -> None:
    if positive is not None:
        raise InputError(f"The first file holds the positives; remove {layout.option('positive')}.")
    if path.samefile(negatives):
        raise InputError(f"{path} is given for both classes; each needs a file of its own.")
    if classes and classes.positive is None:
        raise InputError(
            f"The test strings are given as positives and negatives, but the training labels are "
            f"{listed(classes.names)}. Name the positive one with {layout.option('positive')}."
        )
