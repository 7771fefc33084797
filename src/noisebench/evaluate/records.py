"""What an evaluation leaves behind. docs/evaluate.md describes the fields."""

from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from noisebench.options import Containers, CostModel
from noisebench.parameters import Value
from noisebench.records import Clock, Provenance, Record, Speed
from noisebench.security import Estimate

EVALUATION = Path("evaluation.json")
Status = Literal["ok", "skipped", "incomplete", "invalid", "failed"]  # from the best to the worst
Cells = dict[str, Value]


class Options(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cost_model: CostModel = CostModel.MATZOV
    estimates_only: bool = False
    published: bool = True  # also time and estimate the scheme's published sets
    impl: str | None = None
    operation: str | None = None  # the one that `speed` is of; by default the scheme's first
    hardware: bool = False
    device: str | None = None
    containers: Containers = Containers.AUTO
    profile: str | None = None  # a Snakemake profile; without one, the jobs run in this process and its children


class SetEstimate(Record):
    source_digest: str
    commit: str
    estimate: Estimate


class SetFigures(Record):
    """Of a set on an FPGA or a GPU, as rows of a table."""

    rows: list[Cells] = Field(default=[])
    skipped: str = ""
    failed: str = ""


class Drop(BaseModel):
    """An attack is cheaper on a set than on the next smaller one, all else being equal."""

    attack: str
    parameter: str
    smaller: Value
    larger: Value
    bits: float


class Result(BaseModel):
    """One set."""

    name: str
    key: str = ""  # its name in macros.tex
    scheme: str
    parameters: dict[str, Value]
    place: str = ""
    swept: tuple[str, ...] = ()
    published: str | None = None  # the name of the published set that it is
    status: Status = "ok"
    reason: str = ""
    security: float | None = None
    cost_model: CostModel
    complete: bool = False
    cheapest: str | None = None
    attacks: dict[str, float] = {}  # log2 of the cost of each one that has a figure, conditional or not
    drops: list[Drop] = []
    speed: float | None = None  # the first of `timings`, as are the next five
    low: float | None = None
    high: float | None = None
    unit: str | None = None
    operation: str | None = None
    vs_chacha20: float | None = None
    timings: list[Speed] = []
    pareto: bool = False
    hardware: SetFigures | None = None
    gpu: SetFigures | None = None
    records: list[Path] = []  # with the raw samples, and every attack's assumptions

    def remark(self, status: Status, reason: str) -> None:
        self.status = max(self.status, status, key=get_args(Status).index)
        if reason not in self.reason:
            self.reason = f"{self.reason}; {reason}".removeprefix("; ")


class Sitting(BaseModel):
    """The circumstances of the timings that were taken together."""

    provenance: Provenance
    clock: Clock
    baseline_nanoseconds: float | None  # for a byte of ChaCha20


class Evaluation(Record):
    options: Options
    commit: str
    sets: list[Result]  # the user's, in order
    published: list[Result]  # those that are not among the user's
    sittings: list[Sitting]
    computed: int  # results that this run made and did not find
