"""Learning a reference grammar from raw text. The method is ours; the slides give none."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from itertools import count
from math import inf, log

from shufflelab.common.errors import InputError
from shufflelab.toric.coding import Vocabulary
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.induction.draft import FRAME, Budget, Draft, Prices, head_of, is_slot
from shufflelab.toric.induction.finish import finished
from shufflelab.toric.induction.search import Search
from shufflelab.toric.notation import Piece
from shufflelab.toric.text import Sentence, Text, as_sentences

MAX_LEARNED_WORDS = 500_000
# The budget of the search: a fixed part, and a part for each word of the distinct sentences.
_STEPS, _STEPS_A_WORD = 330_000, 50
_ENTROPY_PRICE, _LABEL_PRICE = 0.85, 1.0
_PATIENCE = 12
_MAX_FINAL_MARKS = 100
# Stands in for a missing full stop. No word is empty.
_NO_MARK = ""


def learn_grammar(
    text: Text,
    *,
    penalty: float = 0.5,
    max_span: int = 5,
    candidates: int = 30,
    effort: float = 1.0,
    progress: Callable[[int], object] | None = None,
) -> Grammar:
    """Learn a grammar from sentences alone.

    It searches for the grammar that describes itself and the text most briefly. The same
    sentences, in any order, always give the same grammar.

    Parameters
    ----------
    text : iterable of str or of sequences of str
        The sentences, each a line of text or its words.
    penalty : float, default=0.5
        The price of the grammar's size against its fit. A larger one generalises more.
    max_span : int, default=5
        The most words and slots that one move puts under a label.
    candidates : int, default=30
        How many pairs of spans with common contexts a round may try. The numbers of the other
        moves are in proportion.
    effort : float, default=1.0
        Multiplies the search's budget of steps, and the restarts that may fail in a row.
    progress : callable, default=None
        Called with the number of rounds done.

    Returns
    -------
    Grammar
        It is balanced, holds the text's word counts and parses all its sentences.

    Examples
    --------
    >>> print(learn_grammar(["a b"] * 8 + ["a a b b"] * 4 + ["a a a b b b", "a a a a b b b b"]))
    14 [0 ]1
    14 [1 a b
    9 [1 a ]1 b
    """
    if not (0 < penalty < inf and 0 < effort < inf) or max_span < 1 or candidates < 1:
        raise InputError(
            "penalty and effort must be numbers above 0, and max_span and candidates 1 or more."
        )
    counts, vocabulary = Counter(as_sentences(text)), Vocabulary()
    if sum(map(len, counts)) > MAX_LEARNED_WORDS:
        raise InputError(
            f"The distinct sentences are over the learner's limit of {MAX_LEARNED_WORDS:,} words. "
            "Learn from fewer sentences, or give a grammar."
        )
    marks = _final_marks(counts)
    marked = {s if s[-1] in marks and s[1:] else (*s, _NO_MARK): n for s, n in counts.items()}
    coded = {vocabulary.encode(s): marked[s] for s in sorted(marked, key=lambda s: (s[:-1], s[-1]))}
    words = sum(map(len, coded))
    budget = Budget(effort * (_STEPS + _STEPS_A_WORD * words))
    start = Draft(_sentences_as_pieces(coded), _prices(penalty, len(vocabulary)), budget)
    rounds = count(1)
    search = Search(coded, max_span, candidates, lambda: progress and progress(next(rounds)))
    return _as_grammar(finished(search.run(start, effort * _PATIENCE), coded), vocabulary)


def _final_marks(text: Collection[Sentence]) -> set[str]:
    """The punctuation that only ends sentences, unlike a closing bracket. It stays in frames."""
    inner = {word for sentence in text for word in sentence[:-1]} - {".", "!", "?"}
    last = Counter(s[-1] for s in text if s[-1] not in inner and not any(map(str.isalnum, s[-1])))
    return set(sorted(last, key=lambda mark: (-last[mark], mark))[:_MAX_FINAL_MARKS])


def _sentences_as_pieces(text: Mapping[str, int]) -> Counter[str]:
    """A label and a frame for each final mark, and a piece for each sentence."""
    slots: dict[str, str] = {}
    weights: Counter[str] = Counter()
    for sentence, copies in text.items():
        slot = slots.setdefault(sentence[-1], chr(len(slots) + 1))
        weights[FRAME + slot + sentence[-1]] += copies
        weights[head_of(slot) + sentence[:-1]] += copies
    return weights


def _prices(penalty: float, distinct_words: int) -> Prices:
    # At a price of entropy above 1, it would pay to put any two words into one class.
    return Prices(
        entropy=_ENTROPY_PRICE * min(2 * penalty, 1),
        symbol=max(penalty - 0.5, 0) * log(distinct_words + 1),
        label=_LABEL_PRICE * 2 * penalty,
    )


def _as_grammar(weights: Mapping[str, int], vocabulary: Vocabulary) -> Grammar:
    """Labels are numbered in the order in which a reader meets them, from the frames down."""
    by_head: dict[str, list[str]] = {}
    for piece in sorted(weights, key=lambda piece: -weights[piece]):
        by_head.setdefault(piece[0], []).append(piece)
    heads, number = [FRAME], {FRAME: 0}
    for head in heads:
        for slot in filter(is_slot, "".join(by_head[head])):
            if head_of(slot) not in number:
                number[head_of(slot)] = len(heads)
                heads.append(head_of(slot))
    word = {code: word for word, code in vocabulary.items()}
    pieces: Counter[Piece] = Counter()
    for piece, weight in weights.items():
        body = (number[head_of(s)] if is_slot(s) else word[s] for s in piece[1:])
        pieces[number[piece[0]], tuple(s for s in body if s != _NO_MARK)] += weight
    return Grammar(pieces)
