"""Waits for a Pico that has just been flashed to come back as a controller."""

import time
from collections.abc import Collection
from contextlib import closing

from jantaku.language import Words
from jantaku.link.discovery import find_ports
from jantaku.tech.error import TechError
from jantaku.tech.reach import NoAnswer
from jantaku.tech.reach.bare import BareLine
from jantaku_protocol.codec import Identity

WITHIN_S = 30
_LOOK_S = 0.25

_NO_PORT = Words(
    "書き込みは終わりましたが、Pico のシリアルポートが現れません。"
    "BOOTSEL を押さずにつなぎ直し、jantaku doctor で調べてください。",
    "The image is written, but no serial port has appeared. Plug the Pico in again without "
    "BOOTSEL, and run `jantaku doctor`.",
)
_NO_ANSWER = Words(
    "書き込みは終わりましたが、応答を確認できません。{cause}",
    "The image is written, but the controller has not named itself. {cause}",
)


def usb_ports() -> list[str]:
    return find_ports((), usb=True)


def await_controller(known_ports: Collection[str]) -> tuple[str, Identity]:
    """The tables on `known_ports` are left alone."""
    failure, until = TechError(_NO_PORT), time.monotonic() + WITHIN_S
    while time.monotonic() < until:
        for port in set(usb_ports()).difference(known_ports):
            try:
                with closing(BareLine(port)) as line:
                    return port, line.identity()
            except NoAnswer as error:
                failure = TechError(_NO_ANSWER, cause=error.words)
        time.sleep(_LOOK_S)
    raise failure
