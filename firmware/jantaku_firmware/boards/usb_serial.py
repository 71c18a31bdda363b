"""The USB serial port, which MicroPython offers only as standard input and output."""

import select
import sys

import micropython

from jantaku_protocol import pacing

_BYTES_TO_PAUSE = 16


class UsbSerial:
    """Moves one byte at a time, as a poll promises no more and the streams block otherwise."""

    def __init__(self) -> None:
        # 0x03 is data, not Ctrl-C.
        micropython.kbd_intr(-1)
        self._in, self._out = sys.stdin.buffer, sys.stdout.buffer
        self._readable, self._writable = select.poll(), select.poll()
        self._readable.register(self._in, select.POLLIN)
        self._writable.register(self._out, select.POLLOUT)
        self._byte = bytearray(1)
        # The first ipoll allocates the tuple that later ones reuse.
        self._readable.ipoll(0)
        self._writable.ipoll(0)

    def read(self, into: bytearray) -> int:
        byte = self._byte
        for count in range(len(into)):
            if count % _BYTES_TO_PAUSE == _BYTES_TO_PAUSE - 1:
                pacing.pause()
            for _ in self._readable.ipoll(0):
                self._in.readinto(byte)
                into[count] = byte[0]
                break
            else:
                return count
        return len(into)

    def write(self, data: bytearray, start: int, end: int) -> int:
        byte = self._byte
        for count in range(end - start):
            if count % _BYTES_TO_PAUSE == _BYTES_TO_PAUSE - 1:
                pacing.pause()
            for _ in self._writable.ipoll(0):
                byte[0] = data[start + count]
                self._out.write(byte)
                break
            else:
                return count
        return end - start
