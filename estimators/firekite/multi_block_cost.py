"""What the key recovery from L blocks costs. docs/firekite-attacks.md derives it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from noisebench.estimators.logarithms import log2_factorial, log2_sum
from noisebench.impls.firekite.parameters import FirekiteParameters

MARGIN = 20  # equations beyond the unknowns, so that fewer than one random trial in 2^MARGIN passes
DECODED_BLOCKS = 64  # whose v key completion finds from one window
COMPLETION_BLOCKS = 256  # about as many as key completion decodes in full


def log2_clean(p: FirekiteParameters, bits: int) -> float:
    """The chance that none of a block's k noise indices falls on `bits` given positions."""
    return p.k * math.log2(1 - bits / p.n)


@dataclass(frozen=True)
class MultiBlock:
    p: FirekiteParameters
    blocks: int

    @property
    def window(self) -> int:
        return (self.blocks + 1) * -(-self.p.m // (self.blocks - 1)) + MARGIN

    @property
    def fits(self) -> bool:
        return self.window <= self.p.output_bits

    @property
    def log2_trials(self) -> float:
        return -self.blocks * log2_clean(self.p, self.window)

    @property
    def offsets(self) -> range:
        """Windows overlap, but so little that clean ones stay clean one step on with probability e^-4 at most."""
        stride = min(self.window, math.ceil(4 * self.p.n / (self.blocks * self.p.k)))
        return range(0, self.p.output_bits - self.window + 1, stride)

    @property
    def log2_data(self) -> float:
        """Blocks among which there are as many sets of L, at all the offsets, as trials are needed."""
        log2_sets = self.log2_trials - math.log2(len(self.offsets))
        return max(math.log2(self.blocks), (log2_sets + log2_factorial(self.blocks)) / self.blocks)

    @property
    def log2_search(self) -> float:
        """An order basis takes T steps, each on L rows of T/2 bits on average, at 4 bit operations a bit."""
        return self.log2_trials + math.log2(2 * self.blocks * self.window**2)

    @property
    def log2_bit_operations(self) -> float:
        """With completion: an elimination for each information set, and a product for each block that it decodes."""
        m, n = self.p.m, self.p.n
        decoding = math.log2(m * m * self.window) - log2_clean(self.p, m)
        return log2_sum(self.log2_search, decoding, math.log2(COMPLETION_BLOCKS * m * n))


def cheapest_multi_block(p: FirekiteParameters, counts: Iterable[int]) -> MultiBlock | None:
    """`counts` must rise. No window is under m + MARGIN bits, which bounds the trials of all the later ones."""
    if p.m + MARGIN > p.output_bits:
        return None
    best, least, per_block = None, math.inf, -log2_clean(p, p.m + MARGIN)
    for blocks in counts:
        if blocks * per_block >= least:
            break
        if (plan := MultiBlock(p, blocks)).fits and (cost := plan.log2_bit_operations) < least:
            best, least = plan, cost
    return best
