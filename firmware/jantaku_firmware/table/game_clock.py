"""The time played, counted on from the host's last figure and spelt as m.ss."""

from jantaku_protocol.face import DIGITS, POINT, SEGMENTS


class GameClock:
    def __init__(self) -> None:
        self.running = False
        self.line = bytearray(DIGITS)
        self._seconds = -1
        self._spare_ms = 0

    def set(self, seconds: int) -> None:
        """A negative figure hides the clock."""
        self.running = seconds >= 0
        if self.running and seconds != self._seconds:
            self._seconds, self._spare_ms = seconds, 0
            self._spell()

    def step(self, elapsed_ms: int) -> bool:
        """True when the line has changed."""
        self._spare_ms += elapsed_ms
        if self._spare_ms < 1000:
            return False
        self._seconds += self._spare_ms // 1000
        self._spare_ms %= 1000
        self._spell()
        return True

    def _spell(self) -> None:
        digits = self._seconds // 60 * 100 + self._seconds % 60
        for place in range(DIGITS):
            self.line[-1 - place] = SEGMENTS[digits % 10] if digits or place < 3 else 0
            digits //= 10
        self.line[-3] |= POINT
