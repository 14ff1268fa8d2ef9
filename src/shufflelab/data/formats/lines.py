"""Plain text with a string on each line."""

from shufflelab.data.inputs.records import Records
from shufflelab.data.inputs.source import Source


def recognises(source: Source) -> bool:
    return True


def read(source: Source) -> Records:
    numbered = dict(source.lines())
    texts = list(numbered.values())
    return Records(source.path, texts, list(numbered), columns=[("string", texts)])
