"""One line of the rule card."""

from typing import NamedTuple

from jantaku.language import Words
from jantaku.rules.model import Rules

NO = Words("なし", "none")


class Line(NamedTuple):
    settings: str
    """The dotted names of the settings that it states, with spaces between."""
    label: Words
    text: Words


def allowed(flag: bool) -> Words:
    return Words("あり", "yes") if flag else Words("なし", "no")


def score(rules: Rules, amount: int) -> Words:
    """Where yaku are worth points, 点 means those alone."""
    unit = "" if rules.scoring.system == "points" else "点"
    return Words(f"{amount:,}{unit}", f"{amount:,}")
