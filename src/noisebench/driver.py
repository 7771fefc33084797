"""Speaks to the C driver, whose commands are listed in impls/common/driver/main.c."""

import signal
import subprocess
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from noisebench import layout, machine
from noisebench.build import BINARY, RECORD, Compiler, Recipe, cached_build, driver_recipe
from noisebench.errors import Failure
from noisebench.fingerprint import sha256
from noisebench.parameters import Parameters, as_words
from noisebench.records import Build
from noisebench.sandbox import Sandbox
from noisebench.scheme import Call, Script, Workload, as_bytes


def _encoded(command: str, call: Call) -> str:
    return " ".join([command, call.operation, str(call.output), *(as_bytes(item).hex() or "-" for item in call.inputs)])


def pin_command() -> str:
    """The last CPU first, since the first one takes most interrupts."""
    return "pin " + " ".join(map(str, reversed(machine.usable_cpus())))


def open_command(library: int, p: Parameters, threads: int = 1) -> str:
    return f"open {library} {threads} {as_words(p.values() | p.derived())}"


def case_commands(workload: Workload) -> list[str]:
    return [
        *(_encoded("prepare", call) for call in workload.prepare),
        "case",
        *(_encoded("step", call) for call in workload.timed),
    ]


def checked(done: subprocess.CompletedProcess[str]) -> list[str]:
    """The lines that the driver printed. A container reports a signal as 128 and its number."""
    if done.returncode:
        number = -done.returncode if done.returncode < 0 else done.returncode - 128
        ending = signal.strsignal(number) if 0 < number < signal.NSIG else f"exit status {done.returncode}"
        raise Failure(f"the driver stopped ({ending}): {done.stderr.strip()[:4000]}")
    return (done.stdout or "").splitlines()


@dataclass(frozen=True)
class Driver:
    sandbox: Sandbox
    locate: Callable[[Recipe], Path]  # the folder that holds a recipe's build
    compiler: Compiler

    @classmethod
    def cached(cls, sandbox: Sandbox, compiler: Compiler | None = None) -> "Driver":
        """A driver that builds what it needs, in the cache."""
        return cls(sandbox, lambda recipe: cached_build(recipe, sandbox), compiler or Compiler())

    @classmethod
    def planned(cls, sandbox: Sandbox) -> "Driver":
        """For a workflow's job, whose builds are in the output folder."""
        return cls(sandbox, lambda recipe: layout.build_folder(recipe.name), Compiler())

    def build_record(self, recipe: Recipe) -> Build:
        """With the digest of the binary as it is now, so that a later change to it shows."""
        folder = self.locate(recipe)
        digest = sha256((folder / BINARY).read_bytes())
        return Build.load(folder / RECORD).model_copy(update={"sha256": digest})

    def invocation(self, recipes: Iterable[Recipe]) -> tuple[list[str], list[Path]]:
        """The command that loads these libraries, and the folders that it reads."""
        binaries = [self.locate(recipe).resolve() / BINARY for recipe in [driver_recipe(self.compiler), *recipes]]
        return self.compiler.emulator() + list(map(str, binaries)), [binary.parent for binary in binaries]

    def obey(self, recipe: Recipe, commands: Iterable[str]) -> list[str]:
        command, folders = self.invocation([recipe])
        return checked(self.sandbox.run(command, "\n".join(commands), reads=folders))

    def operations(self, recipe: Recipe, p: Parameters) -> set[str]:
        return set(self.obey(recipe, [open_command(0, p), "operations"])[0].split()[1:])

    def execute(self, recipe: Recipe, scripts: Sequence[tuple[Parameters, int, Script]]) -> list[list[bytes | None]]:
        """Runs each (parameters, threads, script) on a fresh state, all in one process."""
        commands = [pin_command()] if any(threads > 1 for _, threads, _ in scripts) else []
        for p, threads, script in scripts:
            commands += [open_command(0, p, threads), *(_encoded("call", call) for call in script)]
        lines = iter(self.obey(recipe, commands))
        return [[_answer(call, next(lines)) for call in script] for _, _, script in scripts]


def _answer(call: Call, line: str) -> bytes | None:
    status, _, output = line.partition(" ")
    if status not in ("ok", "rejected"):
        raise Failure(f"the implementation refused the lengths or the order of a call to {call.operation}")
    return bytes.fromhex(output) if status == "ok" else None
