"""Runs every linter: `./noisebench --dev python scripts/lint.py [--fix] [FOLDER...]`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from noisebench import catalog, machine, provision
from noisebench.build import Compiler, driver_recipe, implementation_recipe
from noisebench.fingerprint import COMMON
from noisebench.fpga.core import cores
from noisebench.leaks.probe import probe_recipe

CHECKOUT = Path(__file__).resolve().parent.parent
os.environ["NOISEBENCH_CONFIG"] = os.devnull  # the schemes that a developer has registered are not ours to lint
Command = list[str | Path]


def tidy_commands(tools: Path, folders: list[Path]) -> Iterator[Command]:
    """Each C file once, with the flags of the first build for this architecture that uses it."""
    compiler = Compiler(name="clang")
    recipes = [driver_recipe(compiler)] + [
        implementation_recipe(manifest, kind, isa, manifest.parameters(), compiler)
        for manifest in catalog.schemes().values()
        for kind, implementation in manifest.implementations.items()
        for isa in implementation.isas
        if machine.ISAS[isa].architecture in (None, machine.architecture())
    ]
    flags = {source: recipe.flags for recipe in reversed(recipes) for source in recipe.sources}
    flags |= {source: compiler.flags("portable") for source in (CHECKOUT / "estimators").rglob("*.c")}
    valgrind = f"-isystem{provision.environment('valgrind') / 'include'}"
    flags |= {source: [valgrind] for source in probe_recipe().sources}
    includes = [f"-I{COMMON}", f"-isystem{provision.environment('c') / 'include'}", "-D_GNU_SOURCE"]
    for source in flags:
        if source.suffix == ".c" and any(source.is_relative_to(folder) for folder in folders):
            yield [tools / "clang-tidy", "--quiet", source, "--", *flags[source], *includes]


def rtl_commands() -> Iterator[Command]:
    """Each core's main variant. A simulation lints its own variant too."""
    verilator = provision.environment("hardware") / "bin" / "verilator"
    for variant in (entry.core.variants()[0] for entry in cores().values()):
        parameters = [f"-G{name}={value}" for name, value in variant.parameters.items()]
        yield [verilator, "--lint-only", "-Wall", "--top-module", variant.top, *parameters, *variant.sources]


def passes(command: Command) -> bool:
    done = subprocess.run(command, cwd=CHECKOUT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        print(f"{Path(command[0]).name} failed:\n{done.stdout}", flush=True)
    return not done.returncode


def main() -> int:
    fix = "--fix" in sys.argv
    chosen = [Path(word).resolve() for word in sys.argv[1:] if word != "--fix"]
    tools = provision.environment("clang") / "bin"
    c_folders = chosen or [CHECKOUT / name for name in ("impls", "estimators", "hardware", "tests")]
    c_files = [path for folder in c_folders for path in folder.rglob("*") if path.suffix in (".c", ".h", ".cpp", ".cl")]
    formatters: list[Command] = [
        ["ruff", "format", *([] if fix else ["--diff"]), *chosen],
        ["ruff", "check", *(["--fix"] if fix else []), *chosen],
    ]
    if c_files:
        formatters.append([tools / "clang-format", *(["-i"] if fix else ["--dry-run", "--Werror"]), *c_files])
    results = [passes(command) for command in formatters]

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(os.cpu_count()) as pool:
        checks: list[Command] = [["mypy", "-p", "noisebench"], *tidy_commands(tools, c_folders)]
        if not chosen:
            checks += [
                *rtl_commands(),
                ["mypy", "--cache-dir", ".mypy_cache/scripts", "--scripts-are-modules", "scripts"],
                [tools / "shellcheck", "run-tests", ".ci/run", "scripts/with-slurm"],
                ["snakemake", "--lint", "--config", f"out={scratch}", "containers=off"],
                ["snakemake", "--lint", "--snakefile", "workflows/evaluate.smk", "--directory", scratch],
            ]
        results += pool.map(passes, checks)
    print(f"Linters: {sum(results)} of {len(results)} runs clean")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
