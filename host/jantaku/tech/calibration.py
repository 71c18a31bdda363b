"""Measures the trays: each compartment empty, and then with a known number of sticks."""

from statistics import median
from typing import NamedTuple

from jantaku.language import SIDE_NUMBERS, Words, side_name
from jantaku.store.fittings import Calibration
from jantaku.tech.dialogue import Dialogue
from jantaku.tech.wiring import TRAYS
from jantaku_protocol.conventions import DEFAULT_STEP, DEFAULT_ZERO

# Each look has fresh readings, and a reading strays by up to 50.
_LOOKS = 15
_ZERO_WITHIN = DEFAULT_ZERO // 2
# Tighter than one stick in ten, so that a miscount is never taken for a tray's own error.
_STEP_WITHIN = 0.07

_EMPTY = Words(
    "{sides}番席の点箱をすべて空にして、Enter を押してください。",
    "Empty the trays of sides {sides}, and press Enter.",
)
_FILL = Words(
    "{side}の6つの仕切りに点棒を{sticks}本ずつ入れ、手を離して Enter を押してください。",
    "{side}: put {sticks} in each of the six compartments, take your hand away, and press Enter.",
)
_STICKS = Words("{count}", "{count} sticks"), Words("1", "one stick")


class Measured(NamedTuple):
    calibration: Calibration
    failed: list[int]
    """The compartments that read far from any sound one. They keep their former figures."""


def measure(dialogue: Dialogue, sides: list[int], sticks: int, before: Calibration) -> Measured:
    """The same sticks can go round from side to side."""
    zero, step, failed = list(before.zero), list(before.step), []
    dialogue.show("trAy")
    numbers = [str(SIDE_NUMBERS[side]) for side in sides]
    dialogue.ask(_EMPTY, sides=Words("・".join(numbers), ", ".join(numbers)))
    empty = _readings(dialogue)
    for side in sides:
        dialogue.show(f"trAy {SIDE_NUMBERS[side]}")
        count = _STICKS[sticks == 1].say(dialogue.language, count=sticks)
        dialogue.ask(_FILL, side=side_name(side), sticks=count)
        full = _readings(dialogue)
        for at in (at for at, wire in TRAYS.items() if wire.side == side):
            each = (full[at] - empty[at]) / sticks
            off = abs(empty[at] - DEFAULT_ZERO) > _ZERO_WITHIN
            if off or abs(each / DEFAULT_STEP - 1) > _STEP_WITHIN:
                failed.append(at)
            else:
                zero[at], step[at] = round(empty[at]), round(each)
    return Measured(Calibration(zero=tuple(zero), step=tuple(step)), failed)


def _readings(dialogue: Dialogue) -> list[float]:
    looks = [dialogue.look().trays for _ in range(_LOOKS)]
    return [median(readings) for readings in zip(*looks, strict=True)]
