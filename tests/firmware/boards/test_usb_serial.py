"""The chip's serial code, under MicroPython, on a pseudo-terminal."""

import os
import subprocess
import tty

import pytest

from tests.programs import micropython
from tests.protocol.chip import PATH

PRELUDE = """\
import micropython, sys
from jantaku_firmware.boards.usb_serial import UsbSerial
port, data, left, count = UsbSerial(), bytearray(100), 256, 0
micropython.heap_lock()
"""


@pytest.fixture
def terminal():
    table_end, host_end = os.openpty()
    tty.setraw(host_end)
    yield table_end, host_end
    os.close(table_end)
    os.close(host_end)


def run(code, table_end):
    done = subprocess.run(
        [micropython(), "-c", PRELUDE + code],
        env={"MICROPYPATH": PATH},
        stdin=table_end,
        stdout=table_end,
        stderr=subprocess.PIPE,
        timeout=30,
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_every_byte_value_passes_both_ways_with_the_heap_locked(terminal):
    table_end, host_end = terminal
    os.write(host_end, bytes(range(256)))
    echo = """\
while left:
    count = port.read(data)
    left -= count
    assert port.write(data, 0, count) == count
assert port.read(data) == 0
"""
    run(echo, table_end)
    back = b""
    while len(back) < 256:
        back += os.read(host_end, 256)
    assert back == bytes(range(256))


def test_a_host_that_does_not_read_never_blocks_a_write(terminal):
    run("while port.write(data, 0, 100):\n    pass\n", terminal[0])
