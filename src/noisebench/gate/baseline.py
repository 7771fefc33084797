"""A committed file of the figures that do not vary from run to run: instructions, outputs and FPGA cycles."""

import json
import re
from collections.abc import Callable
from pathlib import Path

from pydantic import Field

from noisebench.driver import Driver
from noisebench.errors import Failure, Unavailable
from noisebench.files import write_atomically
from noisebench.gate import judge
from noisebench.gate.counts import count_instructions, counted_isa, counting_driver
from noisebench.gate.figures import Benchmark, Core
from noisebench.gate.revisions import Tree
from noisebench.gate.rows import Comparison, Row, Verdict, paired
from noisebench.gate.sitting import Benchmarks, Scope, benchmarks
from noisebench.records import Record
from noisebench.sandbox import Sandbox

# The code whose speed is quoted. `ref` is slow to count, and other people's libraries are not ours to keep fast.
IMPLS = ["paper", "fast", "fast-vartime"]


class Baseline(Record):
    builds: dict[str, dict[str, Benchmark]] = Field(default={})  # by instruction set and compiler
    cores: dict[str, Core] = Field(default={})


def _key(driver: Driver) -> str:
    compiler = driver.build_record(counting_driver(driver)).compiler
    name_and_version = re.sub(r" \(.*\)", "", compiler)
    return f"{counted_isa()}, {name_and_version}"


def _counted(tree: Tree, driver: Driver, progress: Callable[[str], None]) -> Benchmarks:
    progress("Building and verifying")
    found = benchmarks(tree, Scope(impls=IMPLS), ["instructions"])["instructions"]
    progress("Counting instructions")
    count_instructions(driver, found.values())
    return found


def _cores(tree: Tree, known: dict[str, Core], progress: Callable[[str], None]) -> dict[str, Core]:
    """A core is simulated only if its sources or its tools are not those of a known one."""
    digests = tree.ask("cores_digests", area=False)
    wanted = [name for name, digest in digests.items() if name not in known or known[name].digest != digest]
    progress("Simulating the FPGA cores whose sources changed")
    fresh = tree.ask("cores", wanted=wanted, area=False) if wanted else {}
    return {name: Core.of(fresh[name], it) if name in fresh else known[name] for name, it in digests.items()}


def check(tree: Tree, path: Path, progress: Callable[[str], None]) -> Comparison:
    baseline, driver = Baseline.load(path), Driver.cached(Sandbox.prepare())
    if (key := _key(driver)) in baseline.builds:
        base, head = baseline.builds[key], _counted(tree, driver, progress)
        rows = judge.output_rows(base, head)
        rows += [
            judge.instruction_row(name, base[name], head[name], Verdict.NOT_COMPARABLE)
            for name in base
            if name in head and not judge.obstacle(base[name], head[name])
        ]
    else:
        reason = f"the baseline has no counts for this key, only for: {'; '.join(baseline.builds) or 'none'}"
        rows = [Row(kind="instructions", name=key, verdict=Verdict.NOT_COMPARABLE, reason=reason)]

    def core_rows(name: str, base: Core, head: Core) -> list[Row]:
        return [judge.untouched("cycles", name)] if base is head else judge.core_rows(name, base, head)

    rows += paired("cycles", baseline.cores, _cores(tree, baseline.cores, progress), core_rows)
    note = f"Instructions were counted by valgrind, for {key}. To accept a change, run this command with --renew."
    return Comparison(base=str(path), head=tree.label, notes=[note], rows=rows)


def renew(tree: Tree, path: Path, progress: Callable[[str], None]) -> str:
    """Replaces this machine's key, which it returns, and keeps the others."""
    baseline, driver = Baseline.load(path) if path.exists() else Baseline(), Driver.cached(Sandbox.prepare())
    counted, cores = _counted(tree, driver, progress), _cores(tree, baseline.cores, progress)
    failures = [f"{name}: {one.reason}" for name, one in counted.items() if one.status == "failed"]
    if failures := failures + [f"{name}: {core.reason}" for name, core in cores.items() if core.status != "ok"]:
        raise Failure(f"the baseline stays as it was, since a check failed: {failures[0]}")
    for name, one in counted.items():
        if one.uncounted:
            raise Unavailable(f"the baseline stays as it was, since {name} was not counted: {one.uncounted}")
    key = _key(driver)
    renewed = Baseline(format=baseline.format, builds=baseline.builds | {key: counted}, cores=cores)
    text = json.dumps({"format": renewed.format} | renewed.model_dump(exclude_defaults=True), indent=1)
    write_atomically(path, text + "\n")
    return key
