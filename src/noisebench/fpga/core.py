"""What a folder under hardware/ defines: its variants, and how one is checked against the model."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import BaseModel, Field

from noisebench import catalog
from noisebench.cases import Effort
from noisebench.errors import unknown
from noisebench.parameters import Parameters, Value

if TYPE_CHECKING:
    from noisebench.fpga.simulate import Simulator

Family = Literal["xc7", "cyclonev", "ecp5"]


class Mismatch(Exception):
    """A core did not do what the model does. Nothing is published for it."""


class Variant(BaseModel):
    """One setting of a core's parameters. Each `Effort` here is the least at which that step runs."""

    name: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")
    top: str
    sources: list[Path]  # packages first; their file names differ
    parameters: dict[str, int] = {}  # of `top`
    settings: dict[str, Value] = {}  # for `Core.check` alone, such as the scheme's parameters

    # A wrapper for simulation only, with memories and the like. It takes `parameters` too.
    harness_top: str = ""
    harness_sources: list[Path] = []
    public_depth: int = 1  # the levels of modules that cocotb can reach into; each one slows the simulation
    verilator_options: list[str] = []  # for the RTL's build, such as less unrolling for very wide vectors
    optimise: bool = True  # the simulator's C++; for a wide design and a short run, that takes longer than it saves

    synthesise: dict[Family, Effort] = {}
    # Also run `Core.check` on the counted cells. Yosys has no model of block RAM for xc7 or ecp5.
    netlist: dict[Family, Effort] = {}
    route: Effort | None = None  # on ECP5
    route_seconds: float | None = Field(default=None, exclude=True)  # in place of the hour that each tool has
    router: Literal["router1", "router2"] = "router2"
    flatten: bool = True  # without it a large design takes far less time, and is not optimised across modules
    # "verilog" reads less of the language, but without `flatten` it maps a module once for all its instances.
    frontend: Literal["slang", "verilog"] = "slang"
    synthesis_options: dict[Family, list[str]] = {}  # for Yosys's synth_ command, such as -nobram


class Core:
    def variants(self) -> list[Variant]:
        """Those that `reproduce` runs, the main one first."""
        raise NotImplementedError

    def variants_for(self, scheme: str, p: Parameters) -> list[Variant]:
        """Those that compute this parameter set, for `evaluate --hardware`; none if the core cannot."""
        return []

    def bench_files(self) -> Iterable[Path]:
        """What `check` reads besides the RTL and Python imports, so that a change to it makes the result stale."""
        return []

    def check(self, variant: Variant, simulator: "Simulator") -> dict[str, int | float]:
        """Raises `Mismatch`, or returns the cycles of each operation, the main one first."""
        raise NotImplementedError


@dataclass(frozen=True)
class CoreEntry:
    name: str
    folder: Path
    title: str
    definition: str  # module:class, a subclass of Core

    @cached_property
    def core(self) -> Core:
        core: Core = catalog.load(self.folder, self.definition)()
        return core

    def variant(self, name: str) -> Variant:
        variants = {variant.name: variant for variant in self.core.variants()}
        if name not in variants:
            raise unknown(f"{self.name} variant", name, variants)
        return variants[name]


def _read_cores(path: Path) -> list[CoreEntry]:
    return [CoreEntry(name, path.parent, **table) for name, table in catalog.tables(path).items()]


def cores() -> dict[str, CoreEntry]:
    return catalog.collect("hardware/*/core.toml", _read_cores, tuple(catalog.roots()))


def core(name: str) -> CoreEntry:
    if name.lower() not in cores():
        raise unknown("core", name, cores())
    return cores()[name.lower()]


def cores_of(manifests: Iterable[catalog.Manifest]) -> list[CoreEntry]:
    names = dict.fromkeys(name for manifest in manifests for name in manifest.cores)
    return [core(name) for name in names]
