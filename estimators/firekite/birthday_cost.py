"""What the birthday distinguisher costs: our reconstruction of the analysis of Johansson, Meier and Nguyen."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from statistics import NormalDist

from noisebench.estimators.logarithms import entropy
from noisebench.impls.firekite.parameters import FirekiteParameters

from .levieil_fouque import noise_rate

LIST = 3  # a list has LIST 2^c entries, and so LIST^2/2 2^c pairs that agree on c bits
WORD_BITS = 256
WIDER = 64  # values of c to try, beyond the least that would do if every light sum could be told from a random one


def _odd_noise(p: FirekiteParameters, blocks: int) -> float:
    """The chance that a bit of a sum of blocks is noisy."""
    return (1 - (1 - 2 * noise_rate(p.n, p.k)) ** blocks) / 2


def _log2_undisturbed(p: FirekiteParameters, depth: int) -> float:
    """For each bit of c, the chance that no merge in a sum's tree matched on noise."""
    return sum((1 << depth - level) * math.log2(1 - _odd_noise(p, 1 << level)) for level in range(1, depth + 1))


@dataclass(frozen=True)
class Tree:
    """`depth` merges, each on c fresh bits, give sums of 2^depth blocks. A sum whose v cancel is only noise."""

    p: FirekiteParameters
    depth: int
    c: int
    bits: int  # that are read of each block
    margin: int  # a random stream gives a light sum with probability at most 2^-margin

    @property
    def entries(self) -> int:
        return LIST << self.c

    @property
    def tested_bits(self) -> int:
        return self.bits - self.depth * self.c

    @property
    def log2_sums(self) -> float:
        return self.c + math.log2(LIST**2 / 2)

    @property
    def heaviest(self) -> int:
        """The greatest weight that counts as light, by the entropy bound on a binomial tail; -1 if there is none."""
        r, needed = self.tested_bits, self.log2_sums + self.margin
        return bisect_left(range(r // 2), True, key=lambda weight: r * (1 - entropy(weight / r)) < needed) - 1

    @property
    def log2_light(self) -> float:
        """The chance that one final sum is light: its v cancel, and its noise is within the bound."""
        rate, heaviest = _odd_noise(self.p, 1 << self.depth), self.heaviest
        if heaviest < 1:
            return -math.inf
        noise = NormalDist(self.tested_bits * rate, math.sqrt(self.tested_bits * rate * (1 - rate)))
        cancel = min(0, self.c * (self.depth + _log2_undisturbed(self.p, self.depth)) - self.p.m)
        return cancel + math.log2(within) if (within := noise.cdf(heaviest + 0.5)) else -math.inf

    @property
    def log2_hits(self) -> float:
        return self.log2_sums + self.log2_light

    @property
    def log2_word_operations(self) -> float:
        """Each merge adds a list's worth of blocks."""
        return self.c + math.log2(LIST * self.depth * (1 + self.bits // WORD_BITS))


def smallest_tree(p: FirekiteParameters, depth: int, bits: int, margin: int, hits: float = 2) -> Tree | None:
    """The least c that gives `hits` light sums on average."""
    gain = depth + 1 + _log2_undisturbed(p, depth)  # in log2 of the hits, for each bit of c
    if gain <= 0:
        return None
    least = max(1, math.floor((p.m + math.log2(hits / (LIST**2 / 2))) / gain))
    for c in range(least, least + WIDER):
        if (depth - 1) * c > p.m:  # the earlier merges would ask for more than v has to cancel
            break
        if (tree := Tree(p, depth, c, bits, margin)).log2_hits >= math.log2(hits):
            return tree
    return None
