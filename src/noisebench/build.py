"""Compiles the driver, or one implementation for one instruction set."""

import json
import re
import shlex
import tempfile
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from noisebench import provision
from noisebench.catalog import Manifest, roots
from noisebench.errors import Failure, InputError
from noisebench.files import between_timings, cache_folder, locked, make_folder
from noisebench.fingerprint import COMMON, c_digest, digest_files, resolved, sha256
from noisebench.machine import ISAS
from noisebench.parameters import Parameters
from noisebench.records import Build
from noisebench.sandbox import Sandbox

RECORD = "build.json"
BINARY = "binary"


class Compiler(BaseModel, frozen=True):
    """What is timed is built by the default. The others check the same sources, and show what a compiler is worth."""

    name: Literal["gcc", "clang", "arm"] = "gcc"
    optimisation: str = "-O3"
    sanitize: bool = False
    simde: bool = False  # emulate AVX-512 on AVX2

    @property
    def environment(self) -> str:
        return "c" if self.name == "gcc" else self.name

    @property
    def label(self) -> str:
        return f"{self.name} {self.optimisation}"

    def program(self, cxx: bool = False) -> Path:
        names = {"gcc": ("gcc", "g++"), "clang": ("clang", "clang++"), "arm": ("aarch64-conda-linux-gnu-gcc",) * 2}
        return provision.environment(self.environment) / "bin" / names[self.name][cxx]

    def flags(self, isa: str) -> list[str]:
        flags = [self.optimisation, *ISAS["avx2" if self.simde else isa].flags]
        flags += [f"-DNB_HAS_{feature.upper()}" for feature in ISAS[isa].features]
        if self.sanitize:
            flags += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-DNB_SANITIZE"]
        if self.name == "arm":  # the driver's unwinder is in libgcc, which the emulator's sysroot lacks
            flags.append("-static-libgcc")
        if self.simde:
            flags += ["-DNB_SIMDE", "-Wno-psabi", f"-isystem{provision.environment('clang') / 'include'}"]
        return flags

    def emulator(self) -> list[str]:
        if self.name != "arm":
            return []
        prefix = provision.environment("arm")
        return [str(prefix / "bin" / "qemu-execve-aarch64"), "-L", str(prefix / "aarch64-conda-linux-gnu" / "sysroot")]


MATRIX = [Compiler(name=name, optimisation=level) for name in ("gcc", "clang") for level in ("-O2", "-O3", "-Os")]


class Recipe(BaseModel):
    """All that a binary depends on, besides the tools."""

    scheme: str
    impl: str
    isa: str
    fixed: list[str] = []  # the values of the compile-time parameters
    output: str = "implementation.so"
    sources: list[Path]
    source_digest: str
    flags: list[str]
    libraries: list[str] = []
    headers: list[str] = []  # other tool environments, whose include folders it uses
    compiler: Compiler

    @property
    def name(self) -> str:
        fixed = "-".join(self.fixed)
        readable = fixed if re.fullmatch(r"[\w-]{0,40}", fixed, re.ASCII) else sha256(fixed)[:12]
        compiler = self.compiler.label.replace(" ", "") if self.impl and self.compiler != Compiler() else ""
        return ".".join(part for part in (self.scheme, self.impl, self.isa, readable, compiler) if part)

    @property
    def environments(self) -> list[str]:
        return [self.compiler.environment, *self.headers]

    def identity(self, sandbox: Sandbox) -> str:
        """Changes exactly when the binary might. It does not depend on where the sources lie."""
        tools = [sandbox.image or sandbox.prefix.name, *(provision.location(name).name for name in self.environments)]
        return sha256(json.dumps([self.model_dump(exclude={"sources"}), tools, digest_files([Path(__file__)])]))


def _digest(sources: list[Path]) -> str:
    for source in sources:
        if not source.is_file():
            raise InputError(f"{source}: a manifest lists this source, and it does not exist")
    return c_digest([*sources, COMMON / "CMakeLists.txt"])


def pinned_libc_flag() -> str:
    """Links a program to the compiler's own C library, and not to the host's."""
    (loader,) = provision.environment("c").glob("*-conda-linux-gnu/sysroot/lib64/ld-linux-*")
    return f"-Wl,--dynamic-linker={loader},--disable-new-dtags,-rpath={loader.parent}"


def driver_recipe(compiler: Compiler) -> Recipe:
    sources = sorted((COMMON / "driver").glob("*.c"))
    compiler = Compiler(name=compiler.name, optimisation="-O2", sanitize=compiler.sanitize)
    return Recipe(
        scheme="driver",
        impl="",
        isa="portable",
        output="driver",
        sources=sources,
        source_digest=_digest(sources),
        flags=compiler.flags("portable"),
        compiler=compiler,
    )


def implementation_recipe(manifest: Manifest, kind: str, isa: str, p: Parameters, compiler: Compiler) -> Recipe:
    implementation = manifest.implementation(kind)
    names = implementation.sources + implementation.isa_sources.get(isa, [])
    sources = [resolved(manifest.folder / name) for name in names]
    fixed = {name: (p.values() | p.derived())[name] for name in implementation.compile_time}
    defines = implementation.defines + [f"NB_PARAM_{name.upper()}={value}" for name, value in fixed.items()]
    return Recipe(
        scheme=manifest.name,
        impl=kind,
        isa=isa,
        fixed=[f"{name}{value}" for name, value in fixed.items()],
        sources=sources,
        source_digest=_digest(sources),
        flags=compiler.flags(isa) + implementation.flags + [f"-D{define}" for define in defines],
        libraries=implementation.libraries,
        compiler=compiler,
    )


def _recorded_flags(work: Path) -> list[str]:
    """The options that the compiler really got, less those that only name files."""
    words = shlex.split(json.loads((work / "compile_commands.json").read_text())[0]["command"])
    return [word for word in words if word[0] == "-" and "/" not in word and word not in ("-o", "-c", "-isystem")]


def build(recipe: Recipe, folder: Path, sandbox: Sandbox) -> Build:
    """Leaves the binary and its record in `folder`. Each appears whole, the record last."""
    folder = make_folder(folder).resolve()
    includes = [f"-isystem{provision.environment(name) / 'include'}" for name in recipe.headers]
    other_tools = {provision.environment(name) for name in recipe.environments} - {sandbox.prefix}
    settings = {
        "CMAKE_C_COMPILER": recipe.compiler.program(),
        "CMAKE_CXX_COMPILER": recipe.compiler.program(cxx=True),
        "CMAKE_C_COMPILER_FORCED": "ON",  # the compilers are pinned, so CMake need not try them out each time
        "CMAKE_CXX_COMPILER_FORCED": "ON",
        "NB_OUTPUT": recipe.output,
        "NB_SOURCES": ";".join(map(str, recipe.sources)),
        "NB_FLAGS": ";".join(recipe.flags + includes),
        "NB_LIBRARIES": ";".join(recipe.libraries),
        "NB_PREFIX": sandbox.prefix if recipe.libraries else "",
    }
    with tempfile.TemporaryDirectory(dir=folder, prefix=".work-") as temporary:
        work = Path(temporary)
        configure = ["cmake", "-G", "Ninja", "--no-warn-unused-cli", "-S", str(COMMON), "-B", temporary]
        configure += [f"-D{name}={value}" for name, value in settings.items()]
        steps = [configure, ["cmake", "--build", temporary], [str(recipe.compiler.program()), "--version"]]
        shell = ["bash", "-c", " >&2 && ".join(map(shlex.join, steps))]
        with between_timings():
            done = sandbox.run(shell, reads=[*roots(), *other_tools], writes=[work])
        if done.returncode:
            raise Failure(f"{recipe.name} does not build:\n{done.stderr}")
        (folder / "compiler.log").write_text(done.stderr)
        record = Build(
            **recipe.model_dump(include={"scheme", "impl", "isa", "source_digest"}),
            compiler=done.stdout.splitlines()[0],
            flags=_recorded_flags(work),
            image=sandbox.image,
            sha256=sha256((work / recipe.output).read_bytes()),
        )
        (work / recipe.output).replace(folder / BINARY)
    record.save(folder / RECORD)
    return record


def cached_build(recipe: Recipe, sandbox: Sandbox) -> Path:
    """The folder of a build that is kept in the cache, for commands that have no output folder."""
    folder = make_folder(cache_folder() / "builds" / f"{recipe.name}.{recipe.identity(sandbox)[:16]}")
    with locked(folder / "lock"):
        if not (folder / RECORD).exists():
            build(recipe, folder, sandbox)
    return folder
