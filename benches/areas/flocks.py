"""One step of a flock, beside numba and Taichi."""

import math
from argparse import Namespace, _ArgumentGroup
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

from programs import SCENES, Figures, Wildwind, peer, sets
from race import Case

DRIVERS = ["flock/boids_numba.py", "flock/boids_taichi.py"]
STEPS = 20
RATE = 60


def add_options(group: _ArgumentGroup) -> None:
    counts = {"--agents": [100_000], "--threads": [1, 2]}
    for option, default in counts.items():
        usual = f"default: {' '.join(map(str, default))}"
        group.add_argument(option, type=int, nargs="+", default=default, metavar="N", help=usual)


def box_side(agents: int, layout: str) -> float:
    """As in peers/flock/workload.py, which cannot be imported without NumPy."""
    return math.pow(agents * 4 / 3 * math.pi / 20, 1 / 3) * (4 if layout == "clustered" else 1)


def save_start(scratch: Path, agents: int, layout: str) -> Path:
    start = scratch / f"{layout}-{agents}.npy"
    peer(DRIVERS[0], "--n", agents, "--start", layout, "--steps", 0, "--save", start)
    return start


def flock_stats(
    wildwind: Wildwind, start: Path, agents: int, layout: str, *options: object
) -> Figures:
    changes = {
        "duration": STEPS / RATE,
        "flocks.boids.start": str(start),
        "flocks.boids.bounds.size": [box_side(agents, layout)] * 3,
    }
    return wildwind.stats("run", SCENES / "flock.toml", *sets(changes), *options)


def step_ms(wildwind: Wildwind, start: Path, agents: int, layout: str, threads: int) -> float:
    return float(flock_stats(wildwind, start, agents, layout, "--threads", threads)["step_ms"])


def cases(options: Namespace, wildwind: Wildwind, scratch: Path) -> Iterator[Case]:
    for agents, layout in product(options.agents, ["uniform", "clustered"]):
        start = save_start(scratch, agents, layout)
        for threads in options.threads:
            arguments = ["--load", start, "--start", layout, "--steps", STEPS, "--threads", threads]
            yield Case(
                f"{agents:,} agents, {layout}",
                threads,
                partial(step_ms, wildwind, start, agents, layout, threads),
                [partial(peer, driver, *arguments) for driver in DRIVERS],
            )
