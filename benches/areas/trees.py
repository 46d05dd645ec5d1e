"""A sixtieth of a second of a bare tree's sway in a steady wind, beside MuJoCo."""

from argparse import Namespace, _ArgumentGroup
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from programs import SCENES, Wildwind, peer, sets
from race import Case

SECONDS = 2


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--segments",
        type=int,
        nargs="+",
        default=[2000, 10000],
        metavar="N",
        help="default: 2000 10000",
    )


def step_ms(wildwind: Wildwind, skeleton: Path) -> float:
    changes = sets({"duration": SECONDS, "trees.pole.skeleton": str(skeleton)})
    return float(wildwind.stats("run", SCENES / "pole.toml", *changes, "--threads", 1)["step_ms"])


def cases(options: Namespace, wildwind: Wildwind, scratch: Path) -> Iterator[Case]:
    for segments in options.segments:
        skeleton = scratch / f"tree-{segments}.csv"
        [made] = peer("tree/make_skeleton.py", "tree", skeleton, "--segments", segments)
        yield Case(
            f"Sway, {made['segments']:,} segments",
            1,
            partial(step_ms, wildwind, skeleton),
            [partial(peer, "tree/sway_mujoco.py", skeleton, "--seconds", SECONDS)],
        )
