"""Saves a workload's starts and goals as Wildwind reads them, or takes the frames out of a run."""

import argparse
from pathlib import Path

import numpy as np

import scenes

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", type=Path)
parser.add_argument("--scene", choices=["plaza", "circle", "corridor"])
parser.add_argument("--n", type=int, default=1000)
parser.add_argument("--unpack", type=Path, metavar="RUN.npz")
args = parser.parse_args()

if args.unpack:
    np.save(args.folder / "frames.npy", np.load(args.unpack)["walkers.position"])
else:
    for name, points in zip(["start", "goals"], scenes.build(args.scene, args.n, 1), strict=True):
        np.save(args.folder / f"{name}.npy", np.insert(points, 1, 0, axis=1))
