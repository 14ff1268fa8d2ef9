"""Plain text with a string on each line."""

from collections.abc import Sequence
from itertools import pairwise

from shufflelab.common.sheets import SEPARATORS, shorten
from shufflelab.common.words import counted
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source

_TITLE_LINES = 10
_FEWEST_ROWS = 3


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Records:
    numbered = dict(source.lines())
    texts = list(numbered.values())
    is_detected = texts and source.layout.format is None
    if is_detected and (doubt := _as_records(texts, source) or _as_table(texts, source)):
        remedy = f"To read each line as a string, set {source.layout.setting('format', 'lines')}."
        raise source.error(min(numbered), f"{doubt} {remedy}")
    empty = [number for number in range(1, _line_count(source.text) + 1) if number not in numbered]
    keeps_empty, warnings = source.layout.empty_lines, []
    if keeps_empty:
        numbered = dict(sorted((numbered | dict.fromkeys(empty, "")).items()))
        texts = list(numbered.values())
    elif empty and keeps_empty is None:
        keep, skip = (source.layout.switch("empty_lines", on) for on in (True, False))
        cause = (
            f"skipped {counted(len(empty), 'empty line')}, from this one on. To read each as the "
            f"empty string, set {keep}; to confirm that they are none, {skip}."
        )
        warnings.append(str(source.error(empty[0], cause)))
    columns: list[tuple[str, Sequence[str]]] = [("string", texts)]
    return Records(source.path, texts, list(numbered), columns=columns, warnings=warnings)


def _line_count(text: str) -> int:
    """The end of the last line starts no further one."""
    ends = text.count("\n") + text.count("\r") - text.count("\r\n")
    return ends if text.endswith(("\n", "\r")) else ends + 1


def _as_records(texts: list[str], source: Source) -> str:
    """What to say if the lines could as well be FASTA or FASTQ under a title."""
    for start in range(1, min(_TITLE_LINES, len(texts) - 1)):
        if texts[start][0] not in ">@":
            continue
        rest = texts[start:]
        is_fasta = rest[0][0] == ">" and all(
            after[0] != ">" if line[0] == ">" else ">" not in line for line, after in pairwise(rest)
        )
        is_fastq = [{line[0] for line in rest[i::4]} for i in (0, 2)] == [{"@"}, {"+"}]
        if is_fasta or is_fastq:
            name = "fasta" if is_fasta else "fastq"
            return (
                f"{shorten(texts[0])} stands above what looks like {name.upper()}. If it is a "
                f"title, remove it or set {source.layout.setting('format', name)}."
            )
    return ""


def _as_table(texts: list[str], source: Source) -> str:
    """What to say if the lines could as well be rows, such as an id and then a string."""
    layout, between_tokens = source.layout, source.layout.separator or ""
    if between_tokens == " " and not any(" " in text for text in texts):
        between_tokens = "\t"
    for separator in SEPARATORS if len(texts) >= _FEWEST_ROWS else ():
        count = texts[0].count(separator)
        is_even = count and all(text.count(separator) == count for text in texts)
        if is_even and separator not in between_tokens:
            return (
                f"{separator!r} parts every line into {count + 1} cells. If this is a table, give "
                f"the number of the strings' column with {layout.option('string_column')}; if the "
                f"cells are tokens, set {layout.option('token_separator')}."
            )
    return ""
