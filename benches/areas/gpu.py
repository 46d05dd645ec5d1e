"""One step of a flock on a graphics card, beside Warp and Taichi on the same card."""

from argparse import Namespace, _ArgumentGroup
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from areas.flocks import STEPS, flock_stats, save_start
from programs import Wildwind, peer
from race import Case

DRIVERS = {"flock/boids_warp.py": "--device", "flock/boids_taichi.py": "--arch"}


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--gpu-agents",
        type=int,
        nargs="+",
        default=[100_000, 1_000_000, 10_000_000],
        metavar="N",
        help="default: 100000 1000000 10000000",
    )
    group.add_argument(
        "--peer-device",
        choices=["cuda", "cpu"],
        default="cuda",
        help="cpu only checks that the benchmark runs (default: cuda)",
    )


def step_ms(wildwind: Wildwind, start: Path, agents: int) -> float:
    return float(flock_stats(wildwind, start, agents, "uniform", "--device", "gpu")["step_ms"])


def cases(options: Namespace, wildwind: Wildwind, scratch: Path) -> Iterator[Case]:
    for agents in options.gpu_agents:
        start = save_start(scratch, agents, "uniform")
        stats = flock_stats(wildwind, start, agents, "uniform", "--device", "gpu")
        arguments = ["--load", start, "--steps", STEPS]
        yield Case(
            f"{agents:,} agents, {stats['device_bytes'] / agents:.0f} bytes each",
            stats["device"],
            partial(step_ms, wildwind, start, agents),
            [
                partial(peer, driver, *arguments, option, options.peer_device)
                for driver, option in DRIVERS.items()
            ],
        )
