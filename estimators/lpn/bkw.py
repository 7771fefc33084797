"""The BKW family. Each of t steps adds samples in pairs to clear b bits, and squares the bias 1 - 2 tau.

A cost is that of the first block of the secret. The later blocks are smaller problems.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import accumulate

from noisebench.estimators.cost import Cost
from noisebench.estimators.logarithms import log2_choose, log2_sum
from noisebench.parameters import Value

from .plans import Limits, Method, Plan, descend

MAX_STEPS = 32
MAX_EXPANSION = 6  # of a covering code. At lower rates, codes that decode quickly are far from perfect.
INDEPENDENT = "Sums of samples are taken to be independent."
BKW = Method("bkw", "Blum, Kalai and Wasserman 2000", f"A majority vote on each bit. {INDEPENDENT}")
LF1 = Method("lf1", "Levieil and Fouque 2006", f"A Walsh transform on the last block. {INDEPENDENT}")
LF2 = Method("lf2", "Levieil and Fouque 2006", f"As LF1, with all the pairs of a bucket. {INDEPENDENT}")
COVERING = Method(
    "covering_codes",
    "Guo, Johansson and Londahl 2014",
    f"LF2 steps, and then a perfect code with free decoding, which favours the attacker. {INDEPENDENT}",
)


def log2_bias(tau: float, steps: int) -> float:
    return math.log1p(-2 * tau) / math.log(2) * 2.0**steps


def log2_walsh_samples(bits: int, bias: float) -> float:
    """The right one of 2^bits candidates scores n 2^bias, and the best of the others about sqrt(2 n ln 2^bits)."""
    return math.log2(2 * math.log(2) * bits) - 2 * bias


def _walsh(bits: int, samples: float) -> tuple[float, float]:
    """Time and memory, with counters as wide as the number of samples."""
    counters = bits + math.log2(samples + 1)
    return counters + math.log2(bits), counters


def _with_representatives(needed: float, t: int, b: int) -> float:
    """Each step gives up one sample in each of its 2^b buckets."""
    return log2_sum(needed, math.log2(t) + b) if t else needed


def _pair_lists(needed: float, t: int, b: int) -> list[float]:
    """The sizes of LF2's lists, first to last. A list of n has n^2/2^(b+1) pairs that agree on b bits."""
    return [b + 1 + (needed - b - 1) / 2 ** (t - step) for step in range(t + 1)]


def bkw(k: int, tau: float, t: int, b: int) -> Plan | None:
    if b < 1 or (left := k - t * b) < 1:
        return None
    # One sum in 2^left is a given unit vector, and Hoeffding's bound gives each bit a chance of 1/(2 left) to fail.
    votes = math.log2(2 * math.log(2 * left)) - 2 * log2_bias(tau, t)
    samples = _with_representatives(left + votes, t, b)
    return Plan(samples + math.log2(k * (t + 1)), samples + math.log2(k), samples, {"steps": t, "block": b})


def lf1(k: int, tau: float, t: int, b: int) -> Plan | None:
    if b < 1 or (left := k - t * b) < 1:
        return None
    needed = log2_walsh_samples(left, log2_bias(tau, t))
    samples, (time, memory) = _with_representatives(needed, t, b), _walsh(left, needed)
    stored = samples + math.log2(k)
    return Plan(log2_sum(stored + math.log2(t + 1), time), log2_sum(stored, memory), samples, {"steps": t, "block": b})


def _pairs_then_walsh(k: int, tau: float, t: int, b: int, bits: int, code: float = 0) -> Plan:
    """`code` is the log2 of a further bias."""
    needed = log2_walsh_samples(bits, log2_bias(tau, t) + code)
    width = math.log2(k)
    lists, (time, memory) = [size + width for size in _pair_lists(needed, t, b)], _walsh(bits, needed)
    # Lists that grow from too few samples would promise more than those samples can tell.
    samples = max(lists[0] - width, log2_walsh_samples(k, log2_bias(tau, 0)))
    stored = max(*lists, samples + width)
    return Plan(
        log2_sum(samples + width, *lists[1:], time), log2_sum(stored, memory), samples, {"steps": t, "block": b}
    )


def lf2(k: int, tau: float, t: int, b: int) -> Plan | None:
    if b < 1 or (left := k - t * b) < 1:
        return None
    return _pairs_then_walsh(k, tau, t, b, left)


@lru_cache(maxsize=2**16)
def covering_radius(length: int, rank: int) -> int:
    """By the sphere-covering bound. A geometric series stands for the inner shells of the ball."""

    def log2_ball(radius: int) -> float:
        return log2_choose(length, radius) + math.log2((length - radius + 1) / (length - 2 * radius + 1))

    return bisect_left(range(length // 2), float(length - rank), key=log2_ball)


@lru_cache(maxsize=4096)
def code_bias(length: int, radius: int, weight: int) -> float | None:
    """log2 of the bias of <s, e> for s of this weight and e of weight `radius`: a normalised Krawtchouk polynomial.

    None from its first zero on. The usual (1 - 2 radius/length)^weight overrates it.
    """
    total, ratio = 0.0, 1.0
    for w in range(weight):
        ratio = (length - 2 * radius - w / ratio) / (length - w)
        if ratio <= 0:
            return None
        total += math.log2(ratio)
    return total


@lru_cache(maxsize=4096)
def _log2_at_most(length: int, tau: float, weight: int) -> float:
    """The chance that this many Bernoulli bits have at most this weight."""
    odds = tau / (1 - tau)
    steps = (math.log2(odds * (length - w) / (w + 1)) for w in range(weight))
    return log2_sum(*accumulate(steps, initial=length * math.log2(1 - tau)))


def covering(k: int, tau: float, t: int, b: int, wider: int, zeros: int, weight: int) -> Plan | None:
    """The secret is first traded for noise bits. A try succeeds if `zeros` of them are zero and the covered ones have
    at most `weight` ones, and each try starts from another information set. The code's rank is b + `wider`.
    """
    rank = b + wider
    length = min(k - t * b - zeros, MAX_EXPANSION * rank)
    if min(b, rank) < 1 or zeros < 0 or length < rank or not 0 <= weight <= length:
        return None
    if (bias := code_bias(length, covering_radius(length, rank), weight)) is None:
        return None
    zeros = k - t * b - length
    once = _pairs_then_walsh(k, tau, t, b, rank, bias)
    tries = -zeros * math.log2(1 - tau) - _log2_at_most(length, tau, weight)
    # Tries reuse the samples, so there must be enough that their information sets hardly overlap.
    samples = log2_sum(once.samples, 2 * math.log2(k))
    trade = samples + math.log2(k * k / max(samples - math.log2(k), 1))  # by tables, as in the Four Russians' method
    details: dict[str, Value] = {**once.details, "code": f"[{length},{rank}]", "zeros": zeros, "weight": weight}
    return Plan(log2_sum(once.time, trade) + tries, log2_sum(once.memory, samples + math.log2(k)), samples, details)


def _steps(k: int, tau: float) -> list[int]:
    """Any more would need over 2^k samples."""
    return [t for t in range(min(k, MAX_STEPS)) if t == 0 or -2 * log2_bias(tau, t) < k]


def _best_blocks(
    attack: Callable[[int, float, int, int], Plan | None], k: int, tau: float, limits: Limits
) -> Plan | None:
    return limits.best(descend(partial(attack, k, tau, t), (k // (t + 1),), limits) for t in _steps(k, tau))


def _starts(k: int, t: int) -> list[tuple[int, ...]]:
    """With next to no code, and with one that takes the place of two steps."""
    return [(k // (t + 1), 0, 0, 0), (max(k // (t + 3), 1), 0, 0, 0)]


def _best_covering(k: int, tau: float, limits: Limits) -> Plan | None:
    if limits.samples and limits.samples < k * k:  # the least that `covering` takes
        return None
    best = None
    for t in _steps(k, tau):
        if limits.rank(best) < (0, -2 * log2_bias(tau, t)):  # the last list alone is longer than that
            break
        best = limits.best([best, *(descend(partial(covering, k, tau, t), start, limits) for start in _starts(k, t))])
    return best


SEARCHES: dict[Method, Callable[[int, float, Limits], Plan | None]] = {
    BKW: partial(_best_blocks, bkw),
    LF1: partial(_best_blocks, lf1),
    LF2: partial(_best_blocks, lf2),
    COVERING: _best_covering,
}


def costs(k: int, tau: float, limits: Limits) -> Iterator[Cost]:
    """Each attack at its best. If that is outside the limits, then also its best within them, if it has one."""
    for method, search in SEARCHES.items():
        unlimited = method.cost(search(k, tau, Limits(access=limits.access)), limits)
        yield unlimited
        if unlimited.conditional and (plan := search(k, tau, limits)):
            limited = method.cost(plan, limits, "_limited")
            if not limited.conditional:
                yield limited
