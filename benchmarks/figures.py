"""Prints each figure beside its target, and remembers a miss for the exit status."""

from collections.abc import Sequence
from statistics import median, quantiles


class Figures:
    def __init__(self) -> None:
        self.missed = False

    def show(self, what: str, figure: str, target: str = "", *, met: bool = True) -> None:
        verdict = target and f"  (target: {target}{'' if met else '; MISSED'})"
        print(f"{what:54} {figure}{verdict}", flush=True)
        self.missed |= not met

    def latency(self, what: str, times_ms: Sequence[float], target_ms: int | None = None) -> None:
        figure = f"median {median(times_ms):.1f} ms, p99 {p99(times_ms):.1f} ms"
        if target_ms is None:
            self.show(what, figure)
        else:
            self.show(what, figure, f"p99 under {target_ms}", met=p99(times_ms) < target_ms)


def p99(values: Sequence[float]) -> float:
    return quantiles(values, n=100, method="inclusive")[98]
