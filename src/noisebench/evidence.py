"""The results of a run, as a paper's rules and exhibits read them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from noisebench.cases import Case
from noisebench.claims import Claim
from noisebench.records import Clock, Interval, Measurement, Provenance, Record, Timings
from noisebench.stats import time_ratio


class Missing(Exception):
    """A result is not there. Raised inside a rule, it makes the verdict `skipped`, with this reason."""


class Computed(Record):
    """The answer of one of a paper's computations."""

    name: str
    source_digest: str
    provenance: Provenance | None = None
    values: dict[str, Any]


@dataclass(frozen=True)
class Timing:
    """One measurement. Every figure is for one byte or one operation."""

    record: Measurement
    clock: Clock
    time: Interval  # in clock.unit
    nanoseconds: Interval

    @property
    def megabytes_per_second(self) -> Interval:
        return self.nanoseconds.inverse() * 1e3

    @property
    def cycles(self) -> Interval:
        """Core cycles, for comparing with a paper's. Say how they were got with `cycles_method`."""
        if self.clock.unit == "cycles":
            return self.time
        if self.clock.cycles_per_unit is None:
            raise Missing("core cycles are unknown for this clock")
        return self.time * self.clock.cycles_per_unit.median

    @property
    def cycles_method(self) -> str:
        if self.clock.unit == "cycles" or self.clock.cycles_per_unit is None:
            return "counted core cycles"
        return f"core cycles estimated as {self.clock.unit} x {self.clock.cycles_per_unit.median:.2f}"

    @property
    def isa(self) -> str:
        return self.record.build.isa if self.record.build else ""


@dataclass
class Evidence:
    timings: Mapping[str, Timings]
    computations: Mapping[str, Computed]
    claims: Mapping[str, Claim]
    judging: str = ""  # the id of the claim that is being judged
    consulted: list[tuple[str, str]] = field(default_factory=list)  # (experiment, case), for `explain`
    parts: Mapping[str, list[Path]] = field(default_factory=dict)

    def files(self, part: str) -> list[Path]:
        """The results of one of `noisebench.parts`."""
        if part not in self.parts:
            raise Missing(f"needs the {part} part, which this run left out")
        return self.parts[part]

    def timing(self, experiment: str, case: Case) -> Timing:
        if experiment not in self.timings:
            raise Missing(f"needs the experiment {experiment}, which `noisebench reproduce` runs")
        found = {one.key: one for one in self.timings[experiment].measurements}[case.key]
        if found.time is None or found.time_ns is None:
            raise Missing(found.reason if found.status == "skipped" else f"{case.key} failed its check: {found.reason}")
        if (experiment, case.key) not in self.consulted:
            self.consulted.append((experiment, case.key))
        return Timing(found, self.timings[experiment].clock, found.time, found.time_ns)

    def find(self, experiment: str, case: Case) -> Timing | None:
        """For a sweep, where a missing point is left out."""
        try:
            return self.timing(experiment, case)
        except Missing:
            return None

    def ratio(self, experiment: str, above: Case, below: Case) -> Interval:
        """The time of `above` over that of `below`, each for one byte or operation, paired round by round."""
        return time_ratio(self.timing(experiment, above).record, self.timing(experiment, below).record)

    def computed(self, name: str) -> dict[str, Any]:
        if name not in self.computations:
            raise Missing(f"needs the computation {name}, which `noisebench reproduce` runs")
        return self.computations[name].values

    def published(self, claim_id: str) -> float:
        """Another of the paper's figures, for a claim whose basis is `arithmetic`."""
        if claim_id == self.judging:
            raise ValueError(f"the rule for {claim_id} asked for its own published value")
        return float(self.claims[claim_id].value)
