"""The user's automaton as a corpus, so that a change to its file is noticed."""

from shufflelab.data.corpus import Corpus, CorpusSources
from shufflelab.language.automaton import Automaton


def own_automaton(sources: CorpusSources, symbols: list[str]) -> Corpus:
    """The smallest automaton of its language over these symbols."""
    given = Automaton.read(sources.files[0])
    smallest = Automaton.of(given, symbols)
    statistics = {"symbols": len(symbols), "states": given.size}
    return Corpus(smallest.to_json(), [statistics])
