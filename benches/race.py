"""Times the two sides of a case in turns."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from programs import Figures


@dataclass(frozen=True)
class Case:
    """One piece of work, and how each program does it."""

    work: str
    # A number of them, or the name of a graphics card.
    threads: int | str
    wildwind_ms: Callable[[], float]
    peers: list[Callable[[], list[Figures]]]


@dataclass(frozen=True)
class Result:
    case: Case
    wildwind_ms: float
    # Under each peer's name and version.
    peer_ms: dict[str, float]


def race(case: Case, repeats: int) -> Result:
    """Taking turns spreads whatever else the machine is doing over both sides."""
    ours: list[float] = []
    theirs: dict[str, list[float]] = {}
    for turn in range(1, repeats + 1):
        print(f"{case.work}, threads {case.threads}: {turn} of {repeats}", file=sys.stderr)
        ours.append(case.wildwind_ms())
        for peer in case.peers:
            fastest = min(peer(), key=lambda variant: variant["ms"])
            theirs.setdefault(f"{fastest['peer']} {fastest['version']}", []).append(fastest["ms"])
    return Result(case, median(ours), {name: median(times) for name, times in theirs.items()})
