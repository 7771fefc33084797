"""The record of one scheme's kernels on one device. `sitting` writes it, and docs/gpu.md describes it."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, NonNegativeInt, model_validator

from noisebench.gpu.device import Description
from noisebench.records import Interval, Provenance, Record
from noisebench.stats import median_interval, paired_ratio

Status = Literal["ok", "skipped", "failed"]
Samples = list[Annotated[float, Field(ge=0, allow_inf_nan=False)]]


class GpuMeasurement(BaseModel):
    impl: str
    operation: str
    method: str
    leaks: str
    per: Literal["byte", "op"]
    stage: Literal["tuning", "timing"]
    status: Status
    reason: str
    tuning: dict[str, int]
    batch: NonNegativeInt
    pieces: int  # more than one, if the batch did not fit on the device
    work: NonNegativeInt  # bytes or operations in the batch
    integer_operations: int | None  # for one item, counted from the algorithm
    key_seconds: float
    build_seconds: float
    upload_ns: Samples  # one for each round
    kernel_ns: Samples
    download_ns: Samples

    @model_validator(mode="after")
    def _has_samples(self) -> Self:
        if not len(self.upload_ns) == len(self.kernel_ns) == len(self.download_ns):
            raise ValueError("upload_ns, kernel_ns and download_ns must have a sample for each round")
        if (self.kernel_ns or (self.stage, self.status) == ("timing", "ok")) and not (
            self.work and any(self.kernel_ns)
        ):
            raise ValueError("a timed case needs work, and samples above zero")
        return self

    @property
    def name(self) -> str:
        return f"{self.impl} {self.operation}"

    @property
    def nanoseconds(self) -> Interval:
        """On the device, for one byte or operation. A launch too short for the clock is left out."""
        return median_interval(sample or None for sample in self.kernel_ns) * (1 / self.work)

    @property
    def with_transfers(self) -> Interval:
        rounds = zip(self.upload_ns, self.kernel_ns, self.download_ns, strict=True)
        return median_interval(map(sum, rounds)) * (1 / self.work)

    @property
    def per_second(self) -> Interval:
        return self.nanoseconds.inverse() * 1e9

    def times_as_fast_as(self, other: "GpuMeasurement") -> Interval:
        return paired_ratio(other.kernel_ns, self.kernel_ns) * (self.work / other.work)


class GpuTimings(Record):
    scheme: str
    parameters: dict[str, int | float | str]
    backend: Literal["opencl", "cuda"]
    effort: str
    source_digest: str
    provenance: Provenance
    status: Status
    reason: str = ""  # why nothing ran
    device: Description | None = None
    clock: str = ""
    open_seconds: float = 0  # to load the backend and open the device
    checked_batches: list[int] = Field(default=[])  # besides each batch that was timed
    measurements: list[GpuMeasurement] = Field(default=[])

    @model_validator(mode="after")
    def _has_device(self) -> Self:
        if (self.status == "ok") != (self.device is not None):
            raise ValueError("a record names its device exactly if its status is ok")
        return self

    @property
    def timed(self) -> list[GpuMeasurement]:
        return [one for one in self.measurements if (one.stage, one.status) == ("timing", "ok")]

    @property
    def largest(self) -> dict[str, GpuMeasurement]:
        """Each kernel at its largest batch, by name."""
        batches = {one.name: one for one in self.measurements if one.stage == "timing"}  # they are in rising order
        return {name: one for name, one in batches.items() if one.status == "ok"}

    @property
    def where(self) -> str:
        return f"{self.device.label}, under {self.device.driver}" if self.device else self.backend

    def problems(self, *statuses: Status) -> list[str]:
        found = [f"{self.scheme} on {self.backend}: {self.reason}"] if self.status in statuses else []
        found += [
            f"{self.scheme} {one.name} on {self.where}: {one.reason}"
            for one in self.measurements
            if one.status in statuses
        ]
        return list(dict.fromkeys(found))

    def integer_share(self, one: GpuMeasurement) -> float | None:
        """The measured rate times a modelled count, over what the integer units can do at the device's stated clock."""
        device = self.device
        if not (device and device.integer_lanes and device.clock_mhz and one.integer_operations):
            return None
        limit = device.units * device.integer_lanes * device.clock_mhz * 1e6
        return one.per_second.median * one.batch / one.work * one.integer_operations / limit
