"""The SPRING-RS paper's attack formulas (its Section 3 and Appendix A). Every logarithm is to base 2."""

import math
from functools import cache
from itertools import count

from noisebench.estimators.logarithms import log2_factorial
from noisebench.impls.spring.parameters import N, Q


def birthday_advantage(k: int) -> float:
    """Section 3.1."""
    return 2 * N * math.log2(1 - 1 / Q) + 2 * (k - 2) - N * math.log2(Q)


def lattice_false_positives(sigma: float, k: int, scale: int) -> float:
    """Section 3.2: log of the lattice points that the Gaussian heuristic expects within the length of the error.

    A coefficient of e_i has variance sigma^2/12, and one of E_ij has n times its square. At the best scale K, the
    radius is the paper's sigma^2 n/12 sqrt(k (k + 1)/2).
    """
    products, secrets, variance = N * math.comb(k, 2), N * k, sigma**2 / 12
    dimension = products + secrets
    squared_radius = products * N * variance**2 + secrets * scale**2 * variance
    volume = dimension / 2 * math.log2(math.pi * squared_radius) - log2_factorial(dimension / 2)
    return volume - products * math.log2(Q) - secrets * math.log2(scale)


@cache
def best_lattice_attack(sigma: float) -> tuple[float, int, int]:
    """The fewest false positives, with their k and K."""
    return min((lattice_false_positives(sigma, k, scale), k, scale) for k in range(2, 65) for scale in range(1, Q))


def leaked_equations(i: int) -> dict[int, int]:
    """Section 3.4: the whole equations that 2^i blocks are expected to leak, by degree."""
    return {degree: N * math.comb(i, degree - 1) // Q for degree in range(1, i + 2)}


def unknowns(i: int) -> int:
    return N * (i + 1)


def monomials(variables: int, degree: int) -> int:
    return math.comb(variables + degree - 1, degree)


def multiples(i: int, degree: int) -> int:
    """The products of an equation and a monomial that have this degree."""
    equations = leaked_equations(i)
    return sum(equations[own] * monomials(unknowns(i), degree - own) for own in range(1, degree + 1))


def degree_of_regularity(equations: int, variables: int) -> int:
    """Of an overdetermined, semi-regular quadratic system.

    It is the first coefficient of f = (1 + z)^m (1 - z)^(m - n) that is not positive. They follow from
    (1 - z^2) f' = (n - (2m - n) z) f.
    """
    before, now = 0, 1
    for degree in count():
        if now <= 0:
            break
        before, now = now, (variables * now - (2 * equations - variables - degree + 1) * before) // (degree + 1)
    return degree


def correlation_length(kappa: int) -> float:
    """The i_0 of Appendix A."""
    return 4 * N / kappa * math.log2(Q) + 2 * math.log(kappa)


def strassen_gram_cost(log_rows: int, log_columns: int) -> float:
    """Log of the multiplications for M M^T, cut into squares of side 2^s that take 7^s each.

    Where the result has many squares, its symmetry saves half of them.
    """
    side = min(log_rows, log_columns)
    squares = 2 * (log_rows - side) - 1 if log_rows > side else log_columns - side
    return squares + side * math.log2(7)
