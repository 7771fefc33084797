"""Builds and runs the probe, whose commands are listed in impls/common/probe/main.c."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from noisebench import provision
from noisebench.build import Compiler, Recipe, pinned_libc_flag
from noisebench.driver import checked
from noisebench.files import between_timings
from noisebench.fingerprint import COMMON, c_digest
from noisebench.leaks.binary import Library
from noisebench.parameters import Parameters, as_words
from noisebench.sandbox import Sandbox

ENVIRONMENT = "valgrind"


def probe_recipe() -> Recipe:
    """Linked to the pinned C library, since valgrind needs a loader with symbols, and a host's may have none."""
    sources = [*sorted((COMMON / "probe").glob("*.c")), COMMON / "driver" / "clock.c"]
    return Recipe(
        scheme="probe",
        impl="",
        isa="portable",
        output="probe",
        sources=sources,
        source_digest=c_digest([*sources, COMMON / "CMakeLists.txt"]),
        flags=[*Compiler().flags("portable"), pinned_libc_flag()],
        headers=[ENVIRONMENT],
        compiler=Compiler(),
    )


@dataclass(frozen=True)
class Site:
    """A mark or a division that a call reached. Call -1 opens the state."""

    call: int
    offset: int
    secret: int
    let_go: int  # it ran too often to be watched to the end
    digest: int


def sections(lines: Iterable[str], heading: str) -> list[list[list[str]]]:
    """The words of the lines that follow each line `heading`."""
    found: list[list[list[str]]] = []
    for line in lines:
        if line == heading:
            found.append([])
        elif found:
            found[-1].append(line.split())
    return found


def sites(lines: Iterable[str]) -> list[list[Site]]:
    """Those of each `track`."""
    return [[Site(*map(int, words[1:])) for words in run if words[:1] == ["site"]] for run in sections(lines, "track")]


@dataclass(frozen=True)
class Probe:
    program: Path
    library: Library
    p: Parameters
    sandbox: Sandbox  # where the benchmarks run

    @property
    def command(self) -> list[str | Path]:
        return [self.program, self.library.path, *as_words(self.p.values() | self.p.derived()).split()]

    @property
    def folders(self) -> list[Path]:
        return [self.program.parent, self.library.path.parent]

    def run(self, commands: Iterable[str]) -> list[str]:
        with between_timings():
            return checked(self.sandbox.run(self.command, "\n".join(commands), reads=self.folders))

    def run_in_valgrind(self, commands: Iterable[str], scratch: Path, options: Iterable[str]) -> list[str]:
        command, reads = ["valgrind", *options, *self.command], [*self.folders, provision.environment("c")]
        with between_timings():
            return checked(self.library.tools.run(command, "\n".join(commands), reads=reads, writes=[scratch]))
