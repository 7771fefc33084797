"""The JSON records that a run leaves behind. docs/results.md describes the format."""

import json
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from noisebench.errors import InputError
from noisebench.files import write_atomically

FORMAT_VERSION = 1


class Record(BaseModel):
    """A file of its own."""

    format: int = FORMAT_VERSION

    def save(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json() + "\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            content = json.loads(path.read_bytes())
            if content["format"] > FORMAT_VERSION:
                raise InputError(f"{path}: format {content['format']} is newer than this noisebench can read")
            return cls.model_validate(content)
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        except ValidationError as error:
            fault = error.errors()[0]
            raise InputError(f"{path}: damaged: field {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(f"{path}: damaged, or not a noisebench record: {error}") from None


class Interval(BaseModel):
    """A median and its 95% confidence interval."""

    median: float
    low: float
    high: float

    def __mul__(self, factor: float) -> "Interval":
        return Interval(median=self.median * factor, low=self.low * factor, high=self.high * factor)

    def inverse(self) -> "Interval":
        return Interval(median=1 / self.median, low=1 / self.high, high=1 / self.low)


class Machine(BaseModel):
    cpu: str
    architecture: str
    features: list[str]
    cores: int
    kernel: str


class Provenance(BaseModel):
    commit: str  # with "+changes" if the working tree differed, or the version of an installed package
    recorded: str
    machine: Machine
    environment: Literal["docker", "host"]
    image: str | None  # the image's digest
    tools: dict[str, str]


class Build(Record):
    scheme: str
    impl: str
    isa: str
    source_digest: str
    compiler: str
    flags: list[str]
    image: str | None
    sha256: str  # of the binary


class Usage(BaseModel):
    """What a process cost, measured where it ran: outside a container, only the client would be seen."""

    cpu_seconds: float
    peak_megabytes: float


class Subject(BaseModel):
    """What was verified or timed."""

    key: str
    scheme: str
    parameters: dict[str, int | float | str]
    impl: str
    operation: str
    threads: int
    status: Literal["ok", "skipped", "failed"]
    reason: str = ""  # why it was skipped, or how it failed
    fallback: str = ""  # why another build than the best one ran
    build: Build | None = None  # its impl is `ref` where the asked one could not take the parameters


class Verification(Record):
    provenance: Provenance
    subjects: list[Subject]


class Clock(BaseModel):
    name: str
    unit: Literal["cycles", "ticks", "ns", "s"]
    refused: list[str] = []
    cycles_per_unit: Interval | None = None  # from a chain of instructions of known latency


class Measurement(Subject):
    per: Literal["byte", "op"] = "op"
    work: int = 0  # bytes or operations in one sample
    samples: list[float | None] = []  # in the clock's unit, one for each round; None if the clock ran backwards
    nanoseconds: list[float] = []
    time: Interval | None = None  # for one byte or operation, in the clock's unit
    time_ns: Interval | None = None
    vs_chacha20: Interval | None = None
    vs_aes: Interval | None = None
    profile: dict[str, int] = {}  # samples by call stack, "outer;inner", if the experiment asks for them


class Timings(Record):
    """One experiment: cases timed in one process, or whole commands timed by hyperfine."""

    experiment: str
    provenance: Provenance
    clock: Clock
    usage: Usage | None = None
    measurements: list[Measurement]


class Speed(BaseModel):
    """A measurement's figures without its samples, as the commands give them."""

    operation: str
    impl: str
    built_from: str
    isa: str
    fallback: str
    unit: str
    median: float
    low: float
    high: float
    nanoseconds: float
    vs_chacha20: float | None
    vs_aes: float | None
    clock: str
    cpu: str

    @classmethod
    def of(cls, taken: Measurement, timings: Timings) -> Self | None:
        """None if it was not timed."""
        if not (taken.build and taken.time and taken.time_ns):
            return None
        return cls(
            **taken.model_dump(include={"operation", "impl", "fallback"}),
            **taken.time.model_dump(),
            built_from=taken.build.impl,
            isa=taken.build.isa,
            unit=f"{timings.clock.unit}/{taken.per}",
            nanoseconds=taken.time_ns.median,
            vs_chacha20=taken.vs_chacha20 and taken.vs_chacha20.median,
            vs_aes=taken.vs_aes and taken.vs_aes.median,
            clock=timings.clock.name,
            cpu=timings.provenance.machine.cpu,
        )
