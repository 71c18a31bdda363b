"""Arithmetic on a millisecond clock that wraps at 2^30, as the chip's does.

MicroPython's own functions wrap elsewhere on the Unix port, and CPython has none. No value here
leaves the range of a small integer, so nothing allocates.
"""

TICKS_MAX = 0x3FFFFFFF
_HALF = 0x20000000


def ticks_diff(later: int, earlier: int) -> int:
    """Negative when `later` is in fact the earlier. Right for spans of up to six days."""
    span = (later - earlier) & TICKS_MAX
    return span if span < _HALF else span - TICKS_MAX - 1
