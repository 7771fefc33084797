"""Table 1 again, on a device of today: its rows, their verdicts, and its normalisation."""

from collections.abc import Iterator
from contextlib import suppress

from noisebench.claims import Question
from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Table, number
from noisebench.gpu.exhibits import measured_on
from noisebench.gpu.records import GpuMeasurement, GpuTimings
from noisebench.outcomes import Context, Outcome
from noisebench.paper.exhibiting import Row
from noisebench.study import Rules

from .experiments import ring

KERNELS = {
    "paper-uncoalesced": "Matrix-vector, uncoalesced",
    "paper-coalesced": "Matrix-vector, coalesced",
    "paper": "Field",
}
IN_C = {"matvec": "paper-matrix", "field": "paper"}

rules = Rules()


def _alone(record: GpuTimings, impl: str) -> GpuMeasurement | None:
    """The paper's rate is that of one product at a time."""
    return next((one for one in record.timed if (one.impl, one.batch) == (impl, 1)), None)


def _measured(claim: Question, evidence: Evidence, kind: str) -> tuple[GpuTimings, float]:
    """The claim's kernel on the first device of this kind that timed it, and its products a second."""
    impl = f"paper-{claim.given['impl']}" if "matvec" in claim.name else "paper"
    records = [GpuTimings.load(path) for path in evidence.files("gpu")]
    for record in records:
        if record.device and record.device.kind == kind and (one := _alone(record, impl)):
            return record, one.per_second.median
    problems = [problem for record in records for problem in record.problems("failed", "skipped")]
    raise Missing(problems[0] if problems else f"needs a {kind.upper()} that runs the kernels")


@rules("t1.hd7950.*.rate", "t1.quadro.*.rate")
def gpu_rate(claim: Question, evidence: Evidence) -> Outcome:
    bound = "Bound to the authors' GPU."
    with suppress(Missing):
        record, rate = _measured(claim, evidence, "gpu")
        return Context(f"{bound} Ours is the same kernel, one product at a time, on {record.where}.", rate)
    record, rate = _measured(claim, evidence, "cpu")
    ours = f"The same kernel makes {number(rate)} products a second on {record.where}, which is a CPU figure."
    return Context(f"{bound} No GPU was measured, so none stands beside it. {ours}")


@rules("t1.i7.*.rate")
def cpu_rate(claim: Question, evidence: Evidence) -> Outcome:
    bound = "Bound to the authors' CPU and to Intel's OpenCL runtime."
    with suppress(Missing):
        record, rate = _measured(claim, evidence, "cpu")
        return Context(f"{bound} Ours is the same kernel, one product at a time, on {record.where}.", rate)
    timing = evidence.timing("comparison", ring(IN_C[claim.name.split(".")[2]], "multiply"))
    ours = f"Ours is the same method in plain C on one core here, built for {timing.isa}."
    return Context(f"{bound} {ours}", 1e9 / timing.nanoseconds.median)


def exhibits(record: GpuTimings) -> Iterator[Table]:
    device = record.device
    assert device
    cores = device.units * device.cores_per_unit if device.cores_per_unit else None
    rows: list[Row] = []
    for impl, title in KERNELS.items():
        alone, batched = _alone(record, impl), record.largest.get(f"{impl} multiply")
        if alone and batched:
            cycles, threads = alone.nanoseconds.median * device.clock_mhz / 1e3, alone.tuning["GROUP"]
            rows.append([title, alone.per_second.median, cycles, threads, cycles * threads / cores if cores else ""])
            rows[-1].append(batched.nanoseconds.median * device.clock_mhz / 1e3)
    if rows:
        yield Table(
            name="table1",
            label="Table 1 on this device",
            caption=f"{measured_on(record)} It has {device.units} units, {cores or 'an unknown number of'} cores and "
            f"{device.memory} bytes. Cycles are time at its stated {device.clock_mhz} MHz. As in the paper, the rate "
            "is that of one product at a time, and the normalised column estimates the cycles a product on a full "
            "device. The last column measures that.",
            columns=["Product", "A second", "Cycles", "Threads", "Cycles x threads / cores", "Cycles in a batch"],
            rows=rows,
        )
