"""Builds a variant with Verilator, and runs a cocotb bench or a C++ program on it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from noisebench.catalog import roots
from noisebench.fpga.core import Mismatch, Variant
from noisebench.fpga.workshop import Workshop

# Verilator is started as verilator_bin: its wrapper script needs /usr/bin/env, which an image does not have.
# Registers start with arbitrary values, so one that lacks its reset shows.
RANDOM_START = ["+verilator+rand+reset+2", "+verilator+seed+1"]
# What four calls of cocotb-config would print, at a second each.
COCOTB_PATHS = """from cocotb_tools import config; from find_libpython import find_libpython
print(config.libs_dir, config.share_dir, find_libpython(), config.pygpi_entry_point(), sep="\\n")"""


def _top(name: str, parameters: Mapping[str, int]) -> list[str]:
    return ["--top-module", name, *(f"-G{key}={value}" for key, value in parameters.items())]


def lint(shop: Workshop, variant: Variant) -> None:
    shop.run(
        ["verilator_bin", "--lint-only", "-Wall", *_top(variant.top, variant.parameters), *shop.bring(variant.sources)]
    )


@dataclass
class Simulator:
    shop: Workshop
    variant: Variant
    netlist: Sequence[str] = ()  # Verilator's arguments for synthesised cells, in place of the RTL

    def _build(self, name: str, arguments: Sequence[str]) -> Path:
        variant = self.variant
        design = (
            ["-Wno-fatal", "-Wno-lint", "-Wno-style", *self.netlist]
            if self.netlist
            else [*variant.verilator_options, *self.shop.bring(variant.sources)]
        )
        parameters = {} if self.netlist and not variant.harness_top else variant.parameters
        command = ["verilator_bin", "--cc", "--exe", "--prefix", "Vtop", "--Mdir", name, "--timescale", "1ns/1ns"]
        command += ["--x-assign", "unique", "--x-initial", "unique", "--output-split", "0"]
        command += _top(variant.harness_top or variant.top, parameters)
        self.shop.run([*command, *design, *self.shop.bring(variant.harness_sources), *arguments])
        # Compiling takes longer than simulating, above all for a netlist.
        levels = [f"OPT_FAST={'-O1' if variant.optimise and not self.netlist else '-O0'}", "OPT_GLOBAL=-O1"]
        self.shop.run(["make", "--silent", "-C", name, "-f", "Vtop.mk", "OBJCACHE=ccache", *levels])
        return self.shop.folder / name / "Vtop"

    @cached_property
    def _cocotb(self) -> tuple[Path, dict[str, str]]:
        """The program, and the variables that start Python inside it."""
        libraries, share, python, entry = self.shop.run(["python", "-c", COCOTB_PATHS]).splitlines()
        linking = f"-Wl,-rpath,{libraries} -L{libraries} -lcocotbvpi_verilator"
        arguments = ["--vpi", "--public-depth", str(self.variant.public_depth), "-LDFLAGS", linking]
        return self._build("cocotb_build", [*arguments, f"{share}/lib/verilator/verilator.cpp"]), {
            "GPI_USERS": f"{python};{entry}",
            "PYGPI_PYTHON_BIN": str(self.shop.sandbox.prefix / "bin" / "python"),
            "PYTHONPATH": str(self.shop.folder),
            "COCOTB_TOPLEVEL": self.variant.harness_top or self.variant.top,
            "COCOTB_TRUST_INERTIAL_WRITES": "1",
        }

    def cocotb(self, bench: Path, stimulus: Any) -> Any:
        """Runs a cocotb module, which reads stimulus.json and, if its own checks pass, writes observed.json."""
        (program, variables), observed = self._cocotb, self.shop.folder / "observed.json"
        self.shop.bring([bench])
        (self.shop.folder / "stimulus.json").write_text(json.dumps(stimulus))
        observed.unlink(missing_ok=True)
        log = self.shop.run([program, *RANDOM_START], "", (), COCOTB_TEST_MODULES=bench.stem, **variables)
        if not observed.exists():  # cocotb exits with 0 all the same
            faults = [line.strip() for line in log.splitlines() if "Error" in line]
            raise Mismatch(faults[-1] if faults else log[-2000:])
        return json.loads(observed.read_text())

    def program(self, files: Sequence[Path], c_sources: Sequence[Path] = (), c_flags: Sequence[str] = ()) -> Path:
        """Builds a C++ bench (its .cpp files and headers) around the class Vtop, with C code if given. See `run`."""
        objects = [self.shop.folder / f"c{index}.o" for index in range(len(c_sources))]
        for source, target in zip(c_sources, objects, strict=True):
            self.shop.run(["gcc", "-O2", *c_flags, "-c", source, "-o", target], reads=roots())
        benches = [name for name in self.shop.bring(files) if name.endswith(".cpp")]
        return self._build(f"{files[0].stem}_build", ["-CFLAGS", "-I..", *benches, *map(str, objects)])

    def run(self, program: Path, script: str = "") -> str:
        """Its standard output. It should pass its arguments to `commandArgs`."""
        return self.shop.run([program, *RANDOM_START], script)
