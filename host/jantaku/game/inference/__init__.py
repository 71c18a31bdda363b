"""What happened in a hand, from the trays alone.

Nothing here knows an amount: each candidate is an `Ending`, and `game.payments` prices it.
"""

from jantaku.game.inference.explanation import Explanation, explanations, short_paid
from jantaku.game.inference.nearby import nearby_changes, unscored
from jantaku.game.inference.reading import read_sticks
from jantaku.game.inference.slips import nearest
from jantaku.game.transfers import transfers

__all__ = [
    "Explanation",
    "explanations",
    "nearby_changes",
    "nearest",
    "read_sticks",
    "short_paid",
    "transfers",
    "unscored",
]
