"""Whole fields, path queries and repairs on maps, beside Dijkstra, fast marching and A*."""

from argparse import Namespace, _ArgumentGroup
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import grids
from programs import Figures, Wildwind, json_lines, peer
from race import Case

FIELD_PEERS = {
    "octile": [
        ["nav/field_dijkstra3d.py"],
        ["nav/field_scipy.py"],
        ["nav/rust", "field", "--peer", "eikonal-graph"],
    ],
    "smooth": [["nav/field_skfmm.py"], ["nav/rust", "field", "--peer", "eikonal-fmm"]],
}
PATH_PEERS = [
    ["nav/rust", "paths", "--peer", "grid_pathfinding"],
    ["nav/rust", "paths", "--peer", "pathfinding"],
    ["nav/paths_pyastar.py"],
]
# The slowest peer takes a hundredth of a second or more for each.
PROBLEMS = 100


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--maps",
        type=Path,
        metavar="FOLDER",
        help="Moving AI NAME.map and NAME.map.scen files (default: caves, a maze and a city)",
    )
    group.add_argument(
        "--cost-size", type=int, default=1024, metavar="N", help="the cost map's side (1024)"
    )


def build_ms(wildwind: Wildwind, *arguments: object) -> float:
    return float(wildwind.stats("route", *arguments, "--threads", 1)["build_ms"])


def repair(side: str, *arguments: object) -> list[Figures]:
    command = ["cargo", "bench", "-q", "--locked", "--workspace", "--bench", "repair", "--"]
    return [line for line in json_lines(*command, *arguments) if line["peer"] == side]


def repair_ms(*arguments: object) -> float:
    return float(repair("wildwind", *arguments)[0]["ms"])


def field_cases(wildwind: Wildwind, path: Path) -> Iterator[Case]:
    source = ["--map" if path.suffix == ".map" else "--cost", path, "--repeats", 1]
    x, y = peer("nav/rust", "field", "--peer", "eikonal-graph", *source)[0]["goal"]
    for metric, drivers in FIELD_PEERS.items():
        yield Case(
            f"Whole field, {metric}, {path.stem}",
            1,
            partial(build_ms, wildwind, path, "--goal", f"{x},{y}", "--metric", metric),
            [partial(peer, driver, *words, *source) for driver, *words in drivers],
        )
        yield Case(
            f"Repair, {metric}, {path.stem}",
            1,
            partial(repair_ms, path, x, y, metric),
            [partial(repair, "rebuild", path, x, y, metric)],
        )


def paths_ms(wildwind: Wildwind, path: Path, scen: Path) -> float:
    stats = wildwind.stats("route", path, "--scen", scen, "--metric", "octile", "--threads", 1)
    return float(stats["query_us"] * stats["queries"] / 1e3)


def path_case(wildwind: Wildwind, path: Path, scratch: Path) -> Case:
    version, *lines = Path(f"{path}.scen").read_text().strip().splitlines()
    count, scen = min(PROBLEMS, len(lines)), scratch / "some.scen"
    scen.write_text("\n".join([version, *(lines[n * len(lines) // count] for n in range(count))]))
    source = ["--map", path, "--scen", scen]
    return Case(
        f"{count} paths, {path.stem}",
        1,
        partial(paths_ms, wildwind, path, scen),
        [partial(peer, driver, *words, *source) for driver, *words in PATH_PEERS],
    )


def cases(options: Namespace, wildwind: Wildwind, scratch: Path) -> Iterator[Case]:
    if not options.maps:
        for make in grids.caves, grids.maze, grids.city:
            grids.write(scratch, make)
    for path in sorted((options.maps or scratch).resolve().glob("*.map")):
        yield from field_cases(wildwind, path)
        if Path(f"{path}.scen").exists():
            yield path_case(wildwind, path, scratch)
    hills = scratch / f"hills-{options.cost_size}.png"
    peer("nav/make_cost_map.py", "--size", options.cost_size, "--out", hills)
    yield from field_cases(wildwind, hills)
