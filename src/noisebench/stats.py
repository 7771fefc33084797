"""Medians with intervals that assume no distribution."""

import math
import statistics
from collections.abc import Iterable, Sequence

from noisebench.errors import Failure
from noisebench.records import Interval, Measurement


def elapsed(start: int, end: int) -> int | None:
    """None if the clock stood still or ran backwards: such a sample is kept in the count and left out of the median."""
    return end - start if end > start else None


def median_interval(samples: Iterable[float | None]) -> Interval:
    """The median, between the order statistics that hold it with probability 95% or more (all of them, below 6)."""
    ordered = sorted(sample for sample in samples if sample is not None)
    if not ordered:
        raise Failure("the clock gave no usable sample")
    count = len(ordered)
    dropped, ways_below = 0, 1
    while 40 * (ways_below := ways_below + math.comb(count, dropped + 1)) <= 2**count:
        dropped += 1
    return Interval(median=statistics.median(ordered), low=ordered[dropped], high=ordered[-1 - dropped])


def paired_ratio(above: Sequence[float | None], below: Sequence[float | None]) -> Interval:
    """Round by round, so that a drift in the machine's speed cancels."""
    return median_interval(a / b for a, b in zip(above, below, strict=True) if a and b)


def time_ratio(above: Measurement, below: Measurement) -> Interval:
    """Of two cases of one experiment, each for one byte or operation."""
    return paired_ratio(above.samples, below.samples) * (below.work / above.work)
