"""What is known of one side of a comparison."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

RESOURCES = ("lut", "ff", "dsp", "bram")


class Benchmark(BaseModel):
    """One operation of one build, on its scheme's main set. A baseline keeps only what holds on other machines."""

    status: Literal["ok", "skipped", "failed"] = "ok"
    reason: str = ""
    isa: str = ""
    workload: str = ""  # a digest of the parameters and the inputs
    output: str = ""  # a digest of what the workload returns, if it returns anything
    work: int = Field(1, gt=0)  # bytes or operations in one pass
    per: Literal["byte", "op"] = "op"
    passes: int = Field(1, gt=0)  # that are counted
    instructions: int | None = Field(None, gt=0)  # in those passes
    uncounted: str = ""  # why there is no count

    library: Path = Field(Path(), exclude=True)
    code: str = Field("", exclude=True)  # a digest of the library as it is loaded
    secondary: bool = Field(False, exclude=True)  # `ref`, or a wrapper of a library: measured only if it changed
    parameters: str = Field("", exclude=True)  # as the driver's `open` takes them
    commands: list[str] = Field([], exclude=True)  # to the driver: they prepare, and define the timed case


class Security(BaseModel):
    bits: float | None
    cheapest: str | None
    complete: bool


class Core(BaseModel):
    """One variant of an FPGA core."""

    digest: str = ""  # of its sources and its tools
    status: Literal["ok", "unfinished", "failed"] = "ok"
    reason: str = ""
    cycles: dict[str, int | float] = {}  # by operation
    area: dict[str, int] = {}  # by "family resource"

    @classmethod
    def of(cls, steps: Iterable[Mapping[str, Any]], digest: str = "") -> "Core":
        """From the records of its simulation and its syntheses."""
        core = cls(digest=digest)
        for step in steps:
            if step["status"] != "ok" and core.status != "failed":
                core.status = "failed" if step["status"] == "failed" else "unfinished"
                core.reason = f"{step.get('family', 'simulation')}: {step['status']}: {step['reason']}"
            core.cycles |= step.get("cycles", {})
            core.area |= {f"{step['family']} {name}": step["area"][name] for name in RESOURCES if step.get("area")}
        return core
