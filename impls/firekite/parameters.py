"""Firekite's parameters, and what follows from them (Sections 3.2 and 3.3)."""

import math
from functools import cache
from itertools import count
from typing import Literal, Self

from pydantic import model_validator

from noisebench.parameters import Parameters, Value

MAX_MATRIX_BITS = 2**30
MAX_SETUP_WORK = 2**36  # bit operations; the published sets take under 2^29


@cache
def ring_degree(n: int) -> int:
    """The least b > n for which (X^b - 1)/(X - 1) is irreducible over GF(2): a prime with 2 as a primitive root."""

    def order_of_two_is_full(b: int) -> bool:  # by Lucas's theorem, this also proves b prime
        divisors = {
            d for small in range(1, math.isqrt(b) + 1) if (b - 1) % small == 0 for d in (small, (b - 1) // small)
        }
        return [d for d in divisors if pow(2, d, b) == 1] == [b - 1]

    return next(b for b in count(n + 1) if order_of_two_is_full(b))


class FirekiteParameters(Parameters):
    m: int  # rows of M, and bits of v and of the nonce
    n: int  # columns of M
    k: int  # noise indices in a round
    matrix: Literal["ring", "random"] = "ring"  # rotations of one row (Section 3.3), or independent rows (Section 3.2)

    @model_validator(mode="after")
    def _rules(self) -> Self:
        if self.n < 1 or self.n & (self.n - 1):
            raise ValueError("n must be a power of two")
        if not 2**8 <= self.n <= 2**18:
            raise ValueError("n must be from 2^8 to 2^18")
        if self.m < 2 or self.k < 1:
            raise ValueError("m must be at least 2, and k at least 1")
        if self.output_bits < 1:
            raise ValueError(f"no output bits are left: m + k log2(n) = {self.state_bits} must be below n")
        if self.m * self.n > MAX_MATRIX_BITS:
            raise ValueError("the matrix is above the limit: m n must be at most 2^30")
        return self

    @property
    def log_n(self) -> int:
        return self.n.bit_length() - 1

    @property
    def state_bits(self) -> int:
        return self.m + self.k * self.log_n

    @property
    def output_bits(self) -> int:
        """In one round."""
        return self.n - self.state_bits

    @property
    def alpha(self) -> float:
        return self.output_bits / self.n

    @property
    def b(self) -> int:
        return ring_degree(self.n)

    @property
    def key_bits(self) -> int:
        return self.b if self.matrix == "ring" else self.m * self.n

    @property
    def warm_up_rounds(self) -> int:
        return 1 + math.ceil(2 * self.n / (self.k * math.log2(self.m)))

    def too_slow_to_time(self) -> str | None:
        if self.warm_up_rounds * self.m * self.n > MAX_SETUP_WORK:
            return f"m n times the {self.warm_up_rounds} set-up rounds is above the limit of 2^36: raise k"
        return None

    def derived(self) -> dict[str, Value]:
        return {"b": self.b, "r": self.warm_up_rounds}
