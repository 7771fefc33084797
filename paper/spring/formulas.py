"""The paper's formulas. Every logarithm is to base 2."""

import math
from fractions import Fraction

from noisebench.impls.spring.parameters import N, Q

KEPT = Fraction(Q - 1, Q)  # the chance that a coefficient is not rejected
UNIT_BITS = N * math.log2(Q - 1)  # a unit is any n non-zero values


def mean_bits(p: int, d: int = 1) -> float:
    """Of one block."""
    return N * math.log2(p) * float(KEPT**d)


def waste(d: int) -> float:
    """The percentage of good coefficients that are lost: those with a rejected one among their d - 1 neighbours."""
    return float(100 * (1 - KEPT ** (d - 1)))


def shortfall(coefficients: int, needed: int, d: int = 1) -> float:
    """Log of the chance that fewer than `needed` coefficients survive. The sum is exact."""
    groups, kept, total = coefficients // d, (Q - 1) ** d, Q**d
    enough = sum(
        math.comb(groups, lost) * kept ** (groups - lost) * (total - kept) ** lost
        for lost in range(groups - math.ceil(needed / d) + 1)
    )
    return math.log2(total**groups - enough) - groups * math.log2(total)
