"""Usage: poisson.py RADIUS OUTPUT. Fills the unit square with scipy's sampler."""

import sys
import time

from scipy.stats import qmc

start = time.perf_counter()
points = qmc.PoissonDisk(2, radius=float(sys.argv[1]), rng=1).fill_space()
print("seconds", time.perf_counter() - start, file=sys.stderr)
points.astype("<f8").tofile(sys.argv[2])
