"""Says which han go with which fu in a real hand. A record's values are taken at their word."""

from jantaku.rules.model import Rules
from jantaku.rules.yaku import Worth
from jantaku.scoring.value import needs_fu


def least_han(rules: Rules, fu: int, *, tsumo: bool) -> int | None:
    """Returns the fewest han of a hand with these fu, or None if no hand has them."""
    yaku, scoring = rules.yaku, rules.scoring
    drawn = (_closed_han(yaku.menzen_tsumo) or 0) if tsumo else 0
    if fu >= 30 and fu % 10 == 0:
        # Short of three kans or three concealed triplets, only a ron with a 4 fu pair makes 110.
        most_with_one_han = 110 if not tsumo and scoring.double_wind_fu == 4 else 100
        return 1 if fu <= most_with_one_han else 2
    if fu == scoring.seven_pairs_fu:
        shape = _closed_han(yaku.seven_pairs)
    else:
        shape = _closed_han(yaku.pinfu) if fu == 20 and tsumo and yaku.pinfu_on_tsumo else None
    return None if shape is None else shape + drawn


def is_possible(rules: Rules, han: int | None, fu: int | None, *, tsumo: bool) -> bool:
    """Tells whether any hand has this value. Where fu do not count, any will do."""
    if han is None or fu is None or not needs_fu(rules, han):
        return True
    least = least_han(rules, fu, tsumo=tsumo)
    return least is not None and han >= least


def _closed_han(worth: Worth) -> int | None:
    """Returns None for a yaku that is not played, or that is worth a limit."""
    closed = worth[0] if isinstance(worth, tuple) else worth
    return closed if isinstance(closed, int) and closed else None
