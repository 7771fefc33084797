"""Times two builds against each other. A process gives one ratio, and more run only where the answer is open.

Samples of one process share its addresses, its physical pages and its load order, so they share its bias too, and
however many there are, they count once.
"""

import math
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import NamedTuple

from noisebench.driver import Driver, checked, pin_command
from noisebench.errors import Failure
from noisebench.files import cache_folder, timing_alone
from noisebench.gate.figures import Benchmark
from noisebench.gate.inference import FAMILY_RISK, FEWEST_VALUES, Estimate, judged, trimmed_mean
from noisebench.gate.rows import Row, Verdict
from noisebench.stats import elapsed

LOOKS = (12, 24, 48, 96, 192)  # the numbers of processes after which a benchmark is judged
TURN_NS = 40_000
PROCESS_NS = 12_000_000
LARGEST_PAD = 32 << 10  # spans the sets of a first-level cache, and stays on the heap


@dataclass(frozen=True)
class Reading:
    """What one process found."""

    log_ratio: float
    base_time: float  # for a byte or an operation
    unit: str


@dataclass
class Duel:
    name: str
    base: Benchmark
    head: Benchmark
    same_binary: bool
    readings: list[Reading] = field(default_factory=list)
    failure: str = ""

    def row(self, risk: float, tolerance: float) -> Row:
        row = Row(kind="time", name=self.name, verdict=Verdict.FAILED, reason=self.failure)
        if self.failure:
            return row
        if len(self.readings) < FEWEST_VALUES:
            row.verdict, row.reason = Verdict.INCONCLUSIVE, "the clock gave too few usable samples"
            return row
        logs = [one.log_ratio for one in self.readings]
        estimate = Estimate.of(logs, risk)
        row.verdict, row.reason = judged(estimate, tolerance, self.same_binary)
        row.base = statistics.median(one.base_time for one in self.readings)
        row.head, row.change = row.base * math.exp(estimate.centre), estimate.change
        row.unit, row.ratios = self.readings[0].unit, [math.exp(log) for log in logs]
        return row


class _Turn(NamedTuple):
    time: float
    preempted: bool


def reading(lines: Sequence[str], base_index: int, benchmark: Benchmark) -> Reading | None:
    """From the driver's output. None if the clock ran backwards in every pair."""
    words = [line.split() for line in lines]
    (unit,) = (line[2] for line in words if line[0] == "clock")
    (passes,) = (float(line[1]) for line in words if line[0] == "passes")
    turns: tuple[list[_Turn], list[_Turn]] = ([], [])
    for _, index, start, end, share in (line for line in words if line[0] == "turn"):
        # A counter of cycles already stops while another process has the core.
        spent = (elapsed(int(start), int(end)) or 0) * (1 if unit == "cycles" else float(share))
        turns[int(index)].append(_Turn(spent, preempted=float(share) < 1))
    pairs = [(a, b) for a, b in zip(turns[base_index], turns[1 - base_index], strict=True) if a.time and b.time]
    if not (pairs := [(a, b) for a, b in pairs if not (a.preempted or b.preempted)] or pairs):
        return None
    base_time = statistics.median(a.time for a, _ in pairs) / (passes * benchmark.work)
    # This drops interrupts, and with them any work that only one call in many does. The instruction counts see that.
    log_ratio = trimmed_mean([math.log(b.time / a.time) for a, b in pairs])
    return Reading(log_ratio, base_time, f"{unit}/{benchmark.per}")


class Arena:
    """Runs the processes. Each gets new copies of the libraries, so new pages, and its data at new offsets."""

    def __init__(self, driver: Driver) -> None:
        self.sandbox, self.program, self.rng = driver.sandbox, driver.invocation([])[0], Random()

    def __call__(self, duel: Duel, number: int) -> Reading | None:
        base_index = number % 2
        commands, libraries = [pin_command()], []
        with tempfile.TemporaryDirectory(dir=cache_folder(), prefix="duel-") as scratch:
            for index, side in enumerate([duel.head, duel.base] if base_index else [duel.base, duel.head]):
                libraries.append(shutil.copyfile(side.library, Path(scratch, f"{index}.so")))
                commands += [self._pad(), f"open {index} 1 {side.parameters}", self._pad(), *side.commands]
            commands.append(f"duel {TURN_NS} {PROCESS_NS}")
            lines = checked(self.sandbox.run([*self.program, *libraries], "\n".join(commands)))
        return reading(lines, base_index, duel.base)

    def _pad(self) -> str:
        return f"pad {self.rng.randrange(LARGEST_PAD)}"


def settle(
    duels: Sequence[Duel],
    run: Callable[[Duel, int], Reading | None],
    tolerance: float,
    seconds: float,
    family: int | None = None,
    progress: Callable[[str], None] = lambda text: None,
) -> list[Row]:
    """The risk is shared out over the `family` of benchmarks and over the looks, so stopping early costs no confidence.

    Benchmarks take turns, which spreads each one's processes over the sitting. The first look is always completed.
    """
    risk = FAMILY_RISK / (len(LOOKS) * max(family or len(duels), 1))
    undecided = list(duels)
    with timing_alone():
        deadline = time.monotonic() + seconds
        for number in range(LOOKS[-1]):
            if number in LOOKS:
                undecided = [one for one in undecided if one.row(risk, tolerance).verdict == Verdict.INCONCLUSIVE]
            if not undecided or (number >= LOOKS[0] and number % 2 == 0 and time.monotonic() > deadline):
                break
            progress(f"Timing: process {number + 1} of each of {len(undecided)} benchmarks")
            for duel in (one for one in undecided if not one.failure):
                try:
                    duel.readings += filter(None, [run(duel, number)])
                except Failure as error:
                    duel.failure = str(error)
    return [duel.row(risk, tolerance) for duel in duels]
