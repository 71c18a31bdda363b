"""The scan budget holds while the panel's timers run and end. Run with -s for the count."""

import pytest

from tests.firmware.table import running_timers
from tests.firmware.test_scan_budget import MOST_CALLS, counted, locked


@pytest.fixture(scope="module")
def scans():
    return counted(running_timers)


def test_a_scan_with_timers_running_makes_at_most_200_calls(scans):
    calls = [scan.calls for scan in scans if scan.steady]
    print(f"\n{len(calls)} of {len(scans)} scans steady, at most {max(calls)} calls")
    assert len(calls) > 0.95 * len(scans)
    assert max(calls) <= MOST_CALLS


def test_a_scan_with_timers_running_allocates_nothing_on_micropython(scans):
    done = locked((scan.steady for scan in scans), running_timers.__file__)
    assert done.returncode == 0, done.stdout + done.stderr
