"""One run of a toric study."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from shufflelab.common.errors import InputError
from shufflelab.common.records import Row
from shufflelab.common.seeds import generator
from shufflelab.experiments.toric.settings import ToricSettings
from shufflelab.toric import slides
from shufflelab.toric.baselines import NGram, refit
from shufflelab.toric.chain import Estimate, estimate_language
from shufflelab.toric.exact import CASES, audit
from shufflelab.toric.grammar import Grammar
from shufflelab.toric.known import NAMED, draw_sentences, random_grammar
from shufflelab.toric.languages import draw_sample
from shufflelab.toric.learner import learn_grammar
from shufflelab.toric.parser import Parser
from shufflelab.toric.text import Sentence

SETTINGS = ToricSettings

# The standard error of a Monte Carlo total variation is then at most 0.0035.
_PROBES = 20_000
_EXAMPLES = 3
_LEAST_TO_HOLD_OUT = 5


def check(settings: ToricSettings, corpus: Any) -> None:
    if settings.part != "text" or corpus is None:
        return
    name, count = settings.source, len(corpus["train"])
    if not corpus["test"]:
        if count < _LEAST_TO_HOLD_OUT:
            raise InputError(f"texts: {name} has too few sentences to hold out a fifth of them.")
        count -= count // 5
    if (settings.train_size or 0) > count:
        raise InputError(f"train_size: {name} has only {count:,} sentences to train on. Lower it.")


def warm_up(settings: ToricSettings, corpus: Any) -> None:
    if settings.part != "exact":
        _compile()


@cache
def _compile() -> None:
    estimate_language(slides.SENTENCES, slides.GRAMMAR, steps=1)


def execute(settings: ToricSettings, corpus: Any) -> Row:
    parts: dict[str, Any] = {
        "exact": _exact,
        "slides": _slides,
        "known": _known,
        "language": _language,
        "text": _text,
    }
    row = parts[settings.part](settings, corpus)
    # Six digits hide the last bits of exp and log, which differ between machines.
    return {name: float(f"{v:.6g}") if isinstance(v, float) else v for name, v in row.items()}


def _exact(settings: ToricSettings, corpus: None) -> Row:
    case = CASES[settings.source]
    found = audit(case)
    return {
        "train_size": case.size,
        "max_words": case.max_words,
        "texts": found.texts,
        "moves": found.moves,
        "irreversible_moves": found.irreversible_moves,
        "sentences": len(found.bias),
        "biased_sentences": sum(map(bool, found.bias.values())),
        "largest_bias": float(max(map(abs, found.bias.values()))),
    }


def _slides(settings: ToricSettings, corpus: None) -> Row:
    is_learned = settings.estimator == "chain-learned"
    grammar = _learned(slides.SENTENCES, settings) if is_learned else slides.GRAMMAR
    estimate, row = _chain(slides.SENTENCES, grammar, settings)
    return row | {
        "listed_parsed": _parsed(slides.LISTED, grammar),
        "listed_reached": sum(sentence in estimate.new for sentence in slides.LISTED),
        "grammar": str(grammar) if is_learned and not settings.repeat else None,
    }


def _known(settings: ToricSettings, corpus: str | None) -> Row:
    truth, probes, true_logs = _law(settings.seed, settings.source, settings.repeat, corpus)
    text = draw_sentences(truth, settings.train_size or 0, _generator(settings, "text"))
    estimator = settings.estimator
    if estimator == "empirical":
        return _against(truth, {each: count / len(text) for each, count in Counter(text).items()})
    grammar = _learned(text, settings) if estimator.endswith("learned") else truth
    if estimator.startswith("chain"):
        estimate, row = _chain(text, grammar, settings)
        return row | _against(truth, estimate.probabilities)
    if estimator == "pcfg-refitted":
        grammar = refit(truth, text, _generator(settings, "refit"))
    model = NGram.tuned(text) if estimator == "ngram" else Parser(grammar)
    # These laws have no finite support, so 1 - Σ min(p, q) is a mean over draws from the truth.
    logs, weights = model.log_probabilities(probes), list(probes.values())
    return {
        "total_variation": np.average(1 - np.exp(np.minimum(logs - true_logs, 0)), weights=weights),
        "missing_mass": np.average(np.isinf(logs), weights=weights),
    }


@lru_cache(maxsize=16)
def _law(
    seed: int, source: str, repeat: int, written: str | None
) -> tuple[Grammar, Counter[Sentence], NDArray[np.float64]]:
    """The true grammar, draws from it that no estimator sees, and their log probabilities."""
    if written:
        truth = Grammar.parse(written, balanced=False)
    else:
        truth = NAMED.get(source) or random_grammar(generator(seed, "grammar", repeat=repeat))
    rng = generator(seed, "probes", source=source, repeat=repeat)
    probes = Counter(draw_sentences(truth, _PROBES, rng))
    return truth, probes, Parser(truth).log_probabilities(probes)


def _against(truth: Grammar, estimate: dict[Sentence, float]) -> Row:
    true = np.exp(Parser(truth).log_probabilities(estimate))
    shares = np.array(list(estimate.values()))
    return {
        "total_variation": _rest(np.minimum(true, shares)),
        "missing_mass": _rest(true),
        "outside_mass": shares[true == 0].sum(),
    }


def _rest(masses: NDArray[np.float64]) -> float:
    return max(0.0, round(1 - masses.sum(), 12))


def _language(settings: ToricSettings, corpus: None) -> Row:
    sample = draw_sample(settings.source, settings.train_size, _generator(settings, "text"))
    grammar = _learned(sample.text, settings)
    estimate, row = _chain(sample.text, grammar, settings)
    new = estimate.new
    return row | {
        "train_size": len(sample.text),
        "test_size": len(sample.test),
        "recall": _parsed(sample.test, grammar) / len(sample.test),
        "precision": _parsed(new, sample.truth) / len(new) if new else None,
    }


def _parsed(sentences: Iterable[Sentence], grammar: Grammar) -> int:
    return int(np.isfinite(Parser(grammar).log_probabilities(sentences)).sum())


def _text(settings: ToricSettings, corpus: dict[str, list[str]]) -> Row:
    pool, test = ([tuple(line.split()) for line in corpus[part]] for part in ("train", "test"))
    pool = [pool[index] for index in _generator(settings, "text").permutation(len(pool))]
    if not test:
        pool, test = pool[len(pool) // 5 :], pool[: len(pool) // 5]
    text = pool[: settings.train_size]
    grammar, seen = _learned(text, settings), set(text)
    estimate, row = _chain(text, grammar, settings)
    new = list(estimate.new)
    drawn = _generator(settings, "examples").permutation(len(new))[:_EXAMPLES]
    return row | {
        "train_size": len(text),
        "test_size": len(test),
        "test_seen": sum(sentence in seen for sentence in test),
        "test_reached": sum(sentence in estimate.probabilities for sentence in test),
        "test_reached_new": sum(sentence in estimate.new for sentence in test),
        "test_parsed": _parsed(test, grammar),
        "likeliest_new": None if settings.repeat else _lines(new[:_EXAMPLES]),
        "random_new": None if settings.repeat else _lines(new[index] for index in drawn),
    }


def _lines(sentences: Iterable[Sentence]) -> str | None:
    return "\n".join(map(" ".join, sentences)) or None


def _chain(text: list[Sentence], grammar: Grammar, settings: ToricSettings) -> tuple[Estimate, Row]:
    rng = _generator(settings, "chain")
    estimate = estimate_language(text, grammar, steps=settings.steps or 0, seed=rng)
    return estimate, {
        "pieces": len(grammar),
        "new_sentences": len(estimate.new),
        "new_mass": float(sum(estimate.new.values())),
        "acyclic_share": estimate.acyclic_share,
        "steps_given_up": estimate.steps_given_up,
    }


def _learned(text: list[Sentence], settings: ToricSettings) -> Grammar:
    return _learn_once(tuple(text), **settings.as_json()["learner"])


_learn_once = lru_cache(maxsize=64)(learn_grammar)


def _generator(settings: ToricSettings, purpose: str) -> np.random.Generator:
    """The same at every size and for every estimator, so that runs are paired."""
    axes = settings.model_dump(include={"part", "source", "repeat"})
    return generator(settings.seed, purpose, **axes)
