"""The collector's own logic. Only the emulator runs its interrupt: see emulator/test_pulses.py."""

import sys
from unittest.mock import Mock

import pytest

from jantaku_firmware.boards import heap


@pytest.fixture
def chip(monkeypatch):
    """A collection on it lasts for three interrupts."""
    chip = Mock()
    chip.interrupt = lambda: chip.StateMachine().irq.call_args.args[0](None)
    chip.collect.side_effect = lambda: [chip.interrupt() for _ in range(3)]
    chip.mem_free.return_value = 1000
    monkeypatch.setitem(sys.modules, "rp2", chip)
    monkeypatch.setattr(heap, "gc", chip)
    return chip


@pytest.mark.parametrize(("free", "times"), [(1000, 4), (90_000, 1)])
def test_it_collects_when_little_is_free_and_tends_only_meanwhile(chip, free, times):
    tend, chip.mem_free.return_value = Mock(), free
    heap.Heap().tidy(tend)
    chip.interrupt()
    assert tend.call_count == times


def test_an_exception_in_the_interrupt_ends_the_tending_and_is_raised_afterwards(chip):
    tend = Mock(side_effect=[None, KeyError])
    with pytest.raises(KeyError):
        heap.Heap().tidy(tend)
    assert tend.call_count == 2
