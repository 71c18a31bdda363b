"""What can be broken in a simulated table, and what only a technician does to one."""

from jantaku_firmware.boards import pins
from jantaku_firmware.sim.runner import Runner
from jantaku_firmware.table.signals import LANE_SENSORS_AT

_WORKED_MS = 200
_FOR_GOOD = 1_000_000


class Tampering:
    """An input or output is named by its number: 8 times its byte plus its bit."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        # What each failed input reads, whatever is true.
        self.failed: dict[int, bool] = {}
        # The display chain ends before this side.
        self.dark_from = 4

    def fail_input(self, number: int, reading: bool) -> None:
        self.failed[number] = reading
        self._force(number, reading)

    def cut_output(self, number: int) -> None:
        cut = self._runner.cut_drives
        cut[number >> 3] = cut.get(number >> 3, 0) | 1 << (number & 7)

    def cut_compartment(self, at: int) -> None:
        self._runner.trays.cut.add(at)
        self._stir()

    def unplug_display(self, side: int) -> None:
        self.dark_from = min(self.dark_from, side)

    def jam(self, side: int) -> None:
        self._runner.mechanism.lanes[side].jam = _FOR_GOOD

    def crash(self) -> None:
        """The next scan raises an exception."""
        self._runner.survives_exceptions = True
        self._runner.board.read = lambda: 1 // 0 > 0  # type: ignore[method-assign]
        self._stir()

    def mend(self) -> None:
        runner = self._runner
        for number in self.failed:
            self._force(number, None)
        for lane in runner.mechanism.lanes:
            lane.jam = 0
        self.failed, self.dark_from, runner.cut_drives, runner.trays.cut = {}, 4, {}, set()
        self._stir()

    def open_top(self, opened: bool) -> None:
        self._runner.mechanism.open_top(opened)
        self._stir()

    def clear_top(self) -> None:
        """Takes the tiles off the lifts, and lays them loose on the top."""
        mechanism = self._runner.mechanism
        mechanism.loose = mechanism.take_tiles_away()
        self._stir()

    def work(self, number: int) -> None:
        """A finger or a tile makes one of the mechanism's sensors change, and change back."""
        if number not in self.failed:
            self._force(number, not self._runner.inputs[number >> 3] >> (number & 7) & 1)
            self._runner.run(_WORKED_MS // 2)
            self._force(number, None)
            self._runner.run(_WORKED_MS // 2)

    def pace(self, speed: float) -> None:
        self._runner.set_speed(speed)

    def leds(self) -> list[int]:
        """Run, link and fault."""
        levels = self._runner.circuit.levels
        return [levels[pin] for pin in (pins.LED_RUN, pins.LED_LINK, pins.LED_FAULT)]

    def drives(self) -> list[int]:
        """Those that reach their motor or solenoid now."""
        cut = self._runner.cut_drives
        live = [on & ~cut.get(at, 0) for at, on in enumerate(self._runner.circuit.outputs())]
        return [number for number in range(8 * len(live)) if live[number >> 3] >> (number & 7) & 1]

    def hertz(self) -> int:
        return self._runner.circuit.buzzer_hertz

    def _force(self, number: int, reading: "bool | None") -> None:
        at, mask, inputs = number >> 3, 1 << (number & 7), self._runner.inputs
        if at >= LANE_SENSORS_AT:
            self._runner.mechanism.stick_sensor(at, mask, reading)
        else:
            inputs[at] = inputs[at] | mask if reading else inputs[at] & ~mask
        self._stir()

    def _stir(self) -> None:
        self._runner.touch()
