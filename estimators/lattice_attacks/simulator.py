"""Predicts the block size at which progressive BKZ finds a planted vector whose coordinates have mean square 1.

After each block size b, the logarithms of the Gram-Schmidt lengths are taken to lie on a line. The vector is found if
its projection on the last b of them, whose squared length is chi-squared, is shorter than the first of those. It must
then be lifted in the same way through each earlier block, which matters at the block sizes of a toy. Each tour
counts as an independent chance.
"""

import math

import numpy as np

from noisebench.estimators.lattice.reduction import log2_delta

# Root Hermite factors that BKZ reaches at small block sizes, where the asymptotic formula fails. They were measured
# by the authors of lattice-estimator (estimator/reduction.py), on other lattices than ours.
MEASURED = {2: 1.0219, 5: 1.01862, 10: 1.01616, 15: 1.01485, 20: 1.0142, 25: 1.01342, 28: 1.01331, 40: 1.01295}
MAX_BLOCK_SIZE = 150
NEGLIGIBLE = 1e-3


def root_hermite(size: int) -> float:
    if size <= max(MEASURED):
        return float(np.interp(size, list(MEASURED), list(MEASURED.values())))
    return math.exp2(log2_delta(size))


def profile(log_diagonal: list[float], size: int) -> list[float]:
    """A line with the volume of a triangular basis, cut off at the ends of that basis's diagonal."""
    fall = 2 * math.log(root_hermite(size)) * np.arange(len(log_diagonal))
    top, bottom, volume = max(log_diagonal), min(log_diagonal), sum(log_diagonal)
    low, high = bottom, top + fall[-1]
    while high - low > 1e-6:
        middle = (low + high) / 2
        low, high = (middle, high) if np.clip(middle - fall, bottom, top).sum() < volume else (low, middle)
    return [float(x) for x in np.clip(low - fall, bottom, top)]


def block_size_chances(log_diagonal: list[float], tours: int) -> dict[int, float]:
    """For each block size, the chance that it is the first to succeed. Empty if success is out of reach."""
    from scipy.special import chdtr

    chances, left, dimension = {}, 1.0, len(log_diagonal)
    for size in range(2, min(MAX_BLOCK_SIZE, dimension) + 1):
        lengths, blocks = profile(log_diagonal, size), range(size, dimension + 1, size - 1)
        once = math.prod(float(chdtr(last, math.exp(2 * lengths[-last]))) for last in blocks)
        chances[size] = left * (1 - (1 - once) ** tours)
        left -= chances[size]
        if left < NEGLIGIBLE:
            return chances
    return {}
