"""The user's automaton as a corpus, or as part of one, so that a change to its file is noticed."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from shufflelab.data.builtin import builtin_text
from shufflelab.data.corpus import Corpus, CorpusSources, nsf_abstracts, nsf_text, own_text
from shufflelab.language.automaton import Automaton

_TEXTS: list[Callable[..., Corpus]] = [builtin_text, nsf_abstracts, nsf_text, own_text]


def own_automaton(sources: CorpusSources, symbols: list[str]) -> Corpus:
    """The smallest automaton of its language over these symbols. Its file is the last."""
    given = Automaton.read(sources.files[-1])
    smallest = Automaton.of(given, symbols)
    statistics = {"symbols": len(symbols), "states": given.size}
    return Corpus(smallest.to_json(), [statistics])


def target(sources: CorpusSources, alphabet: str) -> Corpus:
    """The automaton as the target of strings that each run draws."""
    automaton = own_automaton(sources, list(alphabet))
    statistics = {"target": sources.files[-1].name} | automaton.statistics[0]
    return Corpus({"target": automaton.content}, [statistics])


def text_and_target(sources: CorpusSources, text: str, alphabet: str, **arguments: Any) -> Corpus:
    """What the builder called `text` makes of the other sources, with the automaton as target."""
    build = next(builder for builder in _TEXTS if builder.__name__ == text)
    texts = build(replace(sources, files=sources.files[:-1]), alphabet=alphabet, **arguments)
    automaton = target(sources, alphabet)
    statistics = [row | automaton.statistics[0] for row in texts.statistics]
    return Corpus(texts.content | automaton.content, statistics)
