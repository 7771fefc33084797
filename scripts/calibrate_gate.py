"""Measures how often `compare` is wrong: `./noisebench --dev python scripts/calibrate_gate.py`. See docs/gate.md.

It uses the gate's own sampling and verdicts, on times alone, and without the rule that passes an identical binary.
"""

import math
import statistics
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import Annotated

import typer

from noisebench import catalog, machine
from noisebench.build import BINARY
from noisebench.cases import case, choose
from noisebench.driver import Driver
from noisebench.fingerprint import c_digest
from noisebench.gate import probe
from noisebench.gate.baseline import IMPLS
from noisebench.gate.defaults import SECONDS, TOLERANCE
from noisebench.gate.duel import Arena, Duel, settle
from noisebench.gate.figures import Benchmark
from noisebench.gate.inference import trimmed_mean
from noisebench.gate.rows import Row, Verdict
from noisebench.sandbox import Sandbox

PLANTED = Path(__file__).resolve().with_name("planted.c")
SLOWDOWN, LARGEST_PLANT = 0.05, 0.055
SUBJECTS = ["firekite fast stream", "ml-kem fast encaps", "spring-rs fast stream", "ringlpn-commit fast commit"]
FEW_LINES, MANY_LINES = 16, 4096  # 1 KiB stays in the first-level cache, and 256 KiB does not
# From an amount of work to the wrapper's parameters in BASE and in HEAD.
Plant = Callable[[int], tuple[str, str]]
PLANTS: dict[str, Plant] = {
    "extra instructions": lambda n: (f"spins=0 hops=0 lines={FEW_LINES}", f"spins={n} hops=0 lines={FEW_LINES}"),
    "worse memory access": lambda n: (f"spins=0 hops={n} lines={FEW_LINES}", f"spins=0 hops={n} lines={MANY_LINES}"),
}
PILOT_PROCESSES = (6, 8, 12, 32)
LOAD = "a = bytearray(16 << 20)\nwhile True: a = a[::-1]; sum(range(200_000))"


@contextmanager
def other_cores_loaded() -> Iterator[None]:
    """By turns with copies that sweep the shared cache, and with arithmetic. The gate runs on the last core."""
    with ExitStack() as stack:
        for cpu in machine.usable_cpus()[:-1]:
            process = subprocess.Popen([sys.executable, "-c", f"import os\nos.sched_setaffinity(0, [{cpu}])\n{LOAD}"])
            stack.callback(process.wait)
            stack.callback(process.kill)
        yield


def wrapped(driver: Driver, name: str, benchmark: Benchmark) -> Benchmark:
    scheme, impl, operation = name.split()
    recipe = choose(case(scheme, impl, operation)).recipe
    assert recipe
    sources = [*recipe.sources, PLANTED]
    changes = {"sources": sources, "source_digest": c_digest(sources), "impl": f"{impl}-planted"}
    library = driver.locate(recipe.model_copy(update=changes | {"flags": [*recipe.flags, "-Dnb_entry=nb_wrapped"]}))
    parameters = f"{benchmark.parameters} slowed={operation}"
    return benchmark.model_copy(update={"library": library / BINARY, "parameters": parameters})


def planted(benchmark: Benchmark, plant: Plant, amount: int) -> Duel:
    base, head = (benchmark.model_copy(update={"parameters": f"{benchmark.parameters} {it}"}) for it in plant(amount))
    return Duel("planted", base, head, same_binary=False)


def retuned(amount: float, logs: list[float], weight: float = 1) -> float:
    """Moves an amount of work toward the one that costs 5%."""
    return float(amount * (SLOWDOWN / max(math.expm1(trimmed_mean(logs)), SLOWDOWN / 4)) ** weight)


def slowed_comparisons(arena: Arena, benchmark: Benchmark, plant: Plant, family: int) -> Iterator[list[Row]]:
    """A pilot sets the amount. Its cost drifts with the machine's load, so each comparison adjusts it for the next."""
    amount = 2000.0
    for processes in PILOT_PROCESSES:
        duel = planted(benchmark, plant, round(amount))
        amount = retuned(amount, [found.log_ratio for number in range(processes) if (found := arena(duel, number))])
    while True:
        (row,) = settle([planted(benchmark, plant, round(amount))], arena, TOLERANCE, SECONDS, family)
        yield [row]
        amount = retuned(amount, list(map(math.log, row.ratios)), weight=0.5)


def mean_change(comparisons: list[list[Row]]) -> float:
    return math.expm1(
        statistics.fmean(math.log1p(row.change.estimate) for rows in comparisons for row in rows if row.change)
    )


def describe(what: str, comparisons: list[list[Row]], started: float) -> Counter[Verdict]:
    worst = Counter(min((row.verdict for row in rows), key=list(Verdict).index) for rows in comparisons)
    processes = statistics.fmean(len(row.ratios) for rows in comparisons for row in rows)
    print(
        f"{what}: {', '.join(f'{count} {verdict}' for verdict, count in worst.items())} of {len(comparisons)}; "
        f"mean change {mean_change(comparisons):+.2%}; {processes:.0f} processes a benchmark; "
        f"{time.monotonic() - started:.0f} s",
        flush=True,
    )
    return worst


def main(
    slowed: Annotated[int, typer.Option(min=1, help="Comparisons for each kind of planted slowdown.")] = 20,
    identical: Annotated[int, typer.Option(min=1, help="Comparisons of identical code.")] = 100,
    together: Annotated[int, typer.Option(min=1, help="Benchmarks in each of those.")] = 3,
    load: Annotated[bool, typer.Option(help="Keep the other cores busy.")] = True,
) -> None:
    """Exits with 1 if under 19 in 20 slowdowns are caught, or if over 1 in 100 comparisons raises a false alarm."""
    driver, manifests = Driver.cached(Sandbox.prepare()), [one for one in catalog.schemes().values() if one.paper]
    family = sum(len(one.implementations) * len(one.operations) for one in manifests)
    found = probe.benchmarks(manifests, IMPLS, [], {"time": ""})["time"]
    pool = {name: Benchmark(**fields) for name, fields in found.items() if "library" in fields}
    subjects = [wrapped(driver, name, pool[name]) for name in SUBJECTS[:slowed]]
    arena, met = Arena(driver), True
    print(f"{machine.cpu_model()}; the other cores {'loaded' if load else 'left alone'}", flush=True)
    with other_cores_loaded() if load else ExitStack():
        for what, plant in PLANTS.items():
            started = time.monotonic()
            series = [slowed_comparisons(arena, one, plant, family) for one in subjects]
            outcomes = [next(one) for one in islice(cycle(series), slowed)]
            if mean_change(outcomes) > LARGEST_PLANT:
                print(f"The next line proves nothing: more than {LARGEST_PLANT:.1%} was planted. Run it again.")
                met = False
            worst = describe(f"{SLOWDOWN:.0%} by {what}, corrected for {family} benchmarks", outcomes, started)
            met &= 20 * worst[Verdict.REGRESSED] >= 19 * slowed
        started, names, outcomes = time.monotonic(), cycle(Random(0).sample(list(pool), len(pool))), []
        for _ in range(identical):
            duels = [Duel(name, pool[name], pool[name], same_binary=False) for name in islice(names, together)]
            outcomes.append(settle(duels, arena, TOLERANCE, SECONDS))
        worst = describe(f"identical code, {together} of {len(pool)} benchmarks at a time", outcomes, started)
        met &= 100 * (worst[Verdict.REGRESSED] + worst[Verdict.FAILED]) <= identical
    raise typer.Exit(0 if met else 1)


if __name__ == "__main__":
    typer.run(main)
