"""Verdicts on the figures that do not vary from run to run."""

from collections.abc import Mapping
from functools import partial

from noisebench.gate.figures import Benchmark, Core, Security
from noisebench.gate.rows import Change, Kind, Row, Verdict, paired

# Counts move a little with the alignment that memcpy meets, and synthesis with the mere order of its input.
TOLERANCES: dict[Kind, float] = {"instructions": 0.01, "cycles": 0, "area": 0.02}
SECURITY_BITS = 0.05


def counted(kind: Kind, name: str, base: float, head: float, unit: str = "") -> list[Row]:
    allowed = TOLERANCES[kind] * base
    verdict = Verdict.REGRESSED if head > base + allowed else Verdict.IMPROVED if head < base - allowed else Verdict.OK
    change = Change(estimate=head / base - 1) if base else None
    return [Row(kind=kind, name=name, verdict=verdict, base=base, head=head, unit=unit, change=change)]


def by_status(base: tuple[str, str], head: tuple[str, str]) -> tuple[Verdict, str] | None:
    """From each side's (status, reason). None if both ran."""
    if head[0] == "failed":
        return Verdict.FAILED, head[1]
    if base[0] == head[0] == "ok":
        return None
    if base[0] == head[0] == "skipped":
        return Verdict.SKIPPED, head[1]
    side, (status, reason) = ("BASE", base) if base[0] != "ok" else ("HEAD", head)
    return Verdict.NOT_COMPARABLE, f"{status} in {side}: {reason}"


def obstacle(base: Benchmark, head: Benchmark) -> tuple[Verdict, str] | None:
    """Why two benchmarks cannot be set side by side, if so."""
    if found := by_status((base.status, base.reason), (head.status, head.reason)):
        return found
    return None if base.workload == head.workload else (Verdict.NOT_COMPARABLE, "its parameters or inputs changed")


def output_rows(base: Mapping[str, Benchmark], head: Mapping[str, Benchmark]) -> list[Row]:
    """These also say which benchmarks could not be compared at all."""

    def judge(name: str, before: Benchmark, after: Benchmark) -> list[Row]:
        if found := obstacle(before, after):
            return [Row(kind="output", name=name, verdict=found[0], reason=found[1])]
        verdict = Verdict.OK if before.output == after.output else Verdict.CHANGED
        row = Row(kind="output", name=name, verdict=verdict, base=before.output, head=after.output, unit="SHA-256")
        return [row] if before.output or after.output else []

    return list(paired("output", base, head, judge))


def instruction_row(name: str, base: Benchmark, head: Benchmark, if_uncounted: Verdict) -> Row:
    if found := obstacle(base, head):
        return Row(kind="instructions", name=name, verdict=found[0], reason=found[1])
    if base.instructions is None or head.instructions is None:
        return Row(kind="instructions", name=name, verdict=if_uncounted, reason=head.uncounted or base.uncounted)
    unit = f"instructions/{head.per}, {head.isa}"
    before, after = base.instructions / (base.passes * base.work), head.instructions / (head.passes * head.work)
    (row,) = counted("instructions", name, before, after, unit)
    row.reason = "" if base.isa == head.isa else f"BASE was built for {base.isa}"
    return row


def security_row(name: str, base: Security, head: Security) -> list[Row]:
    """A rise is flagged as a fall is: somebody has quoted the old figure."""
    if base.bits is None or head.bits is None:
        moved = base.bits != head.bits
    else:
        moved = abs(head.bits - base.bits) > SECURITY_BITS
    reasons = [f"cheapest attack: {head.cheapest}, was {base.cheapest}"] * (base.cheapest != head.cheapest)
    reasons += [f"incomplete in {side}" for side, one in (("BASE", base), ("HEAD", head)) if not one.complete]
    verdict = Verdict.CHANGED if moved or base.complete != head.complete else Verdict.OK
    reason = "; ".join(reasons)
    return [
        Row(kind="security", name=name, verdict=verdict, reason=reason, base=base.bits, head=head.bits, unit="bits")
    ]


def core_rows(name: str, base: Core, head: Core) -> list[Row]:
    if found := by_status((base.status, base.reason), (head.status, head.reason)):
        return [Row(kind="cycles", name=name, verdict=found[0], reason=found[1])]
    rows = [
        *paired("cycles", base.cycles, head.cycles, partial(counted, "cycles", unit="cycles, simulated")),
        *paired("area", base.area, head.area, partial(counted, "area", unit="cells, synthesised")),
    ]
    return [row.model_copy(update={"name": f"{name} {row.name}"}) for row in rows]


def untouched(kind: Kind, name: str, what: str = "sources and tools") -> Row:
    return Row(kind=kind, name=name, verdict=Verdict.OK, reason=f"same {what}, so not run")
