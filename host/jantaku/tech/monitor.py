"""Decodes a link's bytes. A capture is those bytes as they are: of one direction, or of both."""

from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

from jantaku.language import SIDE_NUMBERS, side_name
from jantaku.link.conversation import Chunk
from jantaku.tech.reach import Line
from jantaku_protocol import codec, wire
from jantaku_protocol.framing import FrameReader
from jantaku_protocol.link import TABLE

_HEADER_BYTES = 8
_LONGEST_PIECE = 1024
_NOISE_SHOWN = 60
_READ_BYTES = 65_536
_POLL_S = 0.1


class Framer:
    """Cuts each direction's bytes at their zeros, so that the two can share one capture."""

    def __init__(self) -> None:
        self._unfinished = {True: b"", False: b""}

    def pieces(self, chunk: Chunk) -> Iterator[bytes]:
        *pieces, rest = (self._unfinished[chunk.from_table] + chunk.data).split(b"\0")
        if len(rest) > _LONGEST_PIECE:
            pieces, rest = [*pieces, rest], b""
        self._unfinished[chunk.from_table] = rest
        return (piece + b"\0" for piece in pieces if piece)


def captured(file: BinaryIO) -> Iterator[tuple[str, bytes]]:
    """As `live`, but a capture holds no times."""
    framer = Framer()
    for data in chain(iter(lambda: file.read(_READ_BYTES), b""), [b"\0"]):
        yield from (("", piece) for piece in framer.pieces(Chunk(0, 0, True, data)))


def live(line: Line) -> Iterator[tuple[str, bytes]]:
    """Each piece that passes, after its time in seconds. It never ends."""
    framer, began_ms = Framer(), None
    while True:
        for chunk in line.traffic():
            began_ms = chunk.at_ms if began_ms is None else began_ms
            stamp = f"{(chunk.at_ms - began_ms) / 1000:8.3f}  "
            yield from ((stamp, piece) for piece in framer.pieces(chunk))
        line.pause(_POLL_S)


def decode(piece: bytes) -> tuple[str, bool]:
    """One line for a piece that ends in a zero, and whether it only keeps the link alive."""
    reader = FrameReader()
    reader.read(piece, 0, len(piece))
    if reader.length < _HEADER_BYTES:
        return f"?      {len(piece) - 1} bytes, no frame: {piece[:-1][:_NOISE_SHOWN]!r}", False
    body = bytes(reader.buffer[1 : 1 + reader.length])
    sender = "table" if body[0] & 1 == TABLE else "host "
    sequence, acknowledged, payload = body[6], body[7], body[_HEADER_BYTES:]
    if not any(body[3:6]):
        return f"{sender}  calls", False
    if not payload:
        return f"{sender}  ack {acknowledged}", True
    return f"{sender}  #{sequence} {_message(payload)}", False


def _message(payload: bytes) -> str:
    try:
        message = wire.parse(payload)
    except (codec.Unsupported, codec.Malformed) as error:
        return f"{type(error).__name__}: {payload.hex()}"
    if isinstance(message, codec.Entry):
        stamp = f"{message.sequence}, boot {message.boot}, {message.uptime_ds / 10} s"
        return f"Entry {stamp}: {_message(message.happening)}"
    return _shown(message)


def _field(name: str, value: object) -> str:
    """The wire counts sides from 0, so the name that people use stands beside one."""
    if name.endswith("side") and isinstance(value, int) and value < len(SIDE_NUMBERS):
        return f"{name}={value} <{side_name(value).en}>"
    return f"{name}={_shown(value)}"


def _shown(value: object) -> str:
    if isinstance(value, codec.Record):
        fields = (_field(name, getattr(value, name)) for name in value.NAMES)
        return f"{type(value).__name__}({', '.join(fields)})"
    if isinstance(value, tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return value.hex() if isinstance(value, bytes) else repr(value)
