"""Running text cut into sentences, by sentencex, and into words, by sacremoses."""

import re
import unicodedata

from shufflelab.common.errors import InputError
from shufflelab.toric.text import Sentence, as_sentence, numbered_lines


def sentences_of(text: str, language: str, source: str) -> list[Sentence]:
    """A blank line ends a paragraph, and any other line break is a space."""
    if not re.fullmatch("[a-z]{2,3}", language):
        raise InputError(
            f"--running-text takes a language code, such as en or de, not {language[:30]!r}."
        )
    try:
        from sacremoses import MosesTokenizer
        from sentencex import segment
    except ImportError:
        raise InputError(
            "--running-text needs two more libraries: pip install 'shufflelab[text]'"
        ) from None
    paragraphs: dict[int, list[str]] = {}
    start, last = 0, -1
    for number, line in numbered_lines(unicodedata.normalize("NFC", text)):
        start, last = start if number == last + 1 else number, number
        paragraphs.setdefault(start, []).extend(line.split())
    tokenizer = MosesTokenizer(language)
    return [
        as_sentence(words, f"{source}, in the paragraph from line {start}")
        for start, tokens in paragraphs.items()
        for sentence in segment(language, " ".join(tokens))
        if (words := tokenizer.tokenize(sentence, escape=False))
    ]
