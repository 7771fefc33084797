"""The timing test: a fixed secret against others, after dudect (Reparaz, Balasch and Verbauwhede, 2017).

The samples come in pairs, and a coin orders each pair. If the time does not depend on the secret, the sign of a pair's
difference d is that coin, whatever the machine's noise. So by Hoeffding's inequality sum(d) / sqrt(sum(d^2)) is above
t with a chance of at most exp(-t^2 / 2), and that still holds after d is clipped to a quantile of |d|.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from noisebench.leaks.probe import Probe, sections
from noisebench.leaks.records import TimingTest
from noisebench.leaks.secrets import Exercise

THRESHOLD = 4.5
CLIPS = (0.1, 0.5, 0.9)  # the first is nearly a sign test; the last sees a leak that is large and rare
FIXED_SECRETS = 3  # since one may happen to take the average time


def statistic(differences: NDArray[np.float64], clip: float) -> float:
    sizes = np.abs(differences[differences != 0])
    if not sizes.size:
        return 0.0
    bound = np.quantile(sizes, clip)
    clipped = np.clip(differences, -bound, bound)
    return float(clipped.sum() / np.sqrt(np.square(clipped).sum()))


@dataclass(frozen=True)
class Pairs:
    unit: str
    base: int
    call: int
    times: NDArray[np.float64]  # a row for each pair: the fixed secret, and the other

    @property
    def differences(self) -> NDArray[np.float64]:
        return self.times[:, 0] - self.times[:, 1]


def _sample(probe: Probe, exercise: Exercise, bases: Sequence[int], seconds: float) -> list[Pairs]:
    first = exercise.calls_with_secrets(only_varied=True)[0]
    command = f"time {first} {len(bases)} {seconds / len(bases)} {' '.join(map(str, bases))}"
    (lines,) = sections(probe.run([exercise.command(only_varied=True), command]), "time")
    return [
        Pairs(words[1], int(words[2]), int(words[3]), np.array(words[4:], dtype=np.float64).reshape(-1, 2))
        for words in lines
        if words[:1] == ["pairs"]
    ]


def _strongest(samples: Iterable[Pairs]) -> tuple[float, Pairs, float]:
    tried = [(statistic(pairs.differences, clip), pairs, clip) for pairs in samples for clip in CLIPS]
    return max(tried, key=lambda one: abs(one[0]))


def time_calls(probe: Probe, exercise: Exercise, seconds: float) -> dict[int, TimingTest]:
    """A test for each call from the first secret on. An alarm counts only if a fresh process raises the same one."""
    if len(exercise.variants) < 2:
        return {}
    samples = _sample(probe, exercise, range(min(FIXED_SECRETS, len(exercise.variants))), seconds)
    repeats: dict[int, list[Pairs]] = {}
    tests = {}
    for call in sorted({pairs.call for pairs in samples}):
        own = [pairs for pairs in samples if pairs.call == call]
        value, pairs, clip = _strongest(own)
        tests[call] = test = TimingTest(
            workload=exercise.operation,
            operation=exercise.script[call].operation,
            pairs=sum(len(one.times) for one in own),
            statistic=value,
            median=float(np.median(pairs.times)),
            difference=float(np.median(pairs.differences)),
            unit=pairs.unit,
        )
        if abs(value) > THRESHOLD:
            if pairs.base not in repeats:
                repeats[pairs.base] = _sample(probe, exercise, [pairs.base], seconds)
            (again,) = (one for one in repeats[pairs.base] if one.call == call)
            test.repeated = statistic(again.differences, clip)
            test.leaks = abs(test.repeated) > THRESHOLD and test.repeated * value > 0
    return tests
