"""The toric chain and the learner of its grammar."""

import random
from collections import Counter, defaultdict
from functools import cache, partial
from itertools import accumulate

import numpy as np

from benchmarks.harness import Ratio, growth_seconds, seconds, seconds_once
from shufflelab.toric import Grammar, estimate_language, learn_grammar
from shufflelab.toric.exact import ExactChain
from shufflelab.toric.known import NAMED, draw_sentences
from shufflelab.toric.languages import draw_sample

STEPS = 100


def plain_chain(text, grammar):
    """The same chain in plain Python, with the parses of each substring found once."""
    rng, counts, derivations = random.Random(0), Counter(), ExactChain(grammar)
    # Floats in place of fractions, to be fair to it.
    for rules in derivations._rules.values():
        rules[:] = [(body, float(share)) for body, share in rules]

    @cache
    def parses(sentence):
        pieces, masses = zip(*derivations.derivations(sentence), strict=True)
        return pieces, list(accumulate(masses))

    def expand(body, unused):
        for symbol in body:
            if isinstance(symbol, str):
                yield symbol
            else:
                yield from expand(unused[symbol].pop(), unused)

    for _ in range(STEPS):
        pools = defaultdict(list)
        for pieces, totals in map(parses, text):
            for label, body in rng.choices(pieces, cum_weights=totals)[0]:
                pools[label].append(body)
        frames, unused = pools.pop(0), pools
        while any(unused.values()):
            unused = {label: rng.sample(pool, len(pool)) for label, pool in pools.items()}
            text = [tuple(expand(frame, unused)) for frame in frames]
        counts.update(text)
    return counts


def recursive_labels(count):
    """2,000 sentences, shared among `count` labels that each reject half their merges."""
    lines = (f"[0 s{i} ]{i}\n [{i} x\n [{i} ]{i} too" for i in range(1, count + 1))
    grammar = Grammar.parse("\n".join(lines))
    text = [(f"s{number % count + 1}", "x", "too") for number in range(2000)]
    return lambda: estimate_language(text, grammar, steps=STEPS)


def measure():
    grammar = NAMED["plain"]
    text = draw_sentences(grammar, 20_000, np.random.default_rng(0))
    large, small = growth_seconds(
        *(partial(estimate_language, part, grammar, steps=STEPS) for part in (text, text[:2000]))
    )
    yield Ratio("Toric chain, 100 steps: 20,000 sentences / 2,000", large, small, at_most=12)
    plain = seconds_once(lambda: plain_chain(text[:2000], grammar))
    yield Ratio("Toric chain, 100 steps on 2,000 sentences: plain Python / ours", plain, small)
    many, one = (seconds(recursive_labels(count)) for count in (20, 1))
    yield Ratio("Toric chain: 20 recursive labels / 1", many, one)
    scan = draw_sample("scan", 3000, np.random.default_rng(0)).text
    for name, sentences in (("the plain grammar", text[:10_000]), ("SCAN", scan)):
        part = sentences[: len(sentences) // 10]
        large, small = (seconds_once(partial(learn_grammar, each)) for each in (sentences, part))
        what = f"Toric learner on {name}: {len(sentences):,} sentences / {len(part):,}"
        yield Ratio(what, large, small, at_most=15)
