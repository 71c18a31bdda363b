"""Finds the table at which the technician stands, by a press of its STAFF key."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from jantaku.language import Words
from jantaku.tech.error import TechError
from jantaku.tech.reach import NoAnswer
from jantaku.tech.reach.line import AnyLine
from jantaku_protocol import codec

PRESS_WITHIN_S = 120
_POLL_S = 0.2

_NO_PRESS = Words(
    "「係員」キーが押されませんでした。卓の「未接続」ランプが消えているか確認してください。",
    "No STAFF key was pressed. Check that the table's NO HOST lamp is dark.",
)
_SEVERAL = Words(
    "複数の卓で同時に押されました（{names}）。やり直してください。",
    "Several tables were pressed at once ({names}). Try again.",
)


def pressed(lines: Sequence[AnyLine], prompt: Callable[[], None]) -> AnyLine:
    """A menu that is open already does not count."""
    before, until_s = _in_menu(lines), time.monotonic() + PRESS_WITHIN_S
    prompt()
    while time.monotonic() < until_s:
        lines[0].pause(_POLL_S)
        now = _in_menu(lines)
        fresh, before = [line for line in now if line not in before], now
        if len(fresh) > 1:
            raise TechError(_SEVERAL, names=", ".join(line.name for line in fresh))
        if fresh:
            return fresh[0]
    raise TechError(_NO_PRESS)


def _in_menu(lines: Sequence[AnyLine]) -> list[AnyLine]:
    found = []
    for line in lines:
        with suppress(NoAnswer):
            if line.ask(codec.Sense(), codec.Signals).mode == codec.Mode.MENU:
                found.append(line)
    return found
