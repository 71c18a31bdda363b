"""Where main.py enters a bundle."""

import os
import time

# Each nested import takes C stack, of which the chip has 8 KB. These cut the longest chain short.
import jantaku_firmware.table.caption
import jantaku_firmware.table.panel  # noqa: F401
from jantaku_firmware.boards.flash import Flash
from jantaku_firmware.boards.heap import Heap
from jantaku_firmware.boards.pico import Pico
from jantaku_firmware.boards.rs422 import Rs422, UsbFirst
from jantaku_firmware.boards.usb_serial import UsbSerial
from jantaku_firmware.table import last_words
from jantaku_firmware.table.controller import Controller
from jantaku_firmware.table.pacer import Pacer
from jantaku_protocol import pacing

SCAN_MS = 5


def run(on_trial: bool) -> None:
    """Ends only by an exception, after which main.py restarts the chip."""
    board = Pico(UsbFirst(UsbSerial(), Rs422()), os.urandom, Flash(on_trial))
    try:
        # The stubs keep ticks opaque; on the chip they are integers that wrap at 2^30.
        pacer = Pacer(Controller(board), time.ticks_ms, Heap().tidy)  # type: ignore[arg-type]
        pacing.pause, pacing.late = pacer.pause, pacer.late
        board.arm_watchdog()
        while True:
            now_ms = time.ticks_ms()
            pacer.scan(now_ms, now_ms)  # type: ignore[arg-type]
            time.sleep_ms(max(0, SCAN_MS - time.ticks_diff(time.ticks_ms(), now_ms)))
    except Exception as error:
        board.stop()
        last_words.leave(board, error)
        raise
    finally:
        board.stop()
