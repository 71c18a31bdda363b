"""Cuts a file into its records, whether each takes one line or is folded over several."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import BinaryIO

from jantaku.game.record import MAX_RECORD_BYTES

_STRING = re.compile(rb'"(?:[^"\\]|\\.)*+"?')
_OPENS_RECORD = re.compile(rb'\{\s*"(?:rules|start|events|observations)"')


def records_in(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Yields each record as soon as its brackets close, with the number of its first line.

    Of one past the limit, only the start is kept.
    """
    text, first, depth, previous = bytearray(), 0, 0, b""
    for number, line in _lines(file):
        if not line.strip():
            text += line if text and len(text) <= MAX_RECORD_BYTES else b""
            continue
        if text and not _goes_on(previous, line):
            yield first, bytes(text)
            text.clear()
        if not text:
            first, depth = number, 0
        if len(text) <= MAX_RECORD_BYTES:
            text += line
        bare, previous = _STRING.sub(b"", line), line
        depth += bare.count(b"{") + bare.count(b"[") - bare.count(b"}") - bare.count(b"]")
        if depth <= 0:
            yield first, bytes(text)
            text.clear()
    if text:
        yield first, bytes(text)


def _goes_on(previous: bytes, line: bytes) -> bool:
    """Tells whether a line belongs to the open record. One that was cut short takes no other."""
    if line[:1].isspace() or line.startswith((b"}", b"]", b",")):
        return True
    if _OPENS_RECORD.match(line) or (line.strip() == b"{" and previous[:1].isspace()):
        return False
    return previous.rstrip().endswith((b"{", b"[", b",", b":"))


def _lines(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Yields the lines, numbered. Of one past the limit, only the start is kept."""
    chunks = iter(lambda: file.readline(MAX_RECORD_BYTES + len(BOM_UTF8) + 1), b"")
    for number, line in enumerate(chunks, 1):
        yield number, line.removeprefix(BOM_UTF8)
        if len(line) > MAX_RECORD_BYTES and not line.endswith(b"\n"):
            next((rest for rest in chunks if rest.endswith(b"\n")), None)
