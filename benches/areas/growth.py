"""Growing and meshing a million triangles of tree, beside three.js's generator and ez-tree."""

from argparse import Namespace, _ArgumentGroup
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from programs import Figures, Wildwind, peer
from race import Case

TREES = 100
TRIANGLES = 1_000_000


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument("--species", nargs="+", default=["oak"], help="default: oak")


def grow_ms(wildwind: Wildwind, species: str) -> float:
    stats = wildwind.stats("tree", species, "--count", TREES, "--threads", 1)
    return float(stats["grow_ms"] * TRIANGLES / stats["triangles"])


def peer_ms(driver: str) -> list[Figures]:
    variants = peer(driver, "--trees", TREES)
    return [each | {"ms": each["ms"] * TRIANGLES / each["triangles"]} for each in variants]


def cases(options: Namespace, wildwind: Wildwind, scratch: Path) -> Iterator[Case]:
    for species in options.species:
        yield Case(
            f"Growing a million triangles, {species}",
            1,
            partial(grow_ms, wildwind, species),
            [partial(peer_ms, "tree/grow_threejs.mjs"), partial(peer_ms, "tree/grow_eztree.mjs")],
        )
