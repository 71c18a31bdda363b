"""Keeps the motors powered and watched through a slow scan, and through a garbage collection."""

from jantaku_firmware.table.ticks import TICKS_MAX

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from jantaku_firmware.table.controller import Controller

# Motor power lasts 17 ms. That leaves 10 for the step under way and for the tending itself.
_TEND_AFTER_MS = 7
_LATE_MS = 25
# No loop that pauses can hang. Should a scan last longer all the same, it loses motor power.
LONGEST_SCAN_MS = 250
# Work that allocates also pauses, about once in 200 bytes.
_PAUSES_TO_TIDY = 100


class Pacer:
    """`tidy(tend)` collects the garbage if there is much, and has `tend` called meanwhile."""

    def __init__(
        self,
        controller: "Controller",
        ticks_ms: "Callable[[], int]",
        tidy: "Callable[[Callable[[], None]], None]",
    ) -> None:
        self._controller, self._ticks_ms, self._tidy = controller, ticks_ms, tidy
        self._began_ms = self._tended_ms = 0
        # The start has left garbage of its own.
        self._pauses = _PAUSES_TO_TIDY
        # Binding a method allocates.
        self._bound_tend = self._tend

    def scan(self, now_ms: int, link_ms: int) -> None:
        self._began_ms = self._tended_ms = now_ms
        self._controller.scan(now_ms, link_ms)
        if self._pauses >= _PAUSES_TO_TIDY:
            # Left to itself, a collection would come in the middle of other work, untended.
            self._pauses, self._began_ms = 0, self._ticks_ms()
            self._tidy(self._bound_tend)
        if self._tended_ms != now_ms:
            # It has been slow, and the next scan takes a while to come to its own pulse.
            self._tend()

    def pause(self) -> None:
        self._pauses += 1
        if (self._ticks_ms() - self._tended_ms) & TICKS_MAX >= _TEND_AFTER_MS:
            self._tend()

    def late(self) -> bool:
        return (self._ticks_ms() - self._began_ms) & TICKS_MAX >= _LATE_MS

    def _tend(self) -> None:
        now_ms = self._ticks_ms()
        if (now_ms - self._began_ms) & TICKS_MAX < LONGEST_SCAN_MS:
            self._tended_ms = now_ms
            self._controller.tend(now_ms)
