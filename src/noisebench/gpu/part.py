"""The kernels in `reproduce`: a job for each scheme and backend, and one for each record from a bare host."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from noisebench import catalog
from noisebench.build import Compiler, driver_recipe, implementation_recipe
from noisebench.catalog import Manifest, Paper
from noisebench.driver import Driver
from noisebench.errors import Unavailable
from noisebench.evidence import Evidence
from noisebench.exhibits import Exhibit
from noisebench.fingerprint import digest_files, python_digest, sha256
from noisebench.gpu import host
from noisebench.gpu.exhibits import exhibits
from noisebench.gpu.imported import host_records
from noisebench.gpu.records import GpuTimings
from noisebench.gpu.task import source_digest
from noisebench.job import Job
from noisebench.options import Effort
from noisebench.parameters import Value
from noisebench.parts import Part
from noisebench.records import Machine
from noisebench.sandbox import Sandbox

if TYPE_CHECKING:
    from noisebench.plan import Plan

IMPORTED = "imported-"


class KernelJob(Job):
    stage: Literal["gpu"] = "gpu"
    scheme: str
    parameters: dict[str, Value]
    backend: str
    effort: Effort
    reference: Sandbox  # where `ref` runs
    sandbox: Sandbox | None  # None if its tools could not be set up
    obstacle: str = ""
    machine: Machine
    hardware: list[str]

    def run(self, output: Path) -> None:
        manifest = catalog.manifest(self.scheme)
        driver = Driver.planned(self.reference)
        task = replace(host.make_task(manifest, manifest.parameters(self.parameters), driver), effort=self.effort)
        if self.sandbox:
            record = host.run_task(self.backend, task, self.sandbox)
        else:
            record = host.not_run(self.backend, task, None, self.obstacle)
        print(record.where, *record.problems("skipped", "failed"), sep="\n")
        record.save(output)


class ImportJob(Job):
    """Its digest is the file's, so the verdicts follow a record that is replaced, whatever its date."""

    stage: Literal["gpu"] = "gpu"
    source: Path

    def run(self, output: Path) -> None:
        GpuTimings.load(self.source).save(output)


def _add(plan: "Plan", job: Job, paper: Paper, name: str, inputs: list[Path]) -> Path:
    plan.add(job, [paper.name, name], inputs)
    return Path("gpu", paper.name, f"{name}.json")


def _add_kernels(plan: "Plan", paper: Paper, manifest: Manifest, backend: str) -> Path:
    p = manifest.parameters()
    recipes = driver_recipe(Compiler()), implementation_recipe(manifest, "ref", "portable", p, Compiler())
    try:
        sandbox, obstacle = plan.sandbox_for(backend), ""
    except Unavailable as error:
        sandbox, obstacle = None, str(error)
    job = KernelJob(
        source_digest=sha256(source_digest(manifest) + python_digest(Path(host.__file__))),
        scheme=manifest.name,
        parameters=p.values(),
        backend=backend,
        effort=plan.effort,
        reference=plan.sandbox,
        sandbox=sandbox,
        obstacle=obstacle,
        machine=plan.machine,
        hardware=host.hardware(),
    )
    return _add(
        plan, job, paper, f"{manifest.name}.{backend}", [path for one in recipes for path in plan.add_build(one)]
    )


class GpuPart(Part):
    def plan(self, plan: "Plan", paper: Paper) -> list[Path]:
        schemes = {manifest.name: manifest for manifest in paper.schemes if manifest.gpu}
        results = [_add_kernels(plan, paper, one, backend) for one in schemes.values() for backend in host.backends()]
        for path, record in host_records(plan.settings.out).items():
            if record.scheme in schemes:
                job = ImportJob(source_digest=digest_files([path]), source=path.relative_to(plan.settings.out))
                results.append(_add(plan, job, paper, f"{IMPORTED}{job.source_digest[:12]}", []))
        return results

    def _own(self, evidence: Evidence) -> list[GpuTimings]:
        """`imported.with_host_records` shows the others."""
        return [GpuTimings.load(path) for path in evidence.files("gpu") if not path.name.startswith(IMPORTED)]

    def exhibits(self, paper: Paper, evidence: Evidence) -> Iterator[Exhibit]:
        for record in self._own(evidence):
            yield from exhibits(paper, record, f"{record.scheme}-{record.backend}")

    def failed_checks(self, evidence: Evidence) -> list[str]:
        return [problem for record in self._own(evidence) for problem in record.problems("failed")]


PART = GpuPart()
