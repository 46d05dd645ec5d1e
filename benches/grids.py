"""Makes seeded maps and problems in Moving AI's formats, for when none are given."""

import random
from collections.abc import Callable
from pathlib import Path

SIDE = 512
Cell = tuple[int, int]


def rectangle(x: int, y: int, width: int, height: int) -> set[Cell]:
    columns = range(max(x, 0), min(x + width, SIDE))
    return {(column, row) for column in columns for row in range(max(y, 0), min(y + height, SIDE))}


def maze(chance: random.Random) -> set[Cell]:
    """Corridors 15 wide, dug depth first."""
    pitch, trail, seen, ground = 16, [(0, 0)], {(0, 0)}, set()
    while trail:
        x, y = trail[-1]
        beside = [(x + pitch, y), (x - pitch, y), (x, y + pitch), (x, y - pitch)]
        if fresh := [c for c in beside if c not in seen and min(c) >= 0 and max(c) < SIDE]:
            u, v = chance.choice(fresh)
            width, height = abs(x - u) + pitch - 1, abs(y - v) + pitch - 1
            ground |= rectangle(min(x, u), min(y, v), width, height)
            trail.append((u, v))
            seen.add((u, v))
        else:
            trail.pop()
    return ground


def caves(chance: random.Random) -> set[Cell]:
    """Ragged halls and passages, dug by a walk."""
    x, y, ground = SIDE // 2, SIDE // 2, set()
    for _ in range(16000):
        ground |= rectangle(x, y, chance.randint(7, 12), chance.randint(7, 12))
        x, y = (min(max(along + chance.randint(-6, 6), 0), SIDE - 7) for along in (x, y))
    return ground


def city(chance: random.Random) -> set[Cell]:
    """Buildings of many sizes, with streets between them."""
    ground = rectangle(0, 0, SIDE, SIDE)
    for x in range(0, SIDE, 32):
        for y in range(0, SIDE, 32):
            width, height = chance.randint(10, 29), chance.randint(10, 29)
            left, top = x + chance.randint(1, 30 - width), y + chance.randint(1, 30 - height)
            ground -= rectangle(left, top, width, height)
    return ground


def write(folder: Path, make: Callable[[random.Random], set[Cell]]) -> None:
    """Writes NAME.map and NAME.map.scen. The problems are for timing, so their lengths are 0."""
    chance, name = random.Random(1), f"{make.__name__}.map"
    ground = make(chance)
    rows = ["".join("." if (x, y) in ground else "@" for x in range(SIDE)) for y in range(SIDE)]
    header = ["type octile", f"height {SIDE}", f"width {SIDE}", "map"]
    (folder / name).write_text("\n".join([*header, *rows, ""]))
    cells = sorted(ground)
    ends = [(*chance.choice(cells), *chance.choice(cells)) for _ in range(200)]
    problems = ["\t".join(map(str, (0, name, SIDE, SIDE, *each, 0))) for each in ends]
    (folder / f"{name}.scen").write_text("\n".join(["version 1", *problems, ""]))
