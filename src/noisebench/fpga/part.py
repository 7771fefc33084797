"""The cores' place in `reproduce`: their jobs, and the tables that every paper with a core gets."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from noisebench.catalog import Paper
from noisebench.evidence import Evidence
from noisebench.exhibits import Exhibit, Note, Table
from noisebench.fpga import route
from noisebench.fpga.core import cores_of
from noisebench.fpga.jobs import jobs_for
from noisebench.fpga.results import Figures, Row, gather
from noisebench.options import PartName
from noisebench.parts import Part

if TYPE_CHECKING:
    from noisebench.plan import Plan

RESOURCES = {"family": "Family", "lut": "LUT", "ff": "FF", "dsp": "DSP", "bram": "RAM blocks", "mhz": "MHz"}


def _all(evidence: Evidence) -> list[Figures]:
    return list(gather(evidence.files(PartName.HARDWARE)).values())


def _summary(one: Figures) -> Iterator[list[str | int | float]]:
    subject = [one.simulation.core, one.simulation.variant]
    if one.fault:
        yield [*subject, "", "", *[""] * len(RESOURCES), one.fault]
        return
    main = next(iter(one.simulation.cycles.items()))
    checked = {family for family, synthesis in one.syntheses.items() if synthesis.netlist_checked}
    for mapping in list(one.mappings()) or [{"status": "simulated only"}]:
        remark = "netlist simulated" if mapping.get("family") in checked else str(mapping["status"]).removeprefix("ok")
        yield [*subject, *main, *(mapping.get(column, "") for column in RESOURCES), remark]


class Hardware(Part):
    def plan(self, plan: "Plan", paper: Paper) -> list[Path]:
        results = []
        for entry in cores_of(paper.schemes):
            for variant in entry.core.variants():
                for job in jobs_for(entry, variant, plan.effort, plan.sandbox_for("hardware")):
                    plan.add(job, [job.name])
                    results.append(Path("cores", job.stage, f"{job.name}.json"))
        return results

    def exhibits(self, paper: Paper, evidence: Evidence) -> Iterator[Exhibit]:
        found = _all(evidence)
        tools = found[0].simulation.provenance.tools
        yield Table(
            name="cores",
            label="Our FPGA cores",
            caption=f"Cycles are simulated by Verilator {tools['verilator']}, after a check against the model. "
            f"Resources are synthesised by Yosys {tools['yosys']}, with LUT RAM counted as LUTs; a vendor's tool "
            "would give other counts. Large designs are synthesised at full effort. hardware.csv has every operation.",
            columns=["Core", "Variant", "Operation", "Cycles", *RESOURCES.values(), "Remark"],
            rows=[row for one in found for row in _summary(one)],
        )
        if any(one.routing for one in found):
            text = (
                f"Routed by nextpnr on an ECP5 ({route.DEVICE}), as a stand-in: no open router serves the paper's chip."
            )
        else:
            text = "Skipped: routing runs at full effort."
        yield Note(label="Clock rates", text=text)

    def failed_checks(self, evidence: Evidence) -> Iterable[str]:
        steps = (step for one in _all(evidence) for step in one.steps)
        return [f"the core {step.core} {step.variant}: {step.reason}" for step in steps if step.status == "failed"]


def csv_rows(evidence: Evidence) -> list[Row]:
    return [row for one in _all(evidence) for row in one.rows()] if PartName.HARDWARE in evidence.parts else []


PART = Hardware()
