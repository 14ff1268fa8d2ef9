"""Sentences as tuples of words, and how typed text is cut into them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from shufflelab.common.errors import InputError

Sentence = tuple[str, ...]
Text = Iterable[str | Sequence[str]]
"""Sentences, each a line of text or its words."""

# A chart takes time and space cubic in the length.
MAX_WORDS = 100

_MARKS = ".,;:!?"
_SENTENCE_END = re.compile(r"[.!?][\"'”“’»«)]*$")
_ABBREVIATION = re.compile(r".|.*[.\d].*|Mrs?|Ms|Dr|Prof|St|Nr|vs|etc")
_RUN = re.compile(r"(.)\1*")


def words_of(line: str) -> Sentence:
    """Split at white space, and part the punctuation from the end of each word.

    >>> words_of("Well, it costs 1.50...")
    ('Well', ',', 'it', 'costs', '1.50', '...')
    """
    words = []
    for token in unicodedata.normalize("NFC", line).split():
        if stem := token.rstrip(_MARKS):
            words.append(stem)
        if stem != token:
            words += [run[0] for run in _RUN.finditer(token, len(stem))]
    return tuple(words)


def is_paragraph(words: Sentence) -> bool:
    """Whether a line seems to hold several sentences: a final mark, then more words.

    >>> is_paragraph(words_of("It rains. Ann runs.")), is_paragraph(words_of("Ask Dr. Who."))
    (True, False)
    """
    return any("。" in word[:-1] for word in words) or any(
        _SENTENCE_END.search(word)
        and word != "..."
        and not (word == "." and _ABBREVIATION.fullmatch(before))
        and any(map(str.isalpha, after))
        for before, word, after in zip(("", *words), words, words[1:], strict=False)
    )


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, numbered as an editor does."""
    lines = enumerate(re.split(r"\r\n|\r|\n", text), 1)
    return ((number, line) for number, line in lines if line.strip())


def sentences_by_line(text: str, source: str) -> list[Sentence]:
    """One sentence a line. `source` names the text in messages."""
    return [as_sentence(line, f"{source}, line {number}") for number, line in numbered_lines(text)]


def as_sentences(text: Text) -> list[Sentence]:
    if isinstance(text, str):
        raise InputError("Expected a list of sentences, not one string.")
    sentences = [as_sentence(item, f"Sentence {number}") for number, item in enumerate(text, 1)]
    if not sentences:
        raise InputError("There are no sentences.")
    for word in dict.fromkeys(word for sentence in sentences for word in sentence):
        check_word(word)
    return sentences


def check_word(word: object) -> None:
    if not isinstance(word, str) or word.split() != [word]:
        raise InputError(f"{word!r} is not a word. A word is a string without white space.")


def as_sentence(item: str | Sequence[str], place: str) -> Sentence:
    words = words_of(item) if isinstance(item, str) else tuple(item)
    if not words:
        raise InputError(f"{place} is empty.")
    if len(words) > MAX_WORDS:
        remedy = "Put each sentence on a line of its own, or give the command --running-text en."
        raise InputError(
            f"{place}: {len(words):,} words are over the limit of {MAX_WORDS} a sentence. "
            + (remedy if isinstance(item, str) else "Shorten it, or leave it out.")
        )
    return words
