"""Sentences and grammars for toric studies, from the NSF abstracts or from users' files."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from shufflelab.common.errors import InputError
from shufflelab.common.files import write_text
from shufflelab.common.fingerprint import digest
from shufflelab.common.sheets import line_error, read_text
from shufflelab.data.corpus import Corpus, CorpusSources, distinct_documents
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.text import Sentence, as_sentence, numbered_lines, sentences_by_line, words_of

_BOUNDARY = re.compile(r"(?<=[a-z]{2}[.?!]) (?=[A-Z])")
_PLAIN_SENTENCE = re.compile(r"[A-Z][A-Za-z ,'-]*\.")
# A full stop after these does not end a sentence.
_ABBREVIATION = re.compile(r"\b(?:Drs|Mrs|Profs?|Inc|Univ|Dept|Co|al|vs)\.$")
_LEAST_WORDS = 4
_GRAMMAR_FORMAT = 1
_HEADER = re.compile(r"# Saved by shufflelab, grammar format ([0-9]{1,9})")
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]")


def read_sentences(
    path: Path, encoding: str, option: str = "--encoding", language: str | None = None
) -> list[Sentence]:
    """One sentence a line or, given its `language`, running text."""
    text = _read(path, encoding, option)
    if language is None:
        return sentences_by_line(text, str(path))
    return _running_sentences(text, language, str(path))


def _running_sentences(text: str, language: str, source: str) -> list[Sentence]:
    """Cut by sentencex and sacremoses. A blank line ends a paragraph; other breaks are spaces."""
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


def read_grammar(path: Path, encoding: str, balanced: bool, option: str = "--encoding") -> Grammar:
    text = _read(path, encoding, option)
    if (header := _HEADER.match(text)) and int(header[1]) > _GRAMMAR_FORMAT:
        raise InputError(f"{path} was saved by a later shufflelab. Upgrade to read it.")
    return Grammar.parse(text, balanced=balanced, source=str(path))


def write_grammar(path: Path, written: str) -> None:
    """Save a grammar in either notation, under a comment by which `is_saved_grammar` knows it."""
    write_text(path, f"{_header(written)}\n{written}\n")


def is_saved_grammar(path: Path) -> bool:
    """Whether `write_grammar` wrote the file, and nobody has edited it since."""
    with path.open(encoding="utf-8") as file:
        header = file.readline(200).rstrip()
        return bool(_HEADER.match(header)) and header == _header(file.read().removesuffix("\n"))


def _header(written: str) -> str:
    return f"# Saved by shufflelab, grammar format {_GRAMMAR_FORMAT}, checksum {digest(written)}"


def _read(path: Path, encoding: str, option: str) -> str:
    """Words are printed as they are, so none may hold a code that a terminal would obey."""
    text = read_text(path, encoding, option)
    for number, line in numbered_lines(text):
        if found := _CONTROL.search(line):
            cause = f"there is a control character, {found[0]!r}. Remove it, or check {option}."
            raise line_error(path, number, cause)
    return text


def short_sentences(abstract: str, max_words: int) -> Iterator[Sentence]:
    """Those with only letters, commas, hyphens and apostrophes. Punctuation counts as words."""
    is_fragment = False
    for sentence in _BOUNDARY.split(abstract):
        follows_cut, is_fragment = is_fragment, bool(_ABBREVIATION.search(sentence[-8:]))
        if follows_cut or is_fragment or sentence.count(" ") >= max_words:
            continue
        words = words_of(sentence) if _PLAIN_SENTENCE.fullmatch(sentence) else ()
        if _LEAST_WORDS <= len(words) <= max_words:
            yield words


def nsf_sentences(
    sources: CorpusSources, train_years: list[int], test_years: list[int], max_words: int
) -> Corpus:
    train, test = (
        [sentence for abstract in part for sentence in short_sentences(abstract, max_words)]
        for part in distinct_documents(sources.of_years(train_years), sources.of_years(test_years))
    )
    if not train or not test:
        raise InputError(f"max_words: the abstracts have no sentence of {max_words} words or less.")
    return _corpus(train, test)


def own_sentences(sources: CorpusSources, train_files: int, encoding: str) -> Corpus:
    """The first `train_files` files train and the rest test; with no rest, runs hold some out."""
    texts = [read_sentences(path, encoding, "encoding") for path in sources.files]
    train, test = (
        [sentence for text in part for sentence in text]
        for part in (texts[:train_files], texts[train_files:])
    )
    return _corpus(train, test)


def own_grammar(sources: CorpusSources, encoding: str) -> Corpus:
    """A PCFG to draw texts from, so it need not be balanced."""
    (path,) = sources.files
    return Corpus(str(read_grammar(path, encoding, False, "encoding")), [])


def _corpus(train: list[Sentence], test: list[Sentence]) -> Corpus:
    parts = {"train": train, "test": test}
    statistics = [
        {
            "part": part,
            "sentences": len(text),
            "distinct": len(set(text)),
            "vocabulary": len({word for sentence in text for word in sentence}),
        }
        for part, text in parts.items()
        if text
    ]
    return Corpus({part: list(map(" ".join, text)) for part, text in parts.items()}, statistics)
