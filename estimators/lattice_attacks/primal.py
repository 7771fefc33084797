"""The primal attack on any LWE samples, and its toy instances of LWE and LWR."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from operator import mul
from random import Random
from typing import Literal, Self

from pydantic import Field, model_validator

from noisebench.estimators.attack import Attack, Attempt, Setting
from noisebench.options import Effort
from noisebench.parameters import Parameters, Value
from noisebench.sage import Sage

from .embedding import Embedding, Samples, Spread
from .simulator import block_size_chances

REDUCTION = "noisebench.estimators.lattice_attacks.reduction:find_planted"
PRECISIONS = ("double", "long double", "mpfr")
TOURS = 2  # at each block size
CORE_SVP = 0.292
TRIAL = "core-SVP operations, 2^(0.292 b), at the least block size b that succeeds"
EXPLANATION = (
    "Progressive BKZ makes two tours at each block size, and stops when the secret appears. The figure restates that "
    "block size in the core-SVP model, so one bit is 3.4 block sizes; it is not a count of what fpylll did. The "
    "prediction simulates the chance of success at each block size, from root Hermite factors measured on other "
    "lattices. It should be a little high, as it treats nested projections as independent. Block sizes scatter "
    "between instances, so a mean over a few seeds is rough."
)


def mount_primal(
    samples: Samples,
    is_secret: Callable[[list[int]], bool],
    max_block_size: int,
    setting: Setting,
    precisions: Sequence[str] = PRECISIONS,
) -> Attempt:
    """Predicts, reduces under Sage, and only then asks `is_secret`. On a control, any answer counts as a success."""
    start, embedding = time.process_time(), Embedding(samples)
    chances = block_size_chances(embedding.log_diagonal, TOURS)
    arguments = {"rows": embedding.rows, "radius": embedding.radius, "max_block_size": max_block_size}
    arguments |= {"tours": TOURS, "precisions": precisions, "seconds": max(setting.seconds, 1e-3)}
    found = Sage.prepare(setting.containers).call(REDUCTION, arguments)

    answered = found["vector"] is not None
    details: dict[str, Value] = {"dimension": len(embedding.rows), "precision": found["precision"]}
    details["least_block_size" if answered else "block_size_reached"] = found["block_size"]
    predicted = None
    if chances:
        details["predicted_block_size"] = round(sum(size * chance for size, chance in chances.items()), 1)
        predicted = math.log2(sum(2 ** (CORE_SVP * size) * chance for size, chance in chances.items()))
    return Attempt(
        success=answered and (setting.control or is_secret(embedding.secret(found["vector"]))),
        status=found["status"],
        log2_trials=CORE_SVP * found["block_size"],
        predicted_log2_trials=predicted,
        cpu_seconds=time.process_time() - start + found["cpu_seconds"],
        details=details,
    )


class PrimalParameters(Parameters):
    n: int = Field(40, ge=8, le=256)
    m: int | None = Field(None, ge=8, le=256)  # samples; n by default
    max_block_size: int = Field(34, ge=2, le=60)


class LweParameters(PrimalParameters):
    q: int = Field(67, ge=16, le=2**64)
    eta: int = Field(2, ge=1, le=16)  # secret and error are centred binomial, as in Kyber


class LwrParameters(PrimalParameters):
    log_q: int = Field(7, alias="logq", le=64)
    log_b: int = Field(2, alias="logB", ge=1, le=8)  # bits of a secret coefficient, and bits that rounding drops
    secret: Literal["zero-free", "consecutive"] = "zero-free"

    @model_validator(mode="after")
    def _rules(self) -> Self:
        if self.log_q < self.log_b + 3:
            raise ValueError("rounding must keep 3 bits or more: logq must be at least logB + 3")
        return self


def _products(
    p: PrimalParameters, q: int, s: list[int], rng: Random, control: bool
) -> tuple[list[list[int]], list[int]]:
    """A, and A s or uniform values in its place."""
    matrix = [[rng.randrange(q) for _ in s] for _ in range(p.m or p.n)]
    return matrix, [rng.randrange(q) if control else sum(map(mul, row, s)) % q for row in matrix]


class LwePrimal(Attack[LweParameters]):
    parameters = LweParameters
    trial = TRIAL
    size = "n"
    control = "Uniform values in place of A s + e."
    explanation = EXPLANATION

    def mount(self, p: LweParameters, setting: Setting) -> Attempt:
        rng = Random(f"{p} {setting.seed}")

        def binomial() -> int:
            return rng.getrandbits(2 * p.eta).bit_count() - p.eta

        s, spread = [binomial() for _ in range(p.n)], Spread(0, math.sqrt(p.eta / 2))
        matrix, products = _products(p, p.q, s, rng, setting.control)
        samples = Samples(matrix, [(value + binomial()) % p.q for value in products], p.q, spread, spread)
        return mount_primal(samples, s.__eq__, p.max_block_size, setting)

    def sweep(self, effort: Effort) -> Iterable[tuple[LweParameters, int]]:
        degrees, seeds = ((30, 34, 38, 42), 3) if effort == "quick" else ((30, 34, 38, 42, 46), 16)
        return [(LweParameters(n=n, max_block_size=n - 8), seeds) for n in degrees]


class LwrPrimal(Attack[LwrParameters]):
    parameters = LwrParameters
    trial = TRIAL
    size = "n"
    control = "Uniform values in place of the rounded A s."
    explanation = EXPLANATION

    def mount(self, p: LwrParameters, setting: Setting) -> Attempt:
        rng, q, width = Random(f"{p} {setting.seed}"), 2**p.log_q, 2**p.log_b
        values = [x + (x >= 0 and p.secret == "zero-free") for x in range(-width // 2, width // 2)]
        s = rng.choices(values, k=p.n)
        matrix, products = _products(p, q, s, rng, setting.control)
        rounded = [value - value % width for value in products]
        samples = Samples(matrix, rounded, q, Spread.of(range(1 - width, 1)), Spread.of(values))
        return mount_primal(samples, s.__eq__, p.max_block_size, setting)

    def sweep(self, effort: Effort) -> Iterable[tuple[LwrParameters, int]]:
        degrees, seeds = ((30, 34, 38, 42), 3) if effort == "quick" else ((30, 34, 38, 42, 46), 16)
        return [(LwrParameters(n=n, max_block_size=n - 8), seeds) for n in degrees]
