"""The jobs that give a set's figures on an FPGA and on a GPU."""

from pathlib import Path
from typing import Literal

from noisebench import catalog, provision
from noisebench.catalog import Manifest
from noisebench.evaluate.jobs import SetsJob, Task
from noisebench.evaluate.records import Cells, SetFigures
from noisebench.fingerprint import sha256
from noisebench.options import Containers
from noisebench.provenance import this_machine
from noisebench.records import Record


class HardwareSets(SetsJob):
    """It runs every time: the FPGA flow keeps its own results, and knows when they are stale."""

    stage: Literal["hardware"] = "hardware"
    containers: Containers

    def record(self, task: Task) -> SetFigures:
        from noisebench.fpga.direct import figures_for_set

        p = catalog.manifest(self.scheme).parameters(task.parameters)
        found = figures_for_set(self.scheme, p, containers=self.containers)
        return SetFigures(
            rows=[row for figures in found if not figures.fault for row in figures.rows()],
            failed="; ".join(f"{figures.name} {figures.fault}" for figures in found if figures.fault),
            skipped="" if found else f"no core of {self.scheme} computes this set",
        )


class GpuSets(SetsJob):
    stage: Literal["gpu"] = "gpu"
    backend: str
    containers: Containers

    @staticmethod
    def digest(manifest: Manifest, backend: str, containers: Containers, profile: str | None) -> str:
        from noisebench.gpu.host import hardware
        from noisebench.gpu.task import source_digest

        tools = provision.location(backend).name
        return sha256(f"{source_digest(manifest)} {tools} {containers} {hardware()} {this_machine()} {profile}")

    def record(self, task: Task) -> Record:
        from noisebench.gpu.host import figures

        manifest = catalog.manifest(self.scheme)
        return figures(manifest, manifest.parameters(task.parameters), self.backend, self.containers)


def gpu_figures(path: Path) -> SetFigures:
    """Each kernel at its largest batch."""
    from noisebench.gpu.records import GpuTimings

    found = GpuTimings.load(path)
    rows: list[Cells] = [
        {
            "device": found.where,
            "operation": one.operation,
            "batch": one.batch,
            "unit": f"ns/{one.per}",
            **one.nanoseconds.model_dump(),
            "with_transfers": one.with_transfers.median,
        }
        for one in found.largest.values()
    ]
    return SetFigures(
        rows=rows, skipped="; ".join(found.problems("skipped")), failed="; ".join(found.problems("failed"))
    )
