"""Learning a reference grammar from raw text. The method is ours; the slides give none.

Spans that stand in the same contexts are cut out under one label, for as long as that shortens a
two-part code of the text. A piece is a `str` here: its label, then a character for each symbol,
where a label or slot j is `chr(j)`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from math import fsum, inf, log

from shufflelab.common.errors import InputError
from shufflelab.toric.coding import FIRST_WORD, Vocabulary
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.spans import FRAME, Pair, SharedContexts
from shufflelab.toric.text import Text, as_sentences

MAX_ROUNDS = 500
MAX_LEARNED_WORDS = 500_000
_LEAST_GAIN = 1e-6
# Stands in for a missing full stop. No word is empty.
_STOP = ""


def learn_grammar(
    text: Text,
    *,
    penalty: float = 0.5,
    max_span: int = 5,
    candidates: int = 30,
    progress: Callable[[int], object] | None = None,
) -> Grammar:
    """A balanced grammar that holds the text's word counts and parses all its sentences.

    `penalty` weighs the grammar's size against its fit; a larger one generalises more. Each round
    tries the best `candidates` pairs of spans of up to `max_span` symbols. `progress` gets the
    number of rounds done. Nothing is random.

    >>> print(learn_grammar([f"{who} is {how} ." for who in "AB" for how in ("in", "out")]))
    4 [0 ]1 is ]2 .
    2 [1 A
    2 [1 B
    2 [2 in
    2 [2 out
    """
    if not 0 < penalty < inf or max_span < 1 or candidates < 1:
        raise InputError("penalty must be a number above 0, and max_span and candidates 1 or more.")
    counts, vocabulary = Counter(as_sentences(text)), Vocabulary()
    if sum(map(len, counts)) > MAX_LEARNED_WORDS:
        raise InputError(
            f"The distinct sentences are over the learner's limit of {MAX_LEARNED_WORDS:,} words. "
            "Learn from fewer sentences, or give a grammar."
        )
    frames = {
        FRAME + vocabulary.encode((*words, _STOP) if _lacks_stop(words[-1]) else words): count
        for words, count in counts.items()
    }
    spellings = {code: word for word, code in vocabulary.items()}
    spellings |= {chr(label): f"]{label}" for label in range(1, MAX_ROUNDS + 1)}
    state = _State(frames, penalty * log(len(vocabulary) + 1), SharedContexts(max_span, spellings))
    for done in range(1, MAX_ROUNDS + 1):
        moves = [_Move(state, pair) for pair in state.contexts.best(candidates)]
        # Rounded, so that equal gains tie on every machine and the better rank wins.
        best = max(moves, key=lambda move: round(move.gain, 9), default=None)
        if best is None or best.gain <= _LEAST_GAIN:
            break
        state.update(best.weights)
        if progress:
            progress(done)
    return _as_grammar(state.weights, vocabulary)


def _lacks_stop(last_word: str) -> bool:
    return any(map(str.isalnum, last_word))


def _is_slot(span: str) -> bool:
    return len(span) == 1 and ord(span) < FIRST_WORD


def _as_grammar(weights: dict[str, int], vocabulary: Vocabulary) -> Grammar:
    number = {label: n for n, label in enumerate(sorted({piece[0] for piece in weights}))}
    meaning: dict[str, str | int] = {code: word for word, code in vocabulary.items()}
    meaning |= number
    pieces: Counter[tuple[int, tuple[str | int, ...]]] = Counter()
    for piece, weight in weights.items():
        body = tuple(meaning[symbol] for symbol in piece[1:] if meaning[symbol] != _STOP)
        pieces[number[piece[0]], body] += weight
    return Grammar(pieces)


class _State:
    """The grammar so far, indexed so that a move costs only what it touches."""

    def __init__(
        self, weights: dict[str, int], symbol_cost: float, contexts: SharedContexts
    ) -> None:
        self.symbol_cost = symbol_cost
        self.weights: dict[str, int] = {}
        self.totals: Counter[str] = Counter()
        self.holders: defaultdict[str, set[str]] = defaultdict(set)
        self.contexts = contexts
        self.update(weights)

    def update(self, weights: dict[str, int]) -> None:
        """Set these weights; 0 removes a piece."""
        for piece, new in weights.items():
            old = self.weights.pop(piece, 0)
            self.totals[piece[0]] += new - old
            if new:
                self.weights[piece] = new
            if new and not old:
                self.contexts.add(piece)
                for symbol in piece:
                    self.holders[symbol].add(piece)
            elif old and not new:
                self.contexts.remove(piece)
                for symbol in piece:
                    self.holders[symbol].discard(piece)
        self.fresh_label = chr(ord(max(+self.totals)) + 1)


class _Move:
    """Giving two spans one label: the weights that would change, and the cost saved."""

    def __init__(self, state: _State, pair: Pair) -> None:
        self._state = state
        self.weights: dict[str, int] = {}
        longer, shorter = sorted(pair, key=lambda span: (-len(span), _is_slot(span)))
        if _is_slot(longer):
            self._identify(longer, shorter)
        elif _is_slot(shorter):
            self._cut(longer, shorter)
        else:
            self._cut(longer, state.fresh_label)
            self._cut(shorter, state.fresh_label)
        while units := [p for p, weight in self.weights.items() if weight and _is_unit(p)]:
            self._identify(*min(units))
        self.gain = self._gain()

    def _cut(self, span: str, label: str) -> None:
        changed, copies = [], 0
        for piece, weight in self._take(span, spare=label + span):
            body = piece[1:]
            copies += weight * body.count(span)
            changed.append((piece[0] + body.replace(span, label), weight))
        self._put([*changed, (label + span, copies)])

    def _identify(self, *labels: str) -> None:
        kept, lost = min(labels), max(labels)
        self._put([(piece.replace(lost, kept), weight) for piece, weight in self._take(lost)])
        self.weights[kept + kept] = 0

    def _take(self, span: str, spare: str = "") -> list[tuple[str, int]]:
        """Remove and return the pieces that hold the span, but for `spare`."""
        state, weights = self._state, self.weights
        rarest = min((state.holders[symbol] for symbol in span), key=len)
        taken = [(p, state.weights[p]) for p in rarest if span in p and p not in weights]
        taken += [(p, weight) for p, weight in weights.items() if weight and span in p]
        taken = [entry for entry in taken if entry[0] != spare]
        weights.update((piece, 0) for piece, _ in taken)
        return taken

    def _put(self, pieces: list[tuple[str, int]]) -> None:
        before, weights = self._state.weights, self.weights
        for piece, weight in pieces:
            weights[piece] = weight + (weights[piece] if piece in weights else before.get(piece, 0))

    def _gain(self) -> float:
        """The fall in Σ (symbol cost × length − weight × ln(weight / its label's total))."""
        state, symbols, terms = self._state, 0, []
        growth: defaultdict[str, int] = defaultdict(int)
        for piece, new in self.weights.items():
            old = state.weights.get(piece, 0)
            if new != old:
                symbols += len(piece) * (bool(old) - bool(new))
                growth[piece[0]] += new - old
                if new > 1 or old > 1:
                    terms.append(_x_log_x(new) - _x_log_x(old))
        for label, more in growth.items():
            terms.append(_x_log_x(state.totals[label]) - _x_log_x(state.totals[label] + more))
        # fsum is exact, so the order of a set plays no part.
        return state.symbol_cost * symbols + fsum(terms)


def _is_unit(piece: str) -> bool:
    return len(piece) == 2 and piece[0] != FRAME and _is_slot(piece[1])


def _x_log_x(x: int) -> float:
    return x * log(x) if x else 0.0
