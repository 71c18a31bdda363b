"""Table time. Every timer in the panel counts down by `elapsed_ms`, so none of them sees a wrap."""

from jantaku_firmware.table.ticks import ticks_diff
from jantaku_protocol.conventions import SMALL_INT


class Clock:
    def __init__(self) -> None:
        self.uptime_ds = 0
        self._spare_ms = 0
        self._before_ms: int | None = None

    def advance(self, now_ms: int) -> int:
        """Returns the milliseconds since the scan before."""
        elapsed_ms = 0 if self._before_ms is None else ticks_diff(now_ms, self._before_ms)
        self._before_ms = now_ms
        self._spare_ms += elapsed_ms
        tenths = self._spare_ms // 100
        self._spare_ms %= 100
        # It stops after over three years, at the most that an entry can carry.
        if tenths <= SMALL_INT - self.uptime_ds:
            self.uptime_ds += tenths
        return elapsed_ms
