"""FASTA: a line `>NAME`, then the sequence on any number of lines."""

import re

from shufflelab.common.errors import InputError
from shufflelab.common.sheets import shorten
from shufflelab.data.formats import table
from shufflelab.data.inputs.labels import spell
from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source
from shufflelab.learners.labels import known_positive

_SUFFIXES = (".fa", ".faa", ".fas", ".fasta", ".fna")
# A position stands alone, or is stuck to the end of a whole block of letters.
_POSITION = re.compile(r"^\d+$|^\d+(?=\D{10})|(?<=\D{10})\d+$")
_REMARK = re.compile(r"[!#%;]|//")
# Brackets may belong to a residue, as in (ac)PEPTIDE.
_PROSE = re.compile(r"^[^\w\s*.?~(\[-]|[^\w\s*.?~-](?=.*\s)")
_RESIDUES = re.compile(r"[A-Za-z0-9\s*.?~-]*")


def recognises(source: Source) -> bool:
    if source.suffix in (*_SUFFIXES, *table.SUFFIXES):
        return source.suffix in _SUFFIXES
    return next((line for _, line in source.lines() if line[0] not in ";#"), "").startswith(">")


def read(source: Source) -> Records:
    separator = source.layout.separator
    numbers, names = [], []
    sequences: list[list[str]] = []
    unusual: dict[int, str] = {}
    line_count = 0
    for number, line in source.lines():
        if line.startswith(">"):
            numbers.append(number)
            names.append(line[1:].strip())
            sequences.append([])
        elif sequences and line[0] not in ";#":
            if ">" in line and ">" not in (separator or ""):
                cause = (
                    "there is a > inside a sequence, as when files are joined without a line end."
                )
                raise source.error(number, f"{cause} Start a new line before it.")
            sequences[-1] += line.split()
            line_count += 1
            if not _RESIDUES.fullmatch(line):
                unusual[number] = line
    if not sequences:
        raise InputError(f"{source.path} has no line that starts with >, so it is not FASTA.")
    if separator is None:
        _refuse_remarks(unusual, line_count, source)
        sequences = _without_positions(sequences)
    texts = [(" " if separator == " " else "").join(words) for words in sequences]
    return named_records(source, texts, numbers, names)


def _refuse_remarks(unusual: dict[int, str], line_count: int, source: Source) -> None:
    """Some programs mark remarks by other signs than `;`, or put them after the residues.

    `unusual` has the lines with more than letters, digits and gaps. Where the sequences are other
    text, any sign may be a symbol, and only a line that starts with `!` is in doubt. Among lines
    that are mostly residues, so is one that starts with a sign, or has a sign and then a space.
    """
    marks = {number: mark[0] for number, line in unusual.items() if (mark := _REMARK.search(line))}
    if 2 * len(unusual) < line_count:
        signs = {
            number: sign[0] for number, line in unusual.items() if (sign := _PROSE.search(line))
        }
        marks = signs | marks
    is_other_text = len(marks) < len(unusual) or len(unusual) == line_count
    if is_other_text:
        marks = {number: "!" for number, line in unusual.items() if line.startswith("!")}
    if marks:
        number = min(marks)
        raise source.error(
            number,
            f"{marks[number]!r} in {shorten(unusual[number])} could start a remark, or be part of "
            "the sequence. Remove a remark, or give it a line that starts with ';'. If these are "
            "symbols, give the strings as a table.",
        )


def named_records(source: Source, texts: list[str], lines: list[int], names: list[str]) -> Records:
    """Sequences with their headers, and the labels that the headers hold."""
    labels = _labels(source, lines, names) if source.needs_labels else []
    return Records(source.path, texts, lines, labels, [("id", names), ("string", texts)])


def _labels(source: Source, lines: list[int], names: list[str]) -> list[str]:
    """A numbered field of each header or, if the headers are known labels, all of it."""
    field, option = source.layout.label_column, source.layout.option("label_column")
    if field is None:
        spelt = set(map(spell, names))
        is_named = not spelt.isdisjoint(map(spell, source.classes))
        return names if is_named or known_positive(list(spelt)) else []
    if not re.fullmatch(r"[1-9][0-9]{0,3}", field):
        raise InputError(
            f"{option}: give the number of the header's field, such as 2 for >id|label."
        )
    fields = [re.split(r"\s*\|\s*|\s+", name) for name in names]
    for line, name, own in zip(lines, names, fields, strict=True):
        if len(own) < int(field):
            cause = f"{option} is {field}, but {shorten(name)} has fewer fields."
            raise source.error(line, f"{cause} They are parted by | or spaces.")
    return [own[int(field) - 1] for own in fields]


def _without_positions(sequences: list[list[str]]) -> list[list[str]]:
    """Without the numbers that GenBank and EMBL print, unless digits are symbols in this file."""
    if all(word.isalpha() for words in sequences for word in words):
        return sequences
    bare = [[_POSITION.sub("", word) for word in words] for words in sequences]
    has_digits = any(re.search(r"\d", word) for words in bare for word in words)
    has_letters = any(map(any, bare))
    return bare if has_letters and not has_digits else sequences
