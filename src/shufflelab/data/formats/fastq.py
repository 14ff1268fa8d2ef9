"""FASTQ: `@NAME`, the sequence, `+`, and a quality for each letter. Qualities are not used."""

from collections.abc import Iterator

from shufflelab.common.sheets import shorten
from shufflelab.data.formats import fasta, table
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source

_SUFFIXES = (".fq", ".fastq")


def recognises(source: Source) -> bool:
    if source.suffix in (*_SUFFIXES, *table.SUFFIXES):
        return source.suffix in _SUFFIXES
    lines = (line for _, line in source.lines() if line[0] != "#")
    name = next(lines, "")
    after_letters = (
        next((line for line in lines if not line.isalpha()), "") if name[:1] == "@" else ""
    )
    return after_letters in ("+", f"+{name[1:]}", f"+{name[1:].partition(' ')[0]}")


def read(source: Source) -> Records:
    numbers, names, texts = [], [], []
    lines = source.lines()
    for number, line in lines:
        if line.startswith("@"):
            numbers.append(number)
            names.append(line[1:].strip())
            texts.append(_sequence(lines, number, source))
        elif numbers and not line.startswith("#"):
            raise source.error(number, f"a FASTQ record starts with @, not {shorten(line)}.")
    return fasta.named_records(source, texts, numbers, names)


def _sequence(lines: Iterator[tuple[int, str]], start: int, source: Source) -> str:
    """Read the rest of a record. A line of qualities may start with @, so they are counted."""
    parts = []
    for _, line in lines:
        if line.startswith(("+", "@")):
            break
        parts.append(line)
    else:
        line = ""
    if not line.startswith("+"):
        raise source.error(start, "the record has no line that starts with +. Is the file whole?")
    sequence, qualities = "".join(parts), 0
    while qualities < len(sequence) and (entry := next(lines, None)):
        qualities += len(entry[1])
    if qualities != len(sequence):
        cause = f"the record has {len(sequence)} letters, but not as many qualities."
        raise source.error(start, f"{cause} Is the file whole?")
    return sequence
