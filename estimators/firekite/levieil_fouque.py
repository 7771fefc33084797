"""The Firekite paper's own model of security (its Sections 4.2 and 4.3)."""

import math
from functools import cache
from statistics import NormalDist

from noisebench.estimators.logarithms import log2_sum

MAX_BLOCKS = 6
FLOAT_BITS = 1000  # 2^-width is still a float


def noise_rate(n: int, k: int) -> float:
    """Equation 1, for one bit."""
    return 1 - (1 - 1 / n) ** k


@cache
def quantile(width: int) -> float:
    """How many deviations the right guess must stand out by, to beat 2^width others with probability 2/3."""
    if width <= FLOAT_BITS:
        return -NormalDist().inv_cdf(math.log(3 / 2) / 2**width)
    leading = 2 * (width * math.log(2) - math.log(math.log(3 / 2)))  # the tail is exp(-z^2/2)/(z sqrt(2 pi))
    return math.sqrt(leading - math.log(2 * math.pi * leading))


def log2_queries(m: int, n: int, k: int, blocks: int) -> float:
    log_bias = (m / 2 + 1) * math.log2(1 - 2 * noise_rate(n, k))
    return math.log2(4 * quantile(m // blocks) ** 2) - (1 << blocks) * log_bias


def attack_cost(m: int, n: int, k: int, blocks: int) -> float:
    """Log2 of the Walsh-Hadamard phase of Levieil and Fouque's algorithm, with the secret cut into `blocks`.

    The paper names the algorithm and prints no formula. This one was fitted to its Tables 1 and 2, and then also gave
    the level of its FPGA set.
    """
    width, log_queries = m // blocks, log2_queries(m, n, k, blocks)
    return math.log2(width) + log2_sum(width + math.log2(log_queries / 2), log_queries)


def security(m: int, n: int, k: int) -> tuple[float, int]:
    """The least cost, and the number of blocks that gives it."""
    return min((attack_cost(m, n, k, blocks), blocks) for blocks in range(1, min(m, MAX_BLOCKS) + 1))
