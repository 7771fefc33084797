"""What a leak check leaves behind. docs/leaks.md describes the fields."""

from typing import Literal

from pydantic import BaseModel, computed_field

from noisebench.records import Build, Provenance, Record

Verdict = Literal["no leak found", "declared leak", "leak found", "skipped", "failed"]


class Place(BaseModel):
    offset: int | None = None  # in the binary
    function: str = ""
    source: str = ""  # file:line
    instruction: str = ""

    @property
    def where(self) -> str:
        return f"{self.function} ({self.source})" if self.source else self.function


class Finding(Place):
    kind: Literal["branch", "address", "division", "timing"]
    operation: str  # the call in which it was first seen
    declared: bool = False  # it follows from what an NB_DECLARED_LEAK gives away


class Division(Place):
    operands: Literal["secret", "public", "public at first", "not seen to vary", "not reached", "not judged"]


class Mark(Place):
    kind: Literal["public", "declared"]
    what: str


class TimingTest(BaseModel):
    """One call of one operation's workload."""

    workload: str
    operation: str
    pairs: int
    statistic: float  # the largest in size
    repeated: float | None = None  # the same statistic on fresh samples, if the first was above the threshold
    leaks: bool = False
    median: float
    difference: float  # the median of the fixed secret's time less the other's
    unit: str


class BuildCheck(BaseModel):
    scheme: str
    parameters: dict[str, int | float | str]
    impl: str
    isa: str
    compiler: str  # with its level; empty if the instruction set was skipped
    build: Build | None = None
    status: Literal["ok", "skipped", "failed"] = "ok"
    reason: str = ""  # why it was skipped, how it failed, or why valgrind could not run it
    secret_inputs: list[str] = []
    tracked: bool = False
    findings: list[Finding] = []
    divisions: list[Division] = []
    marks: list[Mark] = []
    timing: list[TimingTest] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Verdict:
        if any(not finding.declared for finding in self.findings):
            return "leak found"
        if self.status != "ok":
            return self.status
        # Where nothing is tracked, a quiet timing test does not outweigh the author's word.
        if self.findings or (not self.tracked and any(mark.kind == "declared" for mark in self.marks)):
            return "declared leak"
        return "no leak found"

    @computed_field  # type: ignore[prop-decorator]
    @property
    def method(self) -> str:
        if self.tracked:
            return "tracking and timing test" if self.timing else "tracking only"
        return "timing test only" if self.timing else ""


class Leaks(Record):
    provenance: Provenance
    checks: list[BuildCheck]
