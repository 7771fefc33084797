"""LF1 on toy LPN. A sample is a 64-bit word: its k coefficients, shifted past its answer."""

import math
import time
from collections.abc import Callable, Iterable
from random import Random
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from noisebench.estimators.attack import Attack, Attempt, Setting
from noisebench.options import Effort
from noisebench.parameters import Parameters

from . import bkw

Words = NDArray[np.int64]
GROWTH = 2**0.25  # of the number of samples, from one try to the next
PATIENCE = 8  # it gives up at this many times the predicted samples
MAX_LOG2_SAMPLES = 20
CONFIRMATION = 160  # over the squared bias: fresh samples that put six deviations on each side of the threshold


class Lf1Parameters(Parameters):
    k: int = Field(36, ge=4, le=62)
    tau: float = Field(0.125, ge=0, lt=0.5)
    steps: int = Field(3, ge=0, le=8)

    @model_validator(mode="after")
    def _rules(self) -> Self:
        if self.steps >= self.k:
            raise ValueError("steps must be below k")
        if max(self.log2_samples, self.k - self.steps * self.block) > MAX_LOG2_SAMPLES:
            raise ValueError(f"it would need over 2^{MAX_LOG2_SAMPLES} samples or counters: lower k or tau")
        return self

    @property
    def block(self) -> int:
        return self.k // (self.steps + 1)

    @property
    def log2_samples(self) -> float:
        plan = bkw.lf1(self.k, self.tau, self.steps, self.block)
        return plan.samples if plan else math.inf


def walsh(values: Words) -> Words:
    for level in range(len(values).bit_length() - 1):
        pairs = values.reshape(-1, 2, 1 << level)
        values = np.stack([pairs[:, 0] + pairs[:, 1], pairs[:, 0] - pairs[:, 1]], axis=1).ravel()
    return values


def _errors(words: Words, secret: int) -> Words:
    return np.asarray(np.bitwise_count(words & (secret << 1 | 1)) & 1, np.int64)


def _clear_above(words: Words, bits: int) -> Words:
    """Adds the first sample of each bucket to the others, and drops it."""
    _, first, bucket = np.unique(words >> bits + 1, return_index=True, return_inverse=True)
    return np.delete(words ^ words[first[bucket]], first)


def best_guess(p: Lf1Parameters, words: Words) -> int:
    """The low bits come from the last list, and each block above them from the list before."""
    lists = [(p.k, words)]
    for _ in range(p.steps):
        bits = lists[-1][0] - p.block
        lists.append((bits, _clear_above(lists[-1][1], bits)))
    secret = known = 0
    for bits, reduced in reversed(lists):
        votes = np.bincount(reduced >> known + 1, 1 - 2 * _errors(reduced, secret), 1 << bits - known)
        secret, known = secret | int(walsh(votes.astype(np.int64)).argmax()) << known, bits
    return secret


def recover(p: Lf1Parameters, draw: Callable[[int], Words], most: float, deadline: float) -> tuple[int | None, int]:
    """The secret, and the samples that it took. Those that confirm a guess are not counted."""
    fresh, words = draw(math.ceil(CONFIRMATION / (1 - 2 * p.tau) ** 2)), draw(p.k)
    while len(words) < most and time.monotonic() < deadline:
        words = np.append(words, draw(math.ceil(len(words) * (GROWTH - 1))))
        if _errors(fresh, guess := best_guess(p, words)).mean() < (p.tau + 0.5) / 2:
            return guess, len(words)
    return None, len(words)


class Lf1(Attack[Lf1Parameters]):
    parameters = Lf1Parameters
    trial = "samples"
    size = "tau"
    control = "Samples whose answers are uniform."
    explanation = (
        "The samples grow by 19% at a time until LF1 gives the whole secret. The prediction is the estimator's own "
        "formula. It should be a little high: it takes the best wrong candidate at its asymptotic score, and each try "
        "is a new chance."
    )

    def mount(self, p: Lf1Parameters, setting: Setting) -> Attempt:
        start, rng = time.process_time(), np.random.default_rng(Random(f"{p} {setting.seed}").getrandbits(128))
        secret = int(rng.integers(1 << p.k))

        def draw(count: int) -> Words:
            words = rng.integers(1 << p.k, size=count) << 1
            return words | _errors(words, secret) ^ (rng.random(count) < (0.5 if setting.control else p.tau))

        deadline = time.monotonic() + setting.seconds
        found, samples = recover(p, draw, PATIENCE * 2**p.log2_samples, deadline)
        return Attempt(
            success=found is not None and (setting.control or found == secret),
            status="timeout" if found is None and time.monotonic() >= deadline else "finished",
            log2_trials=math.log2(samples),
            predicted_log2_trials=p.log2_samples,
            cpu_seconds=time.process_time() - start,
            key=None if found is None else found.to_bytes(-(-p.k // 8), "little").hex(),
        )

    def sweep(self, effort: Effort) -> Iterable[tuple[Lf1Parameters, int]]:
        k, seeds = (36, 16) if effort == "quick" else (48, 100)
        return [(Lf1Parameters(k=k, tau=tau), seeds) for tau in (0.1, 0.125, 0.15, 0.175, 0.2)]
