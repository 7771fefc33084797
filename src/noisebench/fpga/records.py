"""What simulation, synthesis and routing leave behind."""

from typing import Literal

from pydantic import BaseModel, Field

from noisebench.fpga.core import Family
from noisebench.records import Provenance, Record

Status = Literal["ok", "failed", "timed out", "does not fit", "tool missing"]


class Step(Record):
    core: str
    variant: str
    parameters: dict[str, int]
    source_digest: str
    provenance: Provenance
    status: Status = "ok"
    reason: str = ""


class Simulation(Step):
    cycles: dict[str, int | float] = Field(default={})  # by operation


class Area(BaseModel):
    lut: int  # logic, LUT RAM and shift registers: 6-input LUTs on xc7, ALUTs on cyclonev, 4-input LUTs on ecp5
    ff: int
    dsp: int
    bram: int  # in BRAM18, M10K or EBR
    cells: dict[str, int]  # as Yosys counted them


class Synthesis(Step):
    family: Family
    area: Area | None = None
    netlist_checked: bool = False


class Routing(Step):
    device: str
    area: Area | None = None
    megahertz: float | None = None
    critical_path: str = ""  # its first and last cell
