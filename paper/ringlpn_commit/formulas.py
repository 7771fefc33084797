"""The paper's closed forms, other than those that generate parameters and Equation 3."""

import math
from collections.abc import Iterable


def polynomial(exponents: Iterable[int]) -> str:
    return " + ".join({0: "1", 1: "X"}.get(exponent, f"X^{exponent}") for exponent in exponents)


def lemma1_least_length(n: int, tau: float, security: int) -> float:
    """The N with N (1 - 2 tau*) = 2n, where tau* depends on N by Equation 1: a quadratic in sqrt(N)."""
    slack, bias = security * math.log(2), 1 - 2 * tau
    return 2 * n / bias + (math.sqrt(4 * n * bias * slack + slack**2) + slack) / bias**2


def lemma1_as_printed(n: int, tau: float, security: int) -> float:
    slack, bias = security * math.log(2), 1 - 2 * tau
    return 2 * n / bias - (math.sqrt(4 * n * bias * slack + slack**2) - slack) / bias**2


def multiplication_threads(n: int, word_bits: int) -> int:
    """Section 5: one for each cell of the schoolbook array that is not zero."""
    return n // word_bits * (n // word_bits + 1)
