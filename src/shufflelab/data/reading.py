"""Reading a user's strings: bytes, a format's reader, records, symbols, and then classes."""

import gc
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unicodedata import normalize

from shufflelab.common.errors import InputError
from shufflelab.common.folders import class_files, class_name
from shufflelab.common.sheets import shorten
from shufflelab.common.unpacking import check_size, read_bytes
from shufflelab.common.words import in_a_row
from shufflelab.data.formats import read_records
from shufflelab.data.inputs.labels import (
    Classes,
    class_codes,
    find_classes,
    listed,
    named_classes,
    spell,
)
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Records, Symbols
from shufflelab.data.inputs.source import Source
from shufflelab.data.inputs.symbols import (
    binning_hint,
    case_hint,
    normalised,
    separator_hint,
    settle,
    with_symbols,
)
from shufflelab.language.columns import is_column_of_strings
from shufflelab.language.strings import encode, symbol_text

_NOTES = ("readme", "license", "licence")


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
        The files that the strings come from, in order.
    layout : Layout
        The given layout with what the strings decided. Read test strings with this one.
    warnings : list of str
        What the user should be told of how the files were read.
    folder : Path or None
        The folder, if the files are those of one.
    """

    strings: list[Symbols]
    codes: list[int]
    classes: Classes
    files: list[Records]
    layout: Layout
    warnings: list[str]
    folder: Path | None = None

    @property
    def name(self) -> str:
        """What to call the files in a message."""
        return str(self.folder or in_a_row(str(file.path) for file in self.files))

    @property
    def is_pair(self) -> bool:
        """Whether the classes have no names, but are a file of positives and one of negatives."""
        return not self.files[0].labels

    @property
    def places(self) -> list[str]:
        """Where each string is: its line and, if there are several, its file."""
        if len(self.files) == 1:
            return [f"line {line}" for line in self.files[0].lines]
        return [f"{file.path.name}:{line}" for file in self.files for line in file.lines]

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
        for file in self.files:
            if index < len(file.strings):
                break
            index -= len(file.strings)
        return file.error(index, cause)

    def require_positive_class(self) -> None:
        if self.classes.positive is None:
            raise InputError(
                f"{self.name}: the labels are {listed(self.classes.names)}. "
                "Name the one whose strings hold the pattern with "
                f"{self.layout.option('positive')}."
            )


@contextmanager
def _garbage_collector_paused() -> Iterator[None]:
    """Reading makes a list for each string, and no cycles to find by searching all memory."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@_garbage_collector_paused()
def read_sample(
    path: Path | Sequence[Path],
    negatives: Path | None,
    layout: Layout,
    positive: str | None = None,
    classes: Classes | None = None,
) -> LabelledStrings:
    """Read a labelled file, or a file for each class.

    Parameters
    ----------
    path : Path or sequence of Path
        The labelled strings or, with `negatives`, the positive ones. In a folder or a list, each
        file is a class that is named like it.
    negatives : Path or None
        The negative strings.
    layout : Layout
        How to read the files.
    positive : str, optional
        The label of the positive class. Of many classes, all the others become the negative one.
    classes : Classes, optional
        For a test set, the classes of the training set.
    """
    folder = path if isinstance(path, Path) and path.is_dir() else None
    paths = class_files(folder) if folder else [path] if isinstance(path, Path) else list(path)
    is_by_name, is_training = bool(folder) or not isinstance(path, Path), classes is None
    if negatives is not None:
        if is_by_name or negatives.is_dir():
            option = layout.option("test_negatives" if classes else "negatives")
            raise InputError(
                f"A folder or list has a file for each class, so it cannot go with {option}."
            )
        _check_pair(paths[0], negatives, layout, positive, classes)
        paths, classes = [*paths, negatives], classes or Classes.pair("0", "1")
    elif is_by_name and classes is None:
        classes = _classes_by_name(paths, positive, layout)
    needs_labels = negatives is None and not is_by_name
    expected = classes.typed if classes else [positive] if positive else []
    files, layout, warnings = _read_files(paths, layout, expected if needs_labels else None)
    if needs_labels and not files[0].labels:
        raise InputError(f"{path} has no labels. {_where_labels_go(files[0], layout, is_training)}")
    strings = [string for file in files for string in file.strings]
    if not any(strings):
        raise files[0].error(0, "the string is empty, and so are all the others.")
    if is_training:
        warnings += [hint for file in files for hint in separator_hint(file, layout)][:1]
        warnings += case_hint(files, layout) + binning_hint(files)
    if classes is None:
        classes, about_classes = find_classes(files[0], positive, layout)
        warnings += about_classes
    if is_by_name:
        files = [replace(f, labels=[class_name(f.path)] * len(f.strings)) for f in files]
    if negatives is not None:
        codes = [1] * len(files[0].strings) + [0] * len(files[1].strings)
    else:
        codes = [code for file in files for code in class_codes(file, classes)]
    if is_training:
        _refuse_single_tokens(strings, files[0], layout)
    warnings = [warning for file in files for warning in file.warnings] + warnings
    return LabelledStrings(strings, codes, classes, files, layout, warnings, folder)


def _read_files(
    paths: list[Path], layout: Layout, expected: Collection[str] | None
) -> tuple[list[Records], Layout, list[str]]:
    """The files' symbols, the layout as they settle it, and warnings about that.

    `expected` has the labels that may occur, and is None if the files need none.
    """
    files, size = [], 0
    for path in paths:
        content = read_bytes(path)
        size += len(content)
        if len(paths) > 2:
            check_size(path.parent, size)
        source = Source(path, content, layout, expected is not None, expected or ())
        files.append(read_records(source))
        layout = replace(layout, **files[-1].settled)
    layout, warnings = settle(files, layout)
    files = [with_symbols(file, layout) for file in files]
    files = [replace(file, strings=list(map(normalised, file.strings))) for file in files]
    spellings: dict[str, str] = {}
    return [_with_one_spelling(file, spellings) for file in files], layout, warnings


def _with_one_spelling(file: Records, spellings: dict[str, str]) -> Records:
    """A group that is typed in two ways would fall on both sides of a split."""
    groups, notes = [], list[str]()
    for row, group in enumerate(file.groups):
        groups.append(spellings.setdefault(normalize("NFKC", group).casefold(), group))
        if not notes and normalised(group) != normalised(groups[-1]):
            cause = f"the groups {listed([groups[-1], group])} are read as one."
            notes.append(str(file.error(row, cause)))
    return replace(file, groups=groups, warnings=file.warnings + notes)


def _classes_by_name(paths: list[Path], positive: str | None, layout: Layout) -> Classes:
    files: dict[str, Path] = {}
    for path in paths:
        name = class_name(path)
        if (other := files.setdefault(spell(name), path)) is not path:
            raise InputError(f"{other} and {path} name one class. Join them, or rename one.")
        if spell(name) in _NOTES and name not in (layout.keep_label or ()):
            remedy = f"Move it or, if it is a class, set {layout.setting('keep_label', name)}."
            raise InputError(f"{path} would be read as a class of strings. {remedy}")
    if len(files) == 1:
        raise InputError(f"{paths[0]} is the only file, so there is one class. Learning needs two.")
    typed = {spelt: class_name(path) for spelt, path in files.items()}
    return named_classes(typed, positive, paths[0].parent, layout)


def _where_labels_go(file: Records, layout: Layout, is_training: bool) -> str:
    option = layout.option("negatives" if is_training else "test_negatives")
    remedy = f"Give the other class's file with {option}, or a folder with a file for each class."
    if file.format in ("fasta", "fastq"):
        field = layout.option("label_column")
        return f"{remedy} If a field of each header is the label, give its number with {field}."
    return remedy


@_garbage_collector_paused()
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
        How a model's training file was read. It serves where `layout` leaves a choice open, and
        so do its columns if the file has them.
    """
    if learned_from:
        if layout.is_event_log:
            layout = replace(
                layout,
                case_column=layout.case_column or learned_from.case_column,
                event_column=layout.event_column or learned_from.event_column,
                order_column=layout.order_column or learned_from.order_column,
            )
        layout = replace(
            layout,
            strip=learned_from.strip if layout.strip is None else layout.strip,
            lists=learned_from.lists if layout.lists is None else layout.lists,
            empty_lines=(
                learned_from.empty_lines if layout.empty_lines is None else layout.empty_lines
            ),
            token_separator=layout.token_separator or learned_from.token_separator,
            upper_case=learned_from.upper_case,
            symbol_data=learned_from.symbol_data,
        )
    records = read_records(Source(path, read_bytes(path), layout, False, classes, learned_from))
    layout, warnings = settle([records], layout)
    records = with_symbols(records, layout)
    if learned_from is None or learned_from.lists:
        warnings += separator_hint(records, layout)
    return replace(records, warnings=records.warnings + warnings)


def given_strings(strings: Any, layout: Layout) -> Records:
    """Strings in Python, which are split as the cells of a file would be. Each is a line of X."""
    if isinstance(strings, str) or (hasattr(strings, "columns") and strings.shape[1] != 1):
        raise InputError("Expected a collection of strings, or a table with one column of them.")
    if hasattr(strings, "columns"):
        strings = strings.iloc[:, 0]
    elif getattr(strings, "shape", ())[1:] == (1,) and strings.dtype.kind in "OU":
        strings = strings[:, 0]
    given = list(strings)
    if not all(isinstance(string, str) for string in given):
        encode(given)  # It refuses what is no sequence of tokens.
        given = [list(map(symbol_text, string)) for string in given]
    records = Records(Path("X"), given, list(range(1, len(given) + 1)))
    return with_symbols(records, layout) if given else records


def _refuse_single_tokens(strings: list[Symbols], file: Records, layout: Layout) -> None:
    if is_column_of_strings(strings):
        key = "step_columns" if layout.step_columns else "token_separator"
        remedy = f"Check {layout.option('case_column' if layout.is_event_log else key)}."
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
