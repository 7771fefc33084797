"""What BKZ achieves and what it costs, and the search for the best block size. Every cost is a log2."""

import math
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from noisebench.options import CostModel

from .instance import Inapplicable, Lattice, Plan, Reals

MIN_BLOCK = 40  # below this, neither the formula for delta nor the cost of sieving means anything
SIEVE_VECTORS = math.log2(4 / 3) / 2  # a sieve in dimension k ends with 2^(0.2075 k) vectors,
SIEVE_STRETCH = math.log2(4 / 3) / 2  # each sqrt(4/3) times as long as the shortest
LOG2_2_PI_E = math.log2(2 * math.pi * math.e)
IMPOSSIBLE = Plan(math.inf)


def log2_shortest(k: Reals) -> Reals:
    """The Gaussian heuristic: the length of the shortest vector in a lattice of dimension k and volume 1."""
    length: Reals = (np.log2(k) - LOG2_2_PI_E + np.log2(math.pi * k) / k) / 2
    return length


def log2_delta(beta: int) -> float:
    """The root Hermite factor of BKZ-beta. Gram-Schmidt lengths are assumed to fall by delta^2 a step."""
    return float(log2_shortest(beta)) / (beta - 1)


@dataclass(frozen=True)
class CoreSvp:
    """One call to a sieve in dimension beta, with no constant or polynomial factor."""

    exponent: float
    unit = "core-SVP operations"

    @property
    def description(self) -> str:
        return f"BKZ costs 2^({self.exponent} beta), and one such operation is counted as one bit operation."

    def sieved(self, beta: int) -> float:
        """The dimension in which a search for the shortest vector in dimension beta sieves."""
        return beta

    def bkz(self, beta: int, d: Reals) -> Reals:
        return self.exponent * beta

    def short_vectors(self, beta: int, d: Reals) -> tuple[Reals, Reals]:
        """The cost of a batch of short vectors, and the dimension of the sieve that gives them."""
        return self.bkz(beta, d), beta


class Matzov:
    """Gates of progressive BKZ with a list-decoding sieve and dimensions for free; memory access is free."""

    unit = "bit operations"
    description = "BKZ costs MATZOV's count of gates, each taken as one bit operation; memory access is free."
    # One sieve in dimension k has 2^(SLOPE k + OFFSET) gates: lattice-estimator's fit to MATZOV's counts.
    SLOPE, OFFSET = 0.296135, 20.387886
    PROGRESSIVE = -math.log2(1 - 2**-SLOPE)  # running every smaller size first is a geometric series

    def sieved(self, beta: int) -> float:
        return beta - beta * math.log2(4 / 3) / (math.log2(beta) - LOG2_2_PI_E)

    def _sieve(self, k: Reals) -> Reals:
        return self.PROGRESSIVE + self.SLOPE * k + self.OFFSET

    def _calls(self, beta: int, d: Reals) -> Reals:
        calls: Reals = self.PROGRESSIVE + np.log2(np.maximum(d - beta, 1))
        return calls

    def bkz(self, beta: int, d: Reals) -> Reals:
        lll = 3 * np.log2(d)
        return log2_sum(lll, self._calls(beta, d) + self._sieve(self.sieved(beta)))

    def short_vectors(self, beta: int, d: Reals) -> tuple[Reals, Reals]:
        """BKZ, and then one sieve as large as can be had for the same cost again."""
        k = np.minimum(d, np.floor(self.sieved(beta) + self._calls(beta, d) / self.SLOPE))
        return log2_sum(self.bkz(beta, d), self._sieve(k)), k


Reduction = CoreSvp | Matzov
REDUCTIONS: dict[CostModel, Reduction] = {
    CostModel.CORE_SVP: CoreSvp(0.292),
    CostModel.CORE_SVP_QUANTUM: CoreSvp(0.265),
    CostModel.MATZOV: Matzov(),
}


def log2_sum(a: Reals, b: Reals) -> Reals:
    """np.logaddexp2, from steps that NumPy vectorises: that function is slower on the hybrid attack's arrays."""
    total: Reals = np.maximum(a, b) + np.log2(1 + np.exp2(-np.minimum(np.abs(a - b), 64)))
    return total


def log2_sieve_memory(k: float, log2_q: float) -> float:
    return SIEVE_VECTORS * k + math.log2(k * log2_q)


def least(low: int, high: int, holds: Callable[[int], bool]) -> int:
    """The first of low..high from which on `holds` is true, or high + 1."""
    return low + bisect_left(range(low, high + 1), True, key=holds)


def tiny_lattice(lattice: Lattice, reduction: Reduction) -> Plan:
    """With fewer than MIN_BLOCK dimensions, an exact search costs no more than one block on the floor."""
    d = max(range(lattice.n + 1, lattice.coordinates + 1), key=lambda d: lattice.log2_volume(d) / d)
    if log2_shortest(d) + lattice.log2_volume(d) / d < math.log2(d) / 2:
        raise Inapplicable("The secret and the error are not the shortest vector of the lattice.")
    memory = log2_sieve_memory(reduction.sieved(MIN_BLOCK), lattice.log2_q)
    return Plan(float(reduction.bkz(MIN_BLOCK, MIN_BLOCK)), memory, lattice.samples(d), {"beta": MIN_BLOCK, "d": d})


def best_block_size(attack: Callable[[int], Plan], largest: int, reduction: Reduction) -> Plan:
    """The cheapest plan over MIN_BLOCK..largest.

    An attack is impossible or dear below some block size, and beyond it grows with the cost of BKZ. So climb until BKZ
    alone costs more than the best so far, close in by golden section, and scan the ripple that whole numbers leave.
    """
    plan = cache(attack)

    def time(beta: int) -> float:
        return plan(beta).log2_time

    rungs = [MIN_BLOCK]
    while rungs[-1] < largest and reduction.bkz(rungs[-1], rungs[-1]) < min(map(time, rungs)):
        rungs.append(min(largest, rungs[-1] * 3 // 2))
    best = min(rungs, key=time)
    if time(best) == math.inf:
        raise Inapplicable(f"No block size up to {largest} succeeds: the noise is too wide for the samples that exist.")

    low, high = rungs[max(rungs.index(best) - 1, 0)], rungs[min(rungs.index(best) + 1, len(rungs) - 1)]
    while high - low > 4:
        probe = best + round(0.382 * max(low - best, high - best, key=abs))
        best, worse = (probe, best) if time(probe) < time(best) else (best, probe)
        low, high = (worse, high) if worse < best else (low, worse)
    while (better := min(range(max(MIN_BLOCK, best - 3), min(largest, best + 3) + 1), key=time)) != best:
        best = better
    return plan(best)
