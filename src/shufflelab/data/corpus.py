"""Corpora: what runs read, with the statistics that reports show.

A builder takes `CorpusSources` and the arguments of its recipe, and returns a `Corpus`.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shufflelab.common.sheets import read_text


@dataclass(frozen=True)
class CorpusSources:
    abstracts: Mapping[int, list[str]]
    files: list[Path]

    def of_years(self, years: list[int]) -> list[str]:
        return [abstract for year in years for abstract in self.abstracts[year]]


@dataclass(frozen=True)
class Corpus:
    content: Any
    """Any JSON value; its digest goes into the key of each run that reads it."""
    statistics: list[dict[str, Any]]
    """The rows of the corpus table."""


def keep_letters(text: str, alphabet: str) -> str:
    """The text's symbols that are in the alphabet, in the alphabet's case if it has only one."""
    if alphabet == alphabet.lower():
        text = text.lower()
    elif alphabet == alphabet.upper():
        text = text.upper()
    if alphabet.isascii():  # bytes.translate is many times faster than str.translate
        others = bytes(set(range(128)) - set(alphabet.encode()))
        return text.encode("ascii", "ignore").translate(None, others).decode()
    return text.translate(dict.fromkeys(map(ord, set(text) - set(alphabet))))


def distinct_documents(train: Iterable[str], test: Iterable[str]) -> tuple[list[str], list[str]]:
    """Drop repeated documents, and test documents that also occur in training."""
    seen = dict.fromkeys(train)
    return list(seen), [document for document in dict.fromkeys(test) if document not in seen]


def text_corpus(train: str, test: str, **counts: tuple[int, int]) -> Corpus:
    """Two texts to cut strings from. `counts` are further statistics, for training and test."""
    statistics = []
    for index, (part, text) in enumerate((("train", train), ("test", test))):
        common = Counter({letter: text.count(letter) for letter in sorted(set(text))})
        shares = [f"{letter} {count / len(text):.3f}" for letter, count in common.most_common(8)]
        statistics.append(
            {"part": part}
            | {name: pair[index] for name, pair in counts.items()}
            | {"letters": len(text), "commonest": ", ".join(shares)}
        )
    return Corpus({"train": train, "test": test}, statistics)


def nsf_text(
    sources: CorpusSources, train_years: list[int], test_years: list[int], alphabet: str
) -> Corpus:
    """The abstracts of each part, joined into one text."""
    return _from_documents(sources.of_years(train_years), sources.of_years(test_years), alphabet)


def nsf_abstracts(
    sources: CorpusSources, train_years: list[int], test_years: list[int], alphabet: str
) -> Corpus:
    """The same abstracts as in `nsf_text`, kept apart."""
    parts = distinct_documents(sources.of_years(train_years), sources.of_years(test_years))
    train, test = ([keep_letters(abstract, alphabet) for abstract in part] for part in parts)
    statistics = nsf_text(sources, train_years, test_years, alphabet).statistics
    return Corpus({"train": train, "test": test}, statistics)


def own_text(sources: CorpusSources, train_files: int, alphabet: str, encoding: str) -> Corpus:
    """The first `train_files` files train and the rest test; with no rest, the text is halved."""
    texts = (read_text(path, encoding, "corpus.encoding") for path in sources.files)
    documents = [" ".join(text.split()) for text in texts]
    if documents[train_files:]:
        return _from_documents(documents[:train_files], documents[train_files:], alphabet)
    text = keep_letters("".join(dict.fromkeys(documents)), alphabet)
    return text_corpus(text[: len(text) // 2], text[len(text) // 2 :])


def _from_documents(train: list[str], test: list[str], alphabet: str) -> Corpus:
    kept_train, kept_test = distinct_documents(train, test)
    return text_corpus(
        keep_letters("".join(kept_train), alphabet),
        keep_letters("".join(kept_test), alphabet),
        documents=(len(kept_train), len(kept_test)),
        dropped_as_repeats=(len(train) - len(kept_train), len(test) - len(kept_test)),
    )
