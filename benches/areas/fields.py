"""Sampling a million points of a field, beside numba, SciPy, noise libraries and a fused kernel."""

import math
import random
import struct
from argparse import Namespace, _ArgumentGroup
from array import array
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from programs import Figures, Wildwind, json_lines, peer
from race import Case

GRIDS = {"trilinear": (64, 64, 64), "bilinear": (512, 1, 512)}


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--points", type=int, default=1_000_000, metavar="N", help="default: 1000000"
    )


def save_random(path: Path, shape: tuple[int, ...], low: float, sides: tuple[int, ...]) -> Path:
    """Writes a .npy of vectors whose parts are uniform, from `low` to `low` plus each side."""
    chance = random.Random(1)
    values = (low + chance.random() * side for _ in range(math.prod(shape)) for side in sides)
    header = str({"descr": "<f4", "fortran_order": False, "shape": (*shape, 3)}).ljust(117) + "\n"
    start = b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode()
    path.write_bytes(start + array("f", values).tobytes())
    return path


def sample_ms(wildwind: Wildwind, points: Path, *source: object) -> float:
    stats = wildwind.stats("field", "sample", *source, "--at", points, "--threads", 1)
    return float(stats["sample_ms"])


def only(key: str, value: str, figures: list[Figures]) -> list[Figures]:
    return [line for line in figures if line[key] == value]


def grid_peer(driver: str, workload: str, count: int) -> list[Figures]:
    return only("workload", workload, peer(f"field/{driver}.py", "--n", count, "--repeats", 5))


def fused(side: str) -> list[Figures]:
    bench = json_lines("cargo", "bench", "-q", "--locked", "--workspace", "--bench", "fused")
    return only("peer", side, bench)


def cases(options: Namespace, wildwind: Wildwind, scratch: Path) -> Iterator[Case]:
    count = options.points
    for workload, shape in GRIDS.items():
        grid = save_random(scratch / "grid.npy", shape, 0, (1, 1, 1))
        points = save_random(scratch / "points.npy", (count,), 0.5, tuple(n - 1 for n in shape))
        yield Case(
            f"Grid of {' x '.join(str(side) for side in shape if side > 1)}",
            1,
            partial(sample_ms, wildwind, points, grid),
            [
                partial(grid_peer, name, workload, count)
                for name in ("sample_numba", "sample_scipy")
            ],
        )

    scene = scratch / "curl.toml"
    scene.write_text('fields.eddies = { kind = "curl", size = 1, octaves = 1 }')
    points = save_random(scratch / "points.npy", (count,), 0, (16, 16, 16))
    yield Case(
        "Curl noise",
        1,
        partial(sample_ms, wildwind, points, scene, "--field", "eddies"),
        [partial(peer, "field/rust", "curl", "--peer", "simdnoise", "--n", count)],
    )
    yield Case(
        "Ten analytic fields",
        1,
        lambda: float(fused("wildwind")[0]["ms"]),
        [partial(fused, "hand-fused")],
    )
