"""One step of a crowd, and how well it walks, beside dodgy_2d."""

import json
import sys
from argparse import Namespace, _ArgumentGroup
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from programs import Wildwind, peer, sets
from race import Case

SCENE = """
fps = 10
rate = 10
duration = 5

[crowds.walkers]
start = "start.npy"
goals = "goals.npy"
radius = 0.5
max_speed = 1.5
"""
# Long enough for everyone to arrive, in seconds.
DURATIONS = {"circle": 400, "corridor": 70}
SCORES = ["arrived", "last_arrival_s", "straight_s", "worst_overlap_m", "turn_rad_per_s"]


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument("--walkers", type=int, nargs="+", default=[100_000], metavar="N")
    group.add_argument("--crowd-threads", type=int, nargs="+", default=[1, 2], metavar="N")
    group.add_argument("--quality", action="store_true", help="score the circle and the corridor")


def save_scene(scratch: Path, workload: str, agents: int) -> Path:
    folder = scratch / f"{workload}-{agents}"
    folder.mkdir()
    peer("crowd/workload.py", folder, "--scene", workload, "--n", agents)
    (folder / "crowd.toml").write_text(SCENE)
    return folder / "crowd.toml"


def print_quality(wildwind: Wildwind, scratch: Path, workload: str) -> None:
    scene = save_scene(scratch, workload, 1000)
    folder, run = scene.parent, scene.with_suffix(".npz")
    wildwind.stats("run", scene, *sets({"duration": DURATIONS[workload]}), "-o", run)
    peer("crowd/workload.py", folder, "--unpack", run)
    sides = {
        "Wildwind": peer("crowd/score.py", folder / "frames.npy", "--goals", folder / "goals.npy"),
        "dodgy_2d": peer("crowd/rust", workload),
    }
    for side, [figures] in sides.items():
        print(workload, side, json.dumps({key: figures[key] for key in SCORES}), file=sys.stderr)


def step_ms(wildwind: Wildwind, scene: Path, threads: int) -> float:
    return float(wildwind.stats("run", scene, "--threads", threads)["step_ms"])


def cases(options: Namespace, wildwind: Wildwind, scratch: Path) -> Iterator[Case]:
    for workload in DURATIONS if options.quality else []:
        print_quality(wildwind, scratch, workload)
    for agents in options.walkers:
        scene = save_scene(scratch, "plaza", agents)
        for threads in options.crowd_threads:
            yield Case(
                f"Crowd, {agents:,} agents",
                threads,
                partial(step_ms, wildwind, scene, threads),
                [partial(peer, "crowd/rust", "plaza", "--n", agents, "--threads", threads)],
            )
