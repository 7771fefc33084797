"""The instructions that a workload runs, counted by valgrind's callgrind."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from noisebench import machine
from noisebench.build import BINARY, Recipe, driver_recipe, pinned_libc_flag
from noisebench.driver import Driver, checked
from noisebench.errors import Failure, Unavailable
from noisebench.files import between_timings, cache_folder
from noisebench.gate.figures import Benchmark
from noisebench.sandbox import Sandbox

COUNTED_FUNCTION = "nb_run_passes"


def counted_isa() -> str:
    """The best instruction set that both this CPU and valgrind can run."""
    return [isa for isa in machine.ISAS if not (machine.beyond_valgrind(isa) or machine.why_not(isa))][-1]


def counting_driver(driver: Driver) -> Recipe:
    """It runs on the compiler's own C library, so that the host's memcpy is no part of a count."""
    recipe = driver_recipe(driver.compiler)
    return recipe.model_copy(update={"impl": "counting", "flags": [*recipe.flags, pinned_libc_flag()]})


def _count(valgrind: Sandbox, program: Path, benchmarks: Sequence[Benchmark]) -> list[int]:
    """Operations of one library."""
    script = [
        line for one in benchmarks for line in (f"open 0 1 {one.parameters}", *one.commands, f"repeat {one.passes}")
    ]
    with tempfile.TemporaryDirectory(dir=cache_folder(), prefix="counts-") as scratch:
        command = ["valgrind", "--quiet", "--tool=callgrind", "--vgdb=no", f"--callgrind-out-file={scratch}/dump"]
        command += [f"--toggle-collect={COUNTED_FUNCTION}", f"--dump-after={COUNTED_FUNCTION}"]
        checked(valgrind.run([*command, program, benchmarks[0].library], "\n".join(script)))
        dumps = sorted(Path(scratch).glob("dump.*"), key=lambda path: int(path.suffix[1:]))
        totals = [int(total) for dump in dumps for total in re.findall(rb"(?m)^totals: (\d+)", dump.read_bytes())]
    if len(totals) != len(benchmarks) or not all(totals):
        raise Failure(f"callgrind did not see {COUNTED_FUNCTION} run once for each operation")
    return totals


def count_instructions(driver: Driver, *sides: Iterable[Benchmark]) -> None:
    """Fills in `instructions`, or else `uncounted`. A binary that both sides have, with one workload, runs once."""
    libraries: dict[tuple[str, ...], list[list[Benchmark]]] = defaultdict(list)
    for side in sides:
        by_library = defaultdict(list)
        for one in side:
            if one.status == "ok":
                by_library[one.code].append(one)
        for digest, served in by_library.items():
            libraries[digest, *(one.workload + one.parameters for one in served)].append(served)
    program, obstacle = driver.locate(counting_driver(driver)) / BINARY, ""
    try:
        valgrind = Sandbox.prepare(environment="valgrind")
    except Unavailable as error:
        obstacle = str(error)

    def fill(twins: list[list[Benchmark]]) -> None:
        totals, reason = [], obstacle
        try:
            totals = [] if obstacle else _count(valgrind, program, twins[0])
        except Failure as error:
            reason = f"under valgrind, {str(error).splitlines()[0]}"
        for served in twins:
            for index, one in enumerate(served):
                one.instructions, one.uncounted = totals[index] if totals else None, reason

    with between_timings(), ThreadPoolExecutor(len(machine.usable_cpus())) as pool:
        list(pool.map(fill, libraries.values()))
