"""The jobs that give a set's figures on an FPGA and on a GPU."""

from typing import Literal

from noisebench import catalog
from noisebench.evaluate.jobs import SetsJob, Task
from noisebench.evaluate.records import SetFigures
from noisebench.options import Containers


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
