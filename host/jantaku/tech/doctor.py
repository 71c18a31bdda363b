"""Checks a PC, its ports and its tables. It opens no port but a table's, and changes nothing."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from enum import Enum
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from serial.tools import list_ports

from jantaku import faults
from jantaku.language import Language, Words
from jantaku.link.discovery import USB_IDS
from jantaku.parlor import wear
from jantaku.tech.error import TechError
from jantaku.tech.reach import Line
from jantaku.tech.reach.bare import BareLine
from jantaku_firmware import VERSION
from jantaku_protocol import codec

LEAST_FREE_MB = 500
_BOOT_ROM = 0x0003


class Verdict(Enum):
    OK = Words("正常", "ok")
    NOTE = Words("注意", "note")
    BAD = Words("異常", "BAD")


class Finding(NamedTuple):
    verdict: Verdict
    text: str

    def line(self, language: Language) -> str:
        return f"[{self.verdict.value.say(language)}] {self.text}"


_DISK = Words(
    "データフォルダー {folder}: 空き {free:,} MB", "Data folder {folder}: {free:,} MB free"
)
_DISK_FULL = Words(
    "データフォルダー {folder} の空きが {free:,} MB しかありません。空きを作ってください。",
    "The data folder {folder} has only {free:,} MB free. Make room.",
)
_READ_ONLY = Words(
    "このユーザーは {folder} に書き込めません。デーモンはこのユーザーでは動きません。",
    "This user cannot write to {folder}, so the daemon must run as another.",
)
_NO_EXTRA = Words(
    '書き込みと更新には追加のパッケージが必要です: pip install "jantaku[tech]"',
    'Flashing and updating need more packages: pip install "jantaku[tech]"',
)
_NO_LIBUSB = Words(
    "libusb がありません。新しい基板には、ブートドライブ経由で書き込みます。",
    "There is no libusb, so a blank board is flashed through its boot drive.",
)
_CAN_FLASH = Words(
    "書き込みと更新に必要なものはそろっています。", "Flashing and updating are installed."
)
_BLANK = Words(
    "書き込み待ちの Pico があります。jantaku firmware flash を実行してください。",
    "A Pico waits in its boot ROM. Run `jantaku firmware flash`.",
)
_OURS = Words("{port}: USB 接続のコントローラー", "{port}: a controller on USB")
_NOT_OURS = Words(
    "{port}: {what}（--serial で指定しない限り開きません）",
    "{port}: {what} (never opened unless --serial names it)",
)
_NO_PERMISSION = Words(
    "{port} を開く権限がありません。sudo usermod -aG {group} $USER を実行し、"
    "ログインし直してください。",
    "No permission to open {port}. Run `sudo usermod -aG {group} $USER`, and log in again.",
)
_TABLE = Words(
    "卓 {name}: ファームウェア {version}（{interpreter}、{board}）、チップ {chip}",
    "Table {name}: firmware {version} ({interpreter}, {board}), chip {chip}",
)
_OTHER_VERSION = Words(
    "卓 {name}: この PC のファームウェアは {version} です。"
    "jantaku firmware update でそろえられます。",
    "Table {name}: this PC has firmware {version}. `jantaku firmware update` installs it.",
)
_ABOUT = Words("卓 {name}: {text}", "Table {name}: {text}")


def check_pc(data: Path, language: Language) -> Iterator[Finding]:
    python = f"Python {platform.python_version()}"
    yield Finding(Verdict.OK, f"jantaku {version('jantaku')}, {python}, {platform.platform()}")
    existing = next(each for each in (data, *data.absolute().parents) if os.path.exists(each))  # noqa: PTH110 (it never raises)
    free = shutil.disk_usage(existing).free // 2**20
    if free < LEAST_FREE_MB:
        yield Finding(Verdict.BAD, _DISK_FULL.say(language, folder=data, free=free))
    elif not os.access(existing, os.W_OK):
        yield Finding(Verdict.NOTE, _READ_ONLY.say(language, folder=data))
    else:
        yield Finding(Verdict.OK, _DISK.say(language, folder=data, free=free))
    words = _flashing()
    yield Finding(Verdict.OK if words is _CAN_FLASH else Verdict.NOTE, words.say(language))
    for port in list_ports.comports():
        words = _OURS if (port.vid, port.pid) == USB_IDS else _NOT_OURS
        if port.vid:
            yield Finding(Verdict.OK, words.say(language, port=port.device, what=port.description))


def check_table(line: Line, language: Language) -> Iterator[Finding]:
    name = line.name
    if isinstance(line, BareLine) and (group := _group_needed(Path(name))):
        yield Finding(Verdict.BAD, _NO_PERMISSION.say(language, port=name, group=group))
        return
    try:
        identity = line.identity()
        facts = vars(identity) | {"name": name, "chip": identity.chip_id.hex()}
        yield Finding(Verdict.OK, _TABLE.say(language, **facts))
        if (identity.version, identity.protocol) != (VERSION, codec.PROTOCOL_VERSION):
            yield Finding(Verdict.NOTE, _OTHER_VERSION.say(language, name=name, version=VERSION))
        if (fault := line.ask(codec.Look(), codec.Mechanism).fault).code:
            text = faults.describe(fault)
            yield Finding(Verdict.BAD, _ABOUT.say(language, name=name, text=text))
        for warning in wear.warnings(line.ask(codec.WearAsk(), codec.Wear)):
            yield Finding(Verdict.NOTE, _ABOUT.say(language, name=name, text=warning))
    except TechError as error:
        yield Finding(Verdict.BAD, error.words.say(language))


def _flashing() -> Words:
    if not (find_spec("usb") and find_spec("mpy_cross")):
        return _NO_EXTRA
    usb = import_module("usb.core")
    try:
        return _BLANK if usb.find(idVendor=USB_IDS[0], idProduct=_BOOT_ROM) else _CAN_FLASH
    except (usb.NoBackendError, usb.USBError):
        return _NO_LIBUSB


def _group_needed(port: Path) -> str | None:
    if (
        sys.platform == "win32"
        or not os.access(port, os.F_OK)
        or os.access(port, os.R_OK | os.W_OK)
    ):
        return None
    try:
        return port.group()
    except KeyError:
        return str(port.stat().st_gid)
