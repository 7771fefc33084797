"""From log ratios to an interval, and from an interval to a verdict."""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import stdtrit

from noisebench.gate.rows import Change, Verdict

FAMILY_RISK = 0.01  # that any interval of a whole comparison misses its true value
TRIMMED = 0.2  # of the values at each end
FEWEST_VALUES = 5


def trimmed_mean(values: Sequence[float]) -> float:
    cut = int(TRIMMED * len(values))
    return statistics.fmean(sorted(values)[cut : len(values) - cut])


@dataclass(frozen=True)
class Estimate:
    """Of a logarithm."""

    centre: float
    margin: float

    @classmethod
    def of(cls, values: Sequence[float], risk: float) -> "Estimate":
        """The trimmed mean, with Tukey and McLaughlin's interval: Student's t on the winsorised variance."""
        ordered, count = sorted(values), len(values)
        cut = int(TRIMMED * count)
        winsorised = [min(max(value, ordered[cut]), ordered[-1 - cut]) for value in ordered]
        kept = count - 2 * cut
        error = statistics.stdev(winsorised) * math.sqrt((count - 1) / (kept * (kept - 1)))
        return cls(trimmed_mean(values), float(stdtrit(kept - 1, 1 - risk / 2)) * error)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """For independent estimates."""
        return Estimate(self.centre - other.centre, math.hypot(self.margin, other.margin))

    @property
    def change(self) -> Change:
        low, high = self.centre - self.margin, self.centre + self.margin
        return Change(estimate=math.expm1(self.centre), low=math.expm1(low), high=math.expm1(high))

    def verdict(self, tolerance: float) -> Verdict:
        """Between the tolerance and twice that, either answer will do: so enough processes settle any true change."""
        low, high = self.centre - self.margin, self.centre + self.margin
        if low > math.log1p(tolerance):
            return Verdict.REGRESSED
        if high < -math.log1p(tolerance):
            return Verdict.IMPROVED
        return Verdict.OK if high < math.log1p(2 * tolerance) else Verdict.INCONCLUSIVE


def judged(estimate: Estimate, tolerance: float, same_binary: bool) -> tuple[Verdict, str]:
    verdict = estimate.verdict(tolerance)
    if not same_binary:
        return verdict, f"too noisy to rule out {2 * tolerance:+.1%}" if verdict == Verdict.INCONCLUSIVE else ""
    if verdict == Verdict.REGRESSED:
        return Verdict.INCONCLUSIVE, "the same binary came out slower, so the machine differed"
    return Verdict.OK, "same binary"
