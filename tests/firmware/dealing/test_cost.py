"""What a scan costs the chip."""

import json
import sys

from jantaku_protocol.codec import FaultCode
from tests.firmware.dealing import on_the_chip
from tests.firmware.dealing.bench import Bench
from tests.protocol.chip import on_micropython


class CountingBench(Bench):
    """Counts calls, those into C too. The journal's and the random source's count as one each."""

    calls = worst = 0

    def record(self, message):
        pass

    def draw(self, bound):
        return 0

    def step_logic(self):
        events = []
        sys.setprofile(lambda frame, event, arg: events.append(event))
        self.dealing.step(self.now_ms)
        sys.setprofile(None)
        self.calls = events.count("call") + events.count("c_call") - 1
        self.worst = max(self.worst, self.calls)


def test_a_scan_makes_few_calls():
    bench = CountingBench()
    bench.press_and_settle()
    idle = bench.calls
    bench.boot()
    on_the_chip.play(bench)
    print(f"idle {idle}, worst {bench.worst}")
    assert 0 < idle <= 15
    assert bench.worst <= 90


def test_micropython_allocates_in_no_scan_and_ends_with_each_tile_where_cpython_does():
    chip = on_micropython(on_the_chip.__file__)
    assert chip.returncode == 0, chip.stdout + chip.stderr
    bench = Bench()
    faults = on_the_chip.play(bench)
    assert faults == [
        FaultCode.TOO_FEW_TILES,
        FaultCode.FOREIGN_TILES,
        FaultCode.LIFT_EDGE,
        FaultCode.TOO_MANY_TILES,
        FaultCode.TOP_OPEN,
    ]
    assert json.loads(chip.stdout) == [faults, bench.scans, bench.model.snapshot()]
