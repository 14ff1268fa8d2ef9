"""The chain's law on tiny texts, by enumeration in rational arithmetic.

Nothing here shares code with the compiled chain, which the tests compare with it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import islice, permutations, product
from math import factorial, prod

from shufflelab.toric.grammar import Grammar, substitute
from shufflelab.toric.notation import Body, Piece, slots_of
from shufflelab.toric.slides import recursive_example
from shufflelab.toric.text import Sentence

SortedText = tuple[Sentence, ...]
Derivation = tuple[tuple[Piece, ...], Fraction]


def all_merges(pieces: Sequence[Piece]) -> Iterator[SortedText | None]:
    """The text from each distinct order of the pools; None where pieces are left in a cycle."""
    pools: defaultdict[int, list[Body]] = defaultdict(list)
    for label, body in pieces:
        pools[label].append(body)
    frames = pools.pop(0)
    for orders in product(*(dict.fromkeys(permutations(pool)) for pool in pools.values())):
        text, unused = frames, dict(zip(pools, map(iter, orders), strict=True))
        while slots := Counter(slot for body in text for slot in slots_of(body)):
            text = substitute(text, {i: list(islice(unused[i], n)) for i, n in slots.items()})
        is_cyclic = any(next(rest, None) for rest in unused.values())
        yield None if is_cyclic else tuple(sorted(tuple(map(str, body)) for body in text))


class ExactChain:
    def __init__(self, grammar: Grammar) -> None:
        totals = grammar.label_totals()
        self._rules: defaultdict[int, list[tuple[Body, Fraction]]] = defaultdict(list)
        for (label, body), weight in grammar.items():
            self._rules[label].append((body, Fraction(weight, totals[label])))
        self.derivations = cache(self._derive)

    def probability(self, sentence: Sentence) -> Fraction:
        return sum((mass for _, mass in self.derivations(sentence)), Fraction())

    def text_probability(self, text: SortedText) -> Fraction:
        orders = Fraction(factorial(len(text)), prod(map(factorial, Counter(text).values())))
        return orders * prod(map(self.probability, text))

    def transition(self, text: SortedText) -> dict[SortedText, Fraction]:
        """The kernel q(text, ·), for sentences that all have a parse."""
        law: defaultdict[SortedText, Fraction] = defaultdict(Fraction)
        evidence = prod(map(self.probability, text), start=Fraction(1))
        for parses in product(*map(self.derivations, text)):
            posterior = prod(mass for _, mass in parses) / evidence
            pieces = [piece for used, _ in parses for piece in used]
            reached = Counter(filter(None, all_merges(pieces)))
            for other, ways in reached.items():
                law[other] += posterior * Fraction(ways, reached.total())
        return dict(law)

    def texts(self, size: int, max_words: int) -> list[SortedText]:
        """All texts of `size` sentences and at most `max_words` words. No step leaves this set."""
        sentences = sorted(self._sentences(max_words - size + 1))
        texts: list[SortedText] = [()]
        for _ in range(size):
            texts = [
                (*text, sentence)
                for text in texts
                for sentence in sentences
                if (sentence,) >= text[-1:] and sum(map(len, text)) + len(sentence) <= max_words
            ]
        return texts

    def _sentences(self, max_words: int) -> set[Sentence]:
        found: set[Sentence] = set()
        pending: list[Body] = [(0,)]
        while pending:
            form = pending.pop()
            if slots := slots_of(form):
                at = form.index(slots[0])
                longer = (form[:at] + body + form[at + 1 :] for body, _ in self._rules[slots[0]])
                pending += [each for each in longer if len(each) <= max_words]
            else:
                found.add(tuple(map(str, form)))
        return found

    def _derive(self, words: Sentence, label: int = 0) -> list[Derivation]:
        return [
            (((label, body), *used), share * mass)
            for body, share in self._rules[label]
            for used, mass in self._cover(body, words)
        ]

    def _cover(self, body: Body, words: Sentence) -> Iterator[Derivation]:
        if not body or len(body) > len(words):
            yield from [((), Fraction(1))] if body == words else []
        elif isinstance(body[0], int):
            for cut in range(1, len(words) - len(body) + 2):
                for rest, rest_mass in self._cover(body[1:], words[cut:]):
                    for used, mass in self.derivations(words[:cut], body[0]):
                        yield used + rest, mass * rest_mass
        elif body[0] == words[0]:
            yield from self._cover(body[1:], words[1:])


@dataclass(frozen=True)
class Case:
    truth: Grammar
    size: int
    max_words: int
    parser: Grammar | None = None
    """The grammar that the chain parses with, where that is not the truth."""


@dataclass(frozen=True)
class Audit:
    texts: int
    moves: int
    """Pairs of distinct texts that one step joins."""
    irreversible_moves: int
    bias: dict[Sentence, Fraction]
    """For each sentence, the mean of its estimate after one step less that of its frequency."""


def audit(case: Case) -> Audit:
    """Test the slides' proposition on every text of the case."""
    truth = ExactChain(case.truth)
    chain = ExactChain(case.parser) if case.parser else truth
    texts = truth.texts(case.size, case.max_words)
    flow: dict[tuple[SortedText, SortedText], Fraction] = {}
    bias = {sentence: Fraction() for text in texts for sentence in text}
    for text in texts:
        mass = truth.text_probability(text)
        for other, share in chain.transition(text).items():
            flow[text, other] = mass * share
            for lost, gained in zip(text, other, strict=True):
                bias[lost] -= mass * share / case.size
                bias[gained] += mass * share / case.size
    moves = {(min(pair), max(pair)) for pair in flow if pair[0] != pair[1]}
    irreversible = sum(flow.get((a, b)) != flow.get((b, a)) for a, b in moves)
    return Audit(len(texts), len(moves), irreversible, bias)


def _pcfg(pieces: str) -> Grammar:
    return Grammar.parse(pieces.replace(";", "\n"), balanced=False)


_RECURSIVE = recursive_example()
_LAYERED = _pcfg("3 [0 ]2 c; 2 [0 ]1 ]2; [0 ]2; 2 [2 ]1 b; [2 b; 3 [2 a ]1; 3 [1 a; [1 b; [1 a b")
_CYCLIC = _pcfg("2 [0 a ]1; [0 ]2; 3 [1 b; [1 ]1 c; 2 [1 ]2 c; 2 [2 b; [2 a ]1")
CASES = {
    "slides-2": Case(_RECURSIVE, 2, 52),
    "slides-3": Case(_RECURSIVE, 3, 17),
    "layered": Case(_LAYERED, 2, 8),
    "cyclic": Case(_CYCLIC, 2, 9),
    # Equal weights give the posteriors (1/2, 1/2) in place of (1/3, 2/3).
    "control": Case(_RECURSIVE, 2, 52, Grammar(dict.fromkeys(_RECURSIVE, 1))),
}
