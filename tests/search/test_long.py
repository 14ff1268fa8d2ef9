"""The wide beam for long patterns, and stopping a long fit."""

import os
import signal
from threading import Timer

import numpy as np
import pytest

from shufflelab import SearchLearner, ShuffleIdeal
from shufflelab.language.strings import encode
from shufflelab.learners.search import beam, decoding, exact, long
from shufflelab.learners.search.capacity import LONGEST_WAIT, TICKS, Link, clock_of, moves_of
from shufflelab.learners.search.sample import index_sample

SYMBOLS = "abc"


def draw(rng, size, n, alphabet=SYMBOLS, chances=None):
    return list(map("".join, rng.choice(list(alphabet), (size, n), p=chances)))


def indexed(strings):
    positive = np.arange(len(strings)) < len(strings) // 2
    return index_sample(encode(strings, tuple(SYMBOLS)), positive, ShuffleIdeal()).text


def test_room_and_moves_follow_their_definitions():
    strings = [*draw(np.random.default_rng(0), 3, 50), "a" * 300, "cb"]
    joined, text = "".join(strings), indexed(strings)
    clock = clock_of(text)
    moves, room = moves_of(text, clock), np.zeros(len(joined) + 2)
    for at in reversed(range(len(joined))):
        ends = np.array([joined.find(symbol, at) + 1 or len(joined) + 1 for symbol in SYMBOLS])
        room[at] = np.where(ends <= len(joined), TICKS + room[ends], 0).mean()
        assert (moves[at] == np.minimum([ends - at, clock[at] - clock[ends]], LONGEST_WAIT)).all()
    assert clock == pytest.approx(room, abs=1.001)


def test_the_compiled_extension_sums_the_log_likelihood_of_each_next_symbol():
    text = indexed(draw(np.random.default_rng(1), 37, 60))
    decoder, link = decoding.Decoder(text), Link(200, 30, 0.1)
    nothing, means = np.zeros(0, np.uint64), np.array([10, 16, 20])
    rooms = decoder.rooms(nothing, nothing)
    old = np.array([[text.starts, rooms]], np.int32)
    sums, buffers = np.zeros((1, 3), np.int64), np.empty((2, 16), np.uint64)
    moves, table = moves_of(text, clock_of(text)).ravel(), decoding._table(link, rooms)[0]
    prefix = np.array([0]), np.array([2]), np.array([200])
    decoding._extend(moves, old, old.copy(), *prefix, text.positives, means, table, buffers, sums)
    scores, _ = decoding._newton_step(sums, 1.0, most=0)
    for code, mean in enumerate(means):
        left = decoder.rooms(np.array([4, 1 << code], np.uint64), nothing)
        expected = link.log_likelihood(left + mean, text.positives)
        assert scores[0, code] == pytest.approx(expected, abs=0.02)


def test_a_long_pattern_is_found_where_its_halves_label_no_better_than_a_constant():
    rng = np.random.default_rng(3)
    chances = np.array([21, 4, 12, 10, 32, 6, 5, 10]) / 100
    strings = draw(rng, 2048, 640, "abcdefgh", chances)
    targets = map(ShuffleIdeal, draw(rng, 200, 60, "abcdefgh"))
    target = next(ideal for ideal in targets if 0.1 < ideal.accepts(strings[:200]).mean() < 0.2)
    assert SearchLearner().fit(strings, target.accepts(strings)).hypothesis_ == target


def noisy_long_task(seed):
    """Barely a tenth of the strings hold the target, and a tenth of the labels are flipped."""
    rng = np.random.default_rng(seed)
    chances = np.array([21, 4, 12, 10, 32, 6, 5, 10]) / 100
    strings = draw(rng, 1024, 256, "abcdefgh", chances)
    targets = map(ShuffleIdeal, draw(rng, 2000, 32, "abcdefgh"))
    target = next(ideal for ideal in targets if 0.08 < ideal.accepts(strings[:300]).mean() < 0.12)
    return strings, target, target.accepts(strings) ^ (rng.random(1024) < 0.1)


@pytest.mark.slow
def test_a_wrong_pattern_that_fits_the_noise_does_not_end_the_search():
    strings, target, labels = noisy_long_task(19)
    assert SearchLearner(random_state=0).fit(strings, labels).hypothesis_ == target


@pytest.mark.slow
def test_random_labels_get_no_wide_beam(monkeypatch):
    strings, _, labels = noisy_long_task(0)
    widths, complete = [], long.Decoder.complete
    monkeypatch.setattr(long.Decoder, "complete", lambda *a: (widths.append(a[3]), complete(*a))[1])
    SearchLearner(random_state=0).fit(strings, labels)
    assert widths
    widths.clear()
    SearchLearner(random_state=0).fit(strings, np.random.default_rng(0).permutation(labels))
    assert max(widths, default=0) <= 16


def test_pausing_the_beam_for_signals_changes_no_result(monkeypatch):
    rng = np.random.default_rng(0)
    strings = draw(rng, 300, 30)
    labels = ShuffleIdeal("abcabbcaca").accepts(strings) ^ (rng.random(300) < 0.2)
    whole = SearchLearner(effort=0.1).fit(strings, labels).hypothesis_
    monkeypatch.setattr(beam, "_WORK_AT_ONCE", 1)
    assert SearchLearner(effort=0.1).fit(strings, labels).hypothesis_ == whole
    assert len(whole) > 5


@pytest.mark.slow
def test_a_signal_ends_a_proof_that_would_take_minutes(monkeypatch):
    rng = np.random.default_rng(0)
    strings, labels = draw(rng, 4000, 50, "abcdefgh"), rng.random(4000) < 0.5
    SearchLearner(exact=True, effort=1e-6).fit(strings, labels)
    ends, expand = [], exact._expand
    monkeypatch.setattr(exact, "_expand", lambda *a: (expand(*a), ends.append(a[-1][0]))[0])
    previous = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    Timer(2, os.kill, (os.getpid(), signal.SIGUSR1)).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            SearchLearner(exact=True, effort=10).fit(strings, labels)
    finally:
        signal.signal(signal.SIGUSR1, previous)
    assert ends == [False, True], "the loop was not told to stop while it ran"
