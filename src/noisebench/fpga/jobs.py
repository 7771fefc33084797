"""The jobs that simulate, synthesise and route a variant. One that goes wrong is recorded, and stops nothing else."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, Literal

from noisebench.cases import Effort
from noisebench.fingerprint import c_digest, digest_files, python_digest, sha256
from noisebench.fpga import route, streams, synthesise
from noisebench.fpga.core import CoreEntry, Family, Mismatch, Variant, core
from noisebench.fpga.records import Routing, Simulation, Step, Synthesis
from noisebench.fpga.simulate import Simulator, lint
from noisebench.fpga.workshop import TIME_LIMIT, ToolFailure, Workshop, workshop
from noisebench.job import Job
from noisebench.provenance import provenance
from noisebench.sandbox import Sandbox

HERE = Path(__file__).parent


class StepJob(Job):
    record: ClassVar[type[Step]]
    core: str
    variant: Variant
    sandbox: Sandbox
    seconds: float = TIME_LIMIT

    @property
    def name(self) -> str:
        return f"{self.core}.{self.variant.name}"

    def work(self, shop: Workshop, found: dict[str, Any]) -> None:
        """Fills in the record's own fields."""
        raise NotImplementedError

    def run(self, output: Path) -> None:
        found: dict[str, Any] = {}
        with workshop(self.sandbox, self.seconds) as shop:
            try:
                self.work(shop, found)
            except Mismatch as mismatch:
                found |= {"status": "failed", "reason": str(mismatch)}
            except ToolFailure as failure:
                found |= {"status": failure.status, "reason": str(failure)}
        subject = {"core": self.core, "variant": self.variant.name, "parameters": self.variant.parameters}
        made = {"source_digest": self.source_digest, "provenance": provenance(self.sandbox)}
        self.record.model_validate(subject | made | found).save(output)


class SimulateJob(StepJob):
    record = Simulation
    stage: Literal["simulate"] = "simulate"

    def work(self, shop: Workshop, found: dict[str, Any]) -> None:
        lint(shop, self.variant)
        found["cycles"] = core(self.core).core.check(self.variant, Simulator(shop, self.variant))


class SynthesiseJob(StepJob):
    record = Synthesis
    stage: Literal["synthesise"] = "synthesise"
    family: Family
    netlist: bool = False

    @property
    def name(self) -> str:
        return f"{super().name}.{self.family}"

    def work(self, shop: Workshop, found: dict[str, Any]) -> None:
        found["family"] = self.family
        area = synthesise.synthesise(shop, self.variant, self.family, synthesise.WRITE_NETLIST * self.netlist)
        if self.netlist:
            cells = synthesise.netlist_arguments(shop, self.variant, self.family)
            core(self.core).core.check(self.variant, Simulator(shop, self.variant, cells))
        found |= {"area": area, "netlist_checked": self.netlist}


class RouteJob(StepJob):
    record = Routing
    stage: Literal["route"] = "route"

    def work(self, shop: Workshop, found: dict[str, Any]) -> None:
        found["device"] = route.DEVICE
        found["area"] = synthesise.synthesise(shop, self.variant, "ecp5", route.WRITE_JSON)
        found["megahertz"], found["critical_path"] = route.route(shop, self.variant)


def _design_digest(variant: Variant, *code: str) -> str:
    """Without paths, and without the efforts, which say only when a step runs."""
    unrelated = {"sources", "harness_sources", "synthesise", "netlist", "route"}
    design = variant.model_dump_json(exclude=unrelated | (set() if "route.py" in code else {"router"}))
    return sha256(design + digest_files([*variant.sources, *(HERE / name for name in ("workshop.py", *code))]))


def check_digest(entry: CoreEntry, variant: Variant) -> str:
    """Of all that decides a variant's cycles, and whether it passes."""
    model = python_digest(Path(inspect.getfile(type(entry.core))))
    benches = c_digest(entry.core.bench_files()) + digest_files([*variant.harness_sources, streams.BENCH])
    return sha256(_design_digest(variant, "simulate.py") + model + benches)


def jobs_for(entry: CoreEntry, variant: Variant, effort: Effort, sandbox: Sandbox) -> Iterator[StepJob]:
    shared: dict[str, Any] = {"core": entry.name, "variant": variant, "sandbox": sandbox}
    checked, due = check_digest(entry, variant), ("quick", effort)
    yield SimulateJob(source_digest=checked, **shared)
    for family, least in variant.synthesise.items():
        if least in due:
            netlist = variant.netlist.get(family) in due
            digest = sha256(_design_digest(variant, "synthesise.py") + checked * netlist)
            yield SynthesiseJob(source_digest=digest, family=family, netlist=netlist, **shared)
    if variant.route in due:
        digest = _design_digest(variant, "synthesise.py", "route.py")
        yield RouteJob(source_digest=digest, seconds=variant.route_seconds or TIME_LIMIT, **shared)
