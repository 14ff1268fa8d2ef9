"""Reading a labelled file from Python, with the keys of a study's corpus."""

import warnings
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from shufflelab.common.errors import InputError
from shufflelab.data.inputs.labels import Classes
from shufflelab.data.inputs.layout import Layout
from shufflelab.data.inputs.records import Symbols
from shufflelab.data.labelled_corpus import Part, read_parts
from shufflelab.experiments.learners.corpora.labelled import LabelledCorpus


@dataclass(frozen=True, repr=False)
class LabelledData:
    """What `read_labelled` gives. Each list has an entry for each string.

    Attributes
    ----------
    strings : list of str or of list of str
        Strings of characters, or of tokens.
    labels : list of str
        The classes, as the file spells them.
    groups, times : list of str or None
        The cells of `group_column` and `time_column`. A case has those of its first event.
    test : LabelledData or None
        The strings of `test_file`.

    Examples
    --------
    >>> LabelledData(["ab", "ba"], ["yes", "no"], Classes.pair("no", "yes"))
    <LabelledData: 2 strings in 2 classes>
    """

    strings: list[Symbols]
    labels: list[str]
    classes: Classes
    layout: Layout = field(default_factory=Layout)
    groups: list[str] | None = None
    times: list[str] | None = None
    test: "LabelledData | None" = None

    def __repr__(self) -> str:
        return f"<LabelledData: {len(self.strings):,} strings in {len(set(self.labels)):,} classes>"


def read_labelled(file: Any, **keys: Any) -> LabelledData:
    """Read labelled strings just as `shufflelab learn` does. Its warnings become Python's.

    Parameters
    ----------
    file : str or Path
        A labelled file. Or a folder or list of files, one for each class.
    **keys
        The keys of a study's labelled corpus, such as `negatives`, `positive`, `token_separator`
        or `test_file`. Those that only say how to split or name the strings have no effect.

    Returns
    -------
    LabelledData

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "a.csv").write_text("string,label\\nin pay,yes\\npay in,no")
    ...     data = read_labelled(Path(folder, "a.csv"), token_separator="space")
    >>> data.strings, data.labels
    ([['in', 'pay'], ['pay', 'in']], ['yes', 'no'])
    """
    given = {key: _as_in_yaml(value) for key, value in {"file": file, **keys}.items()}
    if isinstance(given.get("positive"), bool):
        given["positive"] = str(given["positive"])
    try:
        corpus = LabelledCorpus.model_validate({"kind": "labelled"} | given)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(": ".join([*map(str, first["loc"][:1]), cause])) from None
    files = []
    for key, named in corpus.files().items():
        for path in named if isinstance(named, list) else [named]:
            if not isinstance(path, str):
                raise InputError(f"{key}: only a study downloads files. Give the path of a copy.")
            files.append((f"{key}/" if isinstance(named, list) else key, Path(path).expanduser()))
    layout = Layout(**corpus.layout(), in_python=True)
    parts = list(read_parts(files, layout, corpus.positive, corpus.distinct).values())
    for message in (message for part in parts for message in part.sample.warnings):
        warnings.warn(message, stacklevel=2)
    return _data(parts[0], _data(parts[1]) if parts[1:] else None)


def _as_in_yaml(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return list(map(_as_in_yaml, value))
    return fspath(value) if isinstance(value, PathLike) else value


def _data(part: Part, test: LabelledData | None = None) -> LabelledData:
    sample = part.sample
    times = [own[0].text for file in sample.files for own in file.times]
    groups, times_kept = (
        [cells[r] for r in part.rows] if cells else None for cells in (sample.groups, times)
    )
    labels = [sample.classes.names[code] for code in part.codes]
    return LabelledData(
        part.strings, labels, sample.classes, sample.layout, groups, times_kept, test
    )
