"""What a comparison finds: a row for each figure, and the exit code that follows from them."""

from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from typing import Literal, TypeVar

from pydantic import BaseModel, computed_field

from noisebench.records import Record

Kind = Literal["time", "instructions", "output", "cycles", "area", "security"]
T = TypeVar("T")


class Verdict(StrEnum):
    """The gravest first."""

    FAILED = "failed"
    REGRESSED = "regressed"
    CHANGED = "changed"
    NOT_COMPARABLE = "not comparable"
    INCONCLUSIVE = "inconclusive"
    IMPROVED = "improved"
    OK = "ok"
    SKIPPED = "skipped"

    @property
    def is_finding(self) -> bool:
        return self in (Verdict.FAILED, Verdict.REGRESSED, Verdict.CHANGED)

    @property
    def is_open(self) -> bool:
        return self in (Verdict.NOT_COMPARABLE, Verdict.INCONCLUSIVE)


class Change(BaseModel):
    """HEAD over BASE, less 1. A figure that is counted has no interval."""

    estimate: float
    low: float | None = None
    high: float | None = None


class Row(BaseModel):
    kind: Kind
    name: str
    verdict: Verdict
    reason: str = ""
    base: int | float | str | None = None
    head: int | float | str | None = None
    unit: str = ""
    change: Change | None = None
    ratios: list[float] = []  # HEAD's time over BASE's, in each process


class Comparison(Record):
    base: str
    head: str
    notes: list[str]  # how the figures were got
    rows: list[Row]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def exit_code(self) -> int:
        if any(row.verdict.is_finding for row in self.rows):
            return 1
        nothing_compared = all(row.verdict == Verdict.SKIPPED for row in self.rows)
        return 3 if nothing_compared or any(row.verdict.is_open for row in self.rows) else 0


def paired(
    kind: Kind, base: Mapping[str, T], head: Mapping[str, T], judge: Callable[[str, T, T], list[Row]]
) -> Iterator[Row]:
    """What only one side has is not comparable, whichever side that is."""
    for name in {**base, **head}:
        if name in base and name in head:
            yield from judge(name, base[name], head[name])
        else:
            reason = f"only {'BASE' if name in base else 'HEAD'} has it"
            yield Row(kind=kind, name=name, verdict=Verdict.NOT_COMPARABLE, reason=reason)
