from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shufflelab import GreedyLearner, GreedyLearnerCV, ShuffleIdeal
from shufflelab.language.strings import encode
from shufflelab.learners.base import PatternLearner
from shufflelab.learners.folds import held_out_masks


def end(pattern, string):
    """The paper's I: where the leftmost embedding ends, from 1; None if there is none."""
    place = 0
    for symbol in pattern:
        place = string.find(symbol, place) + 1
        if not place:
            return None
    return place


def plain_steps(positives, negatives, ratio, recount):
    """Each prefix with the rewards that chose its last symbol, until a class is used up."""
    pattern, alphabet = "", sorted(set("".join(positives + negatives)))
    sizes = len(negatives), len(positives)

    def consumed(strings, symbol):
        return sum((end(pattern + symbol, x) or len(x) + 1) - end(pattern, x) for x in strings)

    while positives and negatives and alphabet:
        sizes = (len(negatives), len(positives)) if recount else sizes
        penalty = Fraction(ratio or Fraction(*sizes))
        rewards = {a: consumed(negatives, a) - penalty * consumed(positives, a) for a in alphabet}
        pattern += max(rewards, key=rewards.get)
        positives, negatives = ([x for x in xs if end(pattern, x)] for xs in (positives, negatives))
        yield pattern, rewards, len(positives), len(negatives)


def by_class(strings, labels):
    return ([x for x, y in zip(strings, labels, strict=True) if y == kind] for kind in (1, 0))


def planted(seed, size, shortest=0, longest=14):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(shortest, longest + 1, size)
    strings = ["".join(rng.choice(list("abcde"), length)) for length in lengths]
    return strings, ShuffleIdeal(rng.choice(list("abcde"), 3)).accepts(strings)


SAMPLES = st.integers(0, 10**6), st.integers(1, 200), st.sampled_from([None, 0.25, 1, 3])


@settings(max_examples=120)
@given(*SAMPLES, st.booleans(), st.sampled_from([1, 2]))
def test_greedy_follows_the_plain_reading_of_section_5(seed, size, ratio, recount, drop):
    strings, labels = planted(seed, size)
    positives, negatives = by_class(strings, labels)
    model = GreedyLearner(positive_label=1, ratio=ratio, recount=recount, drop=drop).fit(
        strings, labels
    )
    expected, reason, steps = (
        "",
        "no_negatives" if positives else "no_positives",
        iter(model.steps_),
    )
    for expected, rewards, *matched in plain_steps(positives, negatives, ratio, recount):
        step = next(steps)
        assert step.rewards == pytest.approx({a: float(value) for a, value in rewards.items()})
        assert [step.symbol, step.positives, step.negatives] == [expected[-1], *matched]
        if matched[0] < len(positives):
            expected, reason = expected[:-drop], "lost_positive"
            break
    assert next(steps, None) is None
    assert str(model.hypothesis_) == ((expected or "λ") if positives else "∅")
    assert "".join(step.symbol for step in model.steps_ if step.kept) == expected
    assert model.stop_reason_ == reason
    assert model.predict(positives).all()


@given(*SAMPLES)
def test_the_best_prefix_has_the_fewest_training_errors(seed, size, ratio):
    strings, labels = planted(seed, size, 8)
    labels ^= np.random.default_rng(seed).random(size) < 0.1
    positives, negatives = by_class(strings, labels)
    errors = {"λ" if positives else "∅": len(negatives)}
    for prefix, _, kept, matched in plain_steps(positives, negatives, ratio, True):
        errors[prefix] = len(positives) - kept + matched
    model = GreedyLearner(positive_label=1, ratio=ratio, keep_best_prefix=True).fit(strings, labels)
    assert str(model.hypothesis_) == min(errors, key=errors.get)


@given(st.integers(0, 10**6), st.integers(1, 200), st.booleans())
def test_scores_are_those_of_any_pattern_learner(seed, size, keep_best_prefix):
    strings, labels = planted(seed, size)
    labels[::17] ^= keep_best_prefix
    model = GreedyLearner(positive_label=1, keep_best_prefix=keep_best_prefix).fit(strings, labels)
    scores = model.decision_function(strings)
    PatternLearner._fit_positives(model, encode(strings), labels)
    np.testing.assert_allclose(scores, model.decision_function(strings))


def test_gaps_too_long_for_16_bits():
    positives, negatives = ["a" + "c" * 70_000 + "b"], ["b" + "c" * 66_000 + "a"]
    model = GreedyLearner(positive_label=1).fit(positives + negatives, [1, 0])
    _, rewards, *_ = next(plain_steps(positives, negatives, None, True))
    assert model.steps_[0].rewards == rewards


def test_with_many_tokens_only_the_best_rewards_are_kept():
    tokens = [f"t{number:03}" for number in range(300)]
    first = GreedyLearner(positive_label=1).fit([tokens, tokens[::-1]], [1, 0]).steps_[0]
    assert first.rewards == {token: 299 - 2 * place for place, token in enumerate(tokens[:64])}
    tied = GreedyLearner(positive_label=1).fit([tokens, tokens], [1, 0]).steps_[0]
    assert tied.symbol == next(iter(tied.rewards)) == "t000"


def test_the_explanation_names_the_dropped_symbol_and_the_reason():
    text = GreedyLearner(positive_label=1).fit(["ab", "ac", "ba"], [1, 1, 0]).explain()
    assert "b (dropped)" in text
    assert text.endswith("lost a positive string. The pattern is a.")
    assert GreedyLearner(positive_label=1).fit(["", ""], [1, 0]).stop_reason_ == "no_symbols"


@pytest.mark.parametrize("bad", [{"drop": 3}, {"recount": "no"}, {"keep_best_prefix": 1}])
def test_bad_options_are_refused(bad):
    with pytest.raises(ValueError, match=f"{next(iter(bad))} must be"):
        GreedyLearner(**bad).fit(["a", "b"], [1, 0])


def test_cross_validation_picks_the_ratio_with_the_fewest_held_out_errors():
    ratios, chosen = [0.01, 100, 1, None, 2], set()
    for seed in range(12):
        strings, labels = map(np.array, planted(seed, 120, 16, 16))
        errors = [
            sum(
                (model.fit(strings[~out], labels[~out]).predict(strings[out]) != labels[out]).sum()
                for out in held_out_masks(labels, 5)
            )
            for model in (GreedyLearner(positive_label=1, ratio=ratio) for ratio in ratios)
        ]
        tuned = GreedyLearnerCV(positive_label=1, ratios=ratios).fit(strings, labels)
        assert tuned.ratio_ == ratios[np.argmin(errors)]
        refitted = GreedyLearner(positive_label=1, ratio=tuned.ratio_).fit(strings, labels)
        assert tuned.hypothesis_ == refitted.hypothesis_
        chosen.add(tuned.ratio_)
    assert len(chosen) > 1
