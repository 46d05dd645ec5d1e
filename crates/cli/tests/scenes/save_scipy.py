"""Saves points, and what SciPy makes of grid.npy at them, whole and as its first layer alone."""

from pathlib import Path

import numpy as np
from scipy.ndimage import map_coordinates

here = Path(__file__).parent
grid = np.load(here / "grid.npy").astype(np.float64)
points = np.random.default_rng(1).uniform(-3, 11, (100, 3)).astype(np.float32)
np.save(here / "scipy-points.npy", points)
np.save(here / "layer.npy", grid[:, :1].astype(np.float32))

answers = []
for samples in (grid, grid[:, :1]):
    # The box is 8 m across, and the samples sit at its cells' centres.
    places = (points[:, ::-1].astype(np.float64) / 8 * samples.shape[:3] - 0.5).T
    for mode in ("nearest", "grid-wrap"):
        axes = [
            map_coordinates(samples[..., axis], places, order=1, mode=mode) for axis in range(3)
        ]
        answers.append(np.stack(axes, axis=1))
np.save(here / "scipy-answers.npy", np.array(answers, np.float32))
