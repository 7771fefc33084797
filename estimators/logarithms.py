"""Counts that are too large for a float, by their logarithms to base 2.

These take plain floats. The searches call them point by point, where NumPy's and SciPy's are several times slower.
"""

import math


def log2_sum(*terms: float) -> float:
    """Of the numbers that have these logarithms."""
    top, total = max(terms), 0.0
    for term in terms:
        total += math.exp2(term - top)
    return top + math.log2(total)


def log2_factorial(x: float) -> float:
    return math.lgamma(x + 1) / math.log(2)


def log2_choose(n: int, k: int) -> float:
    return (math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)) / math.log(2)


def entropy(p: float) -> float:
    """Of a bit that is set with probability p < 1: the limit of log2_choose(n, p n)/n."""
    return -(p * math.log(p) + (1 - p) * math.log1p(-p)) / math.log(2) if p else 0.0
