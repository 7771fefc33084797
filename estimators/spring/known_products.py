"""The paper's Section 3.3 at a small degree: with the s_i known, recovering a is Ring-LWR."""

from collections.abc import Iterable
from operator import mul
from random import Random

from pydantic import Field

from noisebench.estimators.attack import Attack, Attempt, Setting
from noisebench.estimators.lattice_attacks.embedding import Samples, Spread
from noisebench.estimators.lattice_attacks.primal import EXPLANATION, TRIAL, mount_primal
from noisebench.impls.spring.model import symbol
from noisebench.impls.spring.parameters import Q
from noisebench.options import Effort
from noisebench.parameters import Parameters

P = 16
WIDTH = (Q - 1) // P
BLOCKS = 3
Polynomial = list[int]


def multiplication_rows(b: Polynomial) -> list[list[int]]:
    """Row i gives coefficient i of a b, modulo X^n + 1."""
    return [[b[i - j] if j <= i else -b[i - j] % Q for j in range(len(b))] for i in range(len(b))]


def multiply(a: Polynomial, b: Polynomial) -> Polynomial:
    return [sum(map(mul, row, a)) % Q for row in multiplication_rows(b)]


def is_unit(s: Polynomial) -> bool:
    """Whether it is coprime to X^n + 1, by Euclid's algorithm."""
    f, g = [1, *[0] * (len(s) - 1), 1], list(s)
    while any(g):
        while not g[-1]:
            g.pop()
        while (shift := len(f) - len(g)) >= 0:
            factor = f[-1] * pow(g[-1], -1, Q)
            f = [(c - factor * d) % Q for c, d in zip(f, [0] * shift + g, strict=True)][:-1]
        f, g = g, f
    return len(f) == 1


def random_unit(n: int, rng: Random) -> Polynomial:
    """As SPRING's key has them: a zero divisor would hide a part of a from every later block."""
    while not is_unit(s := [rng.randrange(Q) for _ in range(n)]):
        pass
    return s


class KnownParameters(Parameters):
    n: int = Field(24, ge=8, le=64)  # the degree; SPRING has 128
    max_block_size: int = Field(34, ge=2, le=60)


class KnownProducts(Attack[KnownParameters]):
    parameters = KnownParameters
    trial = TRIAL
    size = "n"
    control = "Uniform symbols in place of the rounded products."
    explanation = f"It needs the s_i, which SPRING keeps secret, so it breaks nothing. {EXPLANATION}"

    def mount(self, p: KnownParameters, setting: Setting) -> Attempt:
        rng = Random(f"{p} {setting.seed}")
        a, known = [rng.randrange(Q) for _ in range(p.n)], [1] + [0] * (p.n - 1)
        rows: list[list[int]] = []
        symbols: list[int] = []
        while len(rows) < BLOCKS * p.n:
            known = multiply(known, random_unit(p.n, rng))  # one more s_i
            product = multiply(a, known)
            if Q - 1 not in product:  # a block with a rejection shows by its length, and is passed over
                rows += multiplication_rows(known)
                symbols += [rng.randrange(P) if setting.control else symbol(c, P, "top-bits") for c in product]
        samples = Samples(rows, [WIDTH * value for value in symbols], Q, Spread.of(range(1 - WIDTH, 1)), None)
        return mount_primal(samples, a.__eq__, p.max_block_size, setting)

    def sweep(self, effort: Effort) -> Iterable[tuple[KnownParameters, int]]:
        degrees, seeds = ((18, 22, 25, 28), 2) if effort == "quick" else ((18, 22, 25, 28, 32), 12)
        return [(KnownParameters(n=n, max_block_size=n + 2), seeds) for n in degrees]
