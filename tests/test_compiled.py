"""Compiled loops: damage to their cache costs only time, and Ctrl-C ends them cleanly."""

import logging
import signal

import numpy as np
import pytest

from shufflelab.common.compiled import compiled


def total(values):
    return values.sum()


@pytest.fixture
def call(tmp_path, monkeypatch, caplog):
    """Call `total` as a new process would, and say whether it had to be compiled."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(logging.getLogger(compiled.__module__), "filters", [])

    def call(values):
        caplog.clear()
        with caplog.at_level(logging.INFO, compiled.__module__):
            assert compiled(total)(values) == values.sum()
        return "Compiling" in caplog.text

    return call


def test_signatures_never_share_a_file_and_damage_is_noticed(call, tmp_path):
    whole, halves = np.arange(5), np.arange(5) / 2
    assert [call(whole), call(halves), call(whole), call(halves)] == [True, True, False, False]
    first, second = (tmp_path / "cache" / "compiled").iterdir()
    first.write_bytes(second.read_bytes())
    second.write_bytes(b"")
    assert [call(whole), call(halves), call(whole)] == [True, True, False]


def test_it_works_without_a_folder_to_write_to(call, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert [call(np.arange(3)), call(np.arange(3))] == [True, True]


def slow_pair(steps):
    values = np.zeros(2)
    for step in range(steps):
        values[step % 2] += np.sin(step)
    return values, values.copy()


def test_an_interrupt_inside_a_loop_that_returns_arrays_is_a_keyboard_interrupt(call):
    loop = compiled(slow_pair)
    loop(1)

    def work_until_interrupted():
        signal.setitimer(signal.ITIMER_VIRTUAL, 0.02)
        while True:
            loop(5_000_000)

    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            work_until_interrupted()
    finally:
        signal.signal(signal.SIGVTALRM, previous)
