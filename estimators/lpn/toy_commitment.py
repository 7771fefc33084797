"""Attacks on toy Ring-LPN commitments, made and verified by the scheme's own model.

A word of the code is an integer: the beta elements of M m + R r, each in n bits.
"""

import math
import time
from collections.abc import Iterable, Iterator
from random import Random
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from noisebench.estimators.attack import Attack, Attempt, Setting
from noisebench.impls.ringlpn_commit import bounds, field
from noisebench.impls.ringlpn_commit.model import SEED_BYTES, CommitmentModel, clear_padding, pack, unpack, weight
from noisebench.impls.ringlpn_commit.parameters import CommitmentParameters
from noisebench.options import Effort
from noisebench.parameters import Parameters
from noisebench.scheme import Rejected

from . import linear
from .decoding import log2_clean_draws

PATIENCE = 20  # an attack gives up at this many times its predicted work
CONTROL_SECURITY = 24
CONTROL_KEYS = 500


def _word(p: CommitmentParameters, elements: Iterable[int]) -> int:
    return sum(element << p.n * i for i, element in enumerate(elements))


def _bytes(p: CommitmentParameters, word: int) -> bytes:
    return pack(p, (word >> p.n * i & (1 << p.n) - 1 for i in range(p.beta)))


def _generators(p: CommitmentParameters, column: list[int]) -> Iterator[int]:
    """The words of 1, X, X^2 and so on, for one column of the key."""
    for _ in range(p.n):
        yield _word(p, column)
        column = [field.reduce(element << 1, p.n, p.taps) for element in column]


def _combine(generators: list[int], bits: int) -> int:
    word = 0
    for i, generator in enumerate(generators):
        if bits >> i & 1:
            word ^= generator
    return word


def prange(generators: list[int], received: int, length: int, radius: int, rng: Random) -> Iterator[int | None]:
    """One answer for each elimination: the generators whose sum is within the radius of `received`, or None."""
    equations = [sum((word >> j & 1) << i for i, word in enumerate([received, *generators])) for j in range(length)]

    def shuffled() -> Iterator[int]:
        for i in range(length):
            j = rng.randrange(i, length)
            equations[i], equations[j] = equations[j], equations[i]
            yield equations[i]

    while True:
        bits = linear.substitute(linear.echelon(shuffled(), len(generators)))
        yield bits if (_combine(generators, bits) ^ received).bit_count() <= radius else None


class PrangeParameters(CommitmentParameters):
    n: int = Field(40, le=256)
    beta: int = Field(19, le=64)
    security: int = Field(2, alias="lambda")  # at the paper's 40, a toy would have no room for noise


class Prange(Attack[PrangeParameters]):
    parameters = PrangeParameters
    trial = "eliminations"
    size = "n"
    control = "A uniform string in place of the commitment."
    explanation = (
        "It wins the hiding game: the unknowns are r, and which of two messages was committed. The prediction is the "
        "estimator's C(N, k)/C(N - w, k), with k = n + 1, at the weight w of the noise that was drawn."
    )

    def mount(self, p: PrangeParameters, setting: Setting) -> Attempt:
        start, rng, model = time.process_time(), Random(f"{p} {setting.seed}"), CommitmentModel(p)
        model.setup(rng.randbytes(SEED_BYTES))
        message, seed = rng.getrandbits(1), rng.randbytes(SEED_BYTES)
        committed, noise_weight = model.commit(pack(p, [message]), seed), weight(model.sample(seed)[p.element_bytes :])
        y, r = committed[: p.commitment_bytes], committed[p.commitment_bytes :]
        if setting.control:
            y = clear_padding(p, rng.randbytes(len(y)))
        predicted = log2_clean_draws(p.length, p.n + 1, noise_weight)

        deadline, draws, found = time.monotonic() + setting.seconds, 0, None
        generators = [_word(p, model.M), *_generators(p, model.R)]
        answers = prange(generators, _word(p, unpack(p, y, p.beta)), p.length, p.max_weight, Random(setting.seed))
        while found is None and draws < PATIENCE * 2**predicted and time.monotonic() < deadline:
            draws, found = draws + 1, next(answers)
            if draws % 1024 == 0:
                setting.progress(draws / 2**predicted)
        return Attempt(
            success=found is not None and (setting.control or (found & 1, pack(p, [found >> 1])) == (message, r)),
            status="timeout" if found is None and time.monotonic() >= deadline else "finished",
            log2_trials=math.log2(draws) if draws else None,
            predicted_log2_trials=predicted,
            cpu_seconds=time.process_time() - start,
            key=None if found is None else pack(p, [found >> 1]).hex(),
            details={"tau": float(p.tau), "noise_weight": noise_weight},
        )

    def sweep(self, effort: Effort) -> Iterable[tuple[PrangeParameters, int]]:
        degrees, seeds = (range(20, 45, 8), 32) if effort == "quick" else (range(20, 61, 8), 100)
        return [(PrangeParameters(n=n), seeds) for n in degrees]


class OpeningParameters(Parameters):
    n: int = Field(8, ge=4, le=10)
    beta: int = Field(7, ge=3)
    cap: int = Field(5, ge=1)  # D', the weight that verification allows

    @model_validator(mode="after")
    def _rules(self) -> Self:
        if not 2 * self.n + CONTROL_SECURITY <= self.beta * self.n <= 64:
            raise ValueError(f"beta n must be from 2n + {CONTROL_SECURITY} to 64")
        if 4 * self.cap > self.beta * self.n:
            raise ValueError("cap must be at most beta n/4")
        return self

    def log2_weak_keys(self, cap: int) -> float:
        return bounds.union_bound_log2(self.n, self.beta * self.n, 2 * cap + 1)


class _ChosenCap(CommitmentParameters):
    """The scheme with D' given, and not derived from the binding bound."""

    cap: int

    @property
    def max_weight(self) -> int:
        return self.cap


def double_opening(p: CommitmentParameters, column_m: list[int], column_r: list[int]) -> tuple[bytes, ...] | None:
    """y, m and r, where y is half of a light word M m + R r with m != 0. So y opens to both (m, r) and (0, 0)."""
    words = np.zeros(1, np.uint64)
    for generator in (*_generators(p, column_r), *_generators(p, column_m)):
        words = np.concatenate([words, words ^ np.uint64(generator)])
    lightest = 2**p.n + int(np.bitwise_count(words[2**p.n :]).argmin())
    if (half := int(words[lightest])).bit_count() > 2 * p.max_weight:
        return None
    while half.bit_count() > p.max_weight:
        half &= half - 1
    return _bytes(p, half), *(pack(p, [element]) for element in divmod(lightest, 2**p.n))


def _opens_twice(model: CommitmentModel, y: bytes, m: bytes, r: bytes) -> bool:
    try:
        model.verify(m, r, y)
        model.verify(bytes(len(m)), bytes(len(r)), y)
    except Rejected:
        return False
    return any(m)


class DoubleOpening(Attack[OpeningParameters]):
    parameters = OpeningParameters
    trial = "keys searched"
    size = "cap"
    control = f"The cap D' is lowered until the union bound gives 2^-{CONTROL_SECURITY}."
    explanation = (
        "The cap D' is set too high on purpose, and every (m, r) of each random key is listed. The prediction is "
        "1/(1 - exp(-u)) keys, where u is the union bound. It should take more, since light words come in "
        "clusters: X times a light word is often light too."
    )

    def mount(self, p: OpeningParameters, setting: Setting) -> Attempt:
        start, rng, deadline = time.process_time(), Random(f"{p} {setting.seed}"), time.monotonic() + setting.seconds
        safe = max(cap for cap in range(p.cap + 1) if cap == 0 or p.log2_weak_keys(cap) <= -CONTROL_SECURITY)
        cap = safe if setting.control else p.cap
        predicted = -1 / math.expm1(-(2 ** p.log2_weak_keys(cap)))
        model = CommitmentModel(_ChosenCap.model_construct(n=p.n, beta=p.beta, security=0, cap=cap))

        keys, most, found = 0, CONTROL_KEYS if setting.control else PATIENCE * predicted, None
        while found is None and keys < most and time.monotonic() < deadline:
            model.setup(rng.randbytes(SEED_BYTES))
            keys, found = keys + 1, double_opening(model.p, model.M, model.R)
        return Attempt(
            success=found is not None and _opens_twice(model, *found),
            status="timeout" if found is None and time.monotonic() >= deadline else "finished",
            log2_trials=math.log2(keys) if keys else None,
            predicted_log2_trials=math.log2(predicted),
            cpu_seconds=time.process_time() - start,
            details={name: value.hex() for name, value in zip("ymr", found or (), strict=False)},
        )

    def sweep(self, effort: Effort) -> Iterable[tuple[OpeningParameters, int]]:
        seeds = {7: 32, 6: 32, 5: 32, 4: 6} if effort == "quick" else dict.fromkeys((7, 6, 5, 4), 100)
        return [(OpeningParameters(cap=cap), count) for cap, count in seeds.items()]
