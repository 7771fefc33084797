"""Information-set decoding: pooled Gauss by our own formula, and the rest by those of cryptographic-estimators.

That library's own search is too slow on a long code, so we search, and ask it for the cost of each point.
Its exact binomials would take nine tenths of the time, so it is given `binomial` in their place.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from importlib.metadata import version
from typing import Any

from noisebench.estimators.cost import Cost
from noisebench.estimators.logarithms import entropy, log2_choose, log2_sum

from .plans import Limits, Method, Plan, descend

# The library works with C(n, w) as an integer at every point. These are bounds on its length in bits.
QUICK_BINOMIAL = 2**15
MAX_BINOMIAL = 2**17
MAX_LENGTH = 2**40
EXACT_BELOW = 64

POOLED_GAUSS = Method(
    "pooled_gauss",
    "Esser, Kuebler and May 2017",
    "Draws k samples from a pool until none is noisy. The pool has the mean number of errors.",
)
SOURCES = {
    "prange": "Prange 1962",
    "stern": "Stern 1988",
    "bjmm": "Becker, Joux, May and Meurer 2012, in depth 2",
    "may_ozerov": "May and Ozerov 2015, in depth 2",
}


def library_methods() -> list[Method]:
    backend = f"cryptographic-estimators {version('cryptographic-estimators')}"
    assumptions = "The library charges n bit operations for each vector of a list. The search is local."
    return [Method(name, source, assumptions, backend) for name, source in SOURCES.items()]


def least_samples(k: int, tau: float) -> int:
    """By the capacity of the channel, fewer leave the secret undetermined. The series is for tau near 1/2."""
    return math.ceil(k / (1 - entropy(tau) if tau < 0.499 else (1 - 2 * tau) ** 2 / (2 * math.log(2))))


def log2_clean_draws(n: int, k: int, weight: float) -> float:
    """C(n, k)/C(n - w, k): the expected draws of k positions until none has an error."""
    return -sum(math.log1p(-weight / (n - i)) for i in range(k)) / math.log(2)


def pooled_gauss(k: int, tau: float, limits: Limits) -> Cost:
    """A pool of 2 tau k^2 is within a bit of an endless one. A draw costs a Four Russians elimination, and a test."""
    least, stored = least_samples(k, tau), limits.memory and limits.memory // (k + 1)
    pool = max(least, min(size for size in (math.ceil(2 * tau * k * k), limits.samples, stored) if size is not None))
    draws = log2_clean_draws(pool, k, tau * pool)
    draw = log2_sum(math.log2(k**3 / math.log2(2 * k)), math.log2(k * least))
    plan = Plan(draws + draw, math.log2(pool * (k + 1)), math.log2(pool), {"log2_draws": round(draws, 2)})
    return POOLED_GAUSS.cost(plan, limits)


@lru_cache(maxsize=1024)
def binomial(n: int, k: int) -> int:
    """Exact if it is small, and otherwise to ten digits or more, by Stirling's series."""
    if (k := min(k, n - k)) < EXACT_BELOW:
        return math.comb(n, k) if k >= 0 else 0
    series = sum(sign * (1 / (12 * x) - 1 / (360 * x**3)) for sign, x in ((1, n), (-1, k), (-1, n - k)))
    nats = k * math.log(n / k) - (n - k) * math.log1p(-k / n) + math.log(n / (2 * math.pi * k * (n - k))) / 2 + series
    shift = int(nats / math.log(2)) - 60
    return int(math.exp(nats - shift * math.log(2))) << shift


@contextmanager
def _quick_binomials() -> Iterator[None]:
    from cryptographic_estimators.SDEstimator import sd_helper

    sd_helper.comb = binomial
    try:
        yield
    finally:
        sd_helper.comb = math.comb


def _stern(k: int, p: int, shift: int) -> dict[str, int]:
    return {"p": p, "l": round(log2_choose(k // 2, p)) + shift}


def _bjmm(k: int, half: int, extra: int, shift: int) -> dict[str, int]:
    return {"p": 2 * half, "p1": half + extra, "l": round(2 * log2_choose(k // 2, half + extra)) + shift}


def _may_ozerov(k: int, half: int, extra: int, shift: int) -> dict[str, int]:
    representations = 2 * (log2_choose(2 * half, half) + log2_choose(k // 2, extra))
    return {"p": 2 * half, "p1": half + extra, "l": round(representations) + shift}


def _evaluate(algorithm: Any, choose: Callable[..., dict[str, int]], *point: int) -> Plan | None:
    """`choose` measures l from the value that balances the lists, so that the valleys lie along the axes."""
    n, k, w = algorithm.problem.get_parameters()
    if min(point[:-1], default=0) < 0 or sum(point[:-1]) > k // 2:
        return None
    chosen = choose(*point)
    if "l" in chosen:
        chosen["l"] = max(0, min(chosen["l"], n - k - w + 2 * chosen["p"]))
        if algorithm._are_parameters_invalid(chosen):
            return None
    time, memory = algorithm._time_and_memory_complexity(chosen)
    to_bits = algorithm.problem.to_bitcomplexity_time
    return Plan(to_bits(time), to_bits(memory), math.log2(n), {"n": n, "w": w, **chosen}) if time < math.inf else None


def _plans(n: int, k: int, w: int, limits: Limits, unique: bool) -> Iterator[Callable[[], Plan | None]]:
    """In the order of SOURCES. Every object is new and none is told of the limits, so no state is carried over."""
    from cryptographic_estimators.SDEstimator import SDAlgorithms, SDProblem

    problem = SDProblem(n, k, w, **({"nsolutions": 0} if unique else {}))
    with_table = partial(_evaluate, SDAlgorithms.Prange(problem), lambda r: {"r": r})
    with _quick_binomials():
        prange = limits.best(map(with_table, range((n - k).bit_length())))
    table = {"r": int(prange.details["r"]) if prange else 0}

    def search(kind: Any, choose: Callable[..., dict[str, int]], *starts: tuple[int, ...]) -> Plan | None:
        plan_at = partial(_evaluate, kind(problem), lambda *point: choose(k, *point) | table)
        return limits.best(descend(plan_at, start, limits) for start in starts)

    yield lambda: prange
    yield partial(search, SDAlgorithms.Stern, _stern, (0, 0), (2, 0), (6, 0))
    yield partial(search, SDAlgorithms.BJMMd2, _bjmm, (0, 0, 0), (2, 1, 0), (6, 3, 0))
    yield partial(search, SDAlgorithms.MayOzerovD2, _may_ozerov, (0, 0, 0), (2, 1, 0), (6, 3, 0))


def library_costs(n: int, k: int, w: int, limits: Limits, unique: bool) -> Iterator[Cost]:
    """With `unique`, only the planted error will do. Otherwise any word of its weight does."""
    methods = library_methods()
    if not 1 <= w <= n - k:
        yield from (one.without_figure("inapplicable", f"{w} errors are not from 1 to n - k.") for one in methods)
    elif n > MAX_LENGTH or n * entropy(w / n) > MAX_BINOMIAL:
        yield from (one.without_figure("failed", f"A code of length {n} is too long to estimate.") for one in methods)
    else:
        for method, search in zip(methods, _plans(n, k, w, limits, unique), strict=True):
            try:
                with _quick_binomials():
                    plan = search()
                yield method.cost(plan, limits)
            except (ArithmeticError, ValueError) as error:
                yield method.without_figure("failed", f"The library raised {error!r}.")


def lpn_costs(k: int, tau: float, limits: Limits) -> Iterator[Cost]:
    """Decodes k^2 tau/(2 - 2 tau) samples at most: beyond that, longer vectors cost more than the draws they save."""
    least = least_samples(k, tau)

    def usable(wanted: float) -> int:
        return max(least, int(min(max(2 * least, wanted), limits.samples or math.inf)))

    best = usable(k * k * tau / (2 - 2 * tau))
    n = usable(min(best, QUICK_BINOMIAL / entropy(tau)))
    loss = log2_clean_draws(n, k, tau * n) - log2_clean_draws(best, k, tau * best) - math.log2(best / n)
    for cost in library_costs(n, k, round(tau * n), limits, unique=True):
        if cost.status == "ok" and loss > 1:
            cost.status = "search-limit"
            cost.assumptions += f" It is too slow on {best} samples, which would save about {loss:.0f} bits."
        yield cost
