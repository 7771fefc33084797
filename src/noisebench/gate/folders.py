"""Compares two output folders of `reproduce`.

Each holds one process of each experiment, from a sitting of its own. The bias of that process cannot be estimated, so
the default tolerance is far wider than for two revisions.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from noisebench.cases import baselines
from noisebench.fpga.records import Simulation, Synthesis
from noisebench.gate import judge
from noisebench.gate.figures import Core, Security
from noisebench.gate.inference import FAMILY_RISK, FEWEST_VALUES, Estimate, judged
from noisebench.gate.rows import Comparison, Row, Verdict, paired
from noisebench.records import Measurement, Timings
from noisebench.security_records import Estimates


@dataclass(frozen=True)
class _Timed:
    record: Measurement
    cpu: str
    logs: list[float]  # of the time for a byte or an operation, in each round
    unit: str


def _times(folder: Path) -> dict[str, _Timed]:
    """Over ChaCha20's time in the same round, where it ran: that takes out the clock rate of the sitting."""
    found, yardstick = {}, baselines()[0].key
    for path in sorted(folder.glob("timings/*/*.json")):
        timings = Timings.load(path)
        scale = next((one for one in timings.measurements if one.key == yardstick and one.samples), None)
        for one in (one for one in timings.measurements if one is not scale):
            per = [sample and sample / scale.work for sample in scale.samples] if scale else [1.0] * len(one.samples)
            logs = [math.log(a / one.work / b) for a, b in zip(one.samples, per, strict=False) if a and b]
            unit = f"{'ChaCha20 bytes' if scale else timings.clock.unit}/{one.per}"
            name = f"{path.parent.name}/{timings.experiment}: {one.key}"
            found[name] = _Timed(one, timings.provenance.machine.cpu, logs, unit)
    return found


def _time_row(name: str, base: _Timed, head: _Timed, risk: float, tolerance: float) -> list[Row]:
    row = Row(kind="time", name=name, verdict=Verdict.NOT_COMPARABLE)
    if found := judge.by_status((base.record.status, base.record.reason), (head.record.status, head.record.reason)):
        row.verdict, row.reason = found
    elif base.cpu != head.cpu:
        row.reason = f"another CPU: {base.cpu}, then {head.cpu}"
    elif base.unit != head.unit:
        row.reason = f"another unit: {base.unit}, then {head.unit}"
    elif min(len(base.logs), len(head.logs)) < FEWEST_VALUES:
        row.verdict, row.reason = Verdict.INCONCLUSIVE, "too few samples"
    else:
        before, after = Estimate.of(base.logs, risk), Estimate.of(head.logs, risk)
        digests = [one.record.build and one.record.build.sha256 for one in (base, head)]
        row.verdict, row.reason = judged(after - before, tolerance, bool(digests[0]) and digests[0] == digests[1])
        row.base, row.head, row.unit = math.exp(before.centre), math.exp(after.centre), head.unit
        row.change = (after - before).change
    return [row]


def _security(folder: Path) -> dict[str, Security]:
    return {
        f"{record.scheme} {one.name} {model}": Security(bits=it.security, cheapest=it.cheapest, complete=it.complete)
        for record in map(Estimates.load, sorted(folder.glob("estimates/**/*.json")))
        for one in record.sets
        for model, it in one.estimates.items()
    }


def _cores(folder: Path) -> dict[str, Core]:
    steps = defaultdict(list)
    for stage, record in (("simulate", Simulation), ("synthesise", Synthesis)):
        for step in map(record.load, sorted(folder.glob(f"cores/{stage}/*.json"))):
            steps[f"{step.core} {step.variant}"].append(step.model_dump())
    return {name: Core.of(found) for name, found in steps.items()}


def compare_folders(base: Path, head: Path, tolerance: float) -> Comparison:
    before, after = _times(base), _times(head)
    risk = FAMILY_RISK / max(len(before.keys() & after.keys()), 1)
    rows = [
        *paired("time", before, after, partial(_time_row, risk=risk, tolerance=tolerance)),
        *paired("cycles", _cores(base), _cores(head), judge.core_rows),
        *paired("security", _security(base), _security(head), judge.security_row),
        Row(kind="instructions", name="all", verdict=Verdict.SKIPPED, reason="a result folder holds no counts"),
        Row(kind="output", name="all", verdict=Verdict.SKIPPED, reason="a result folder holds no outputs"),
    ]
    note = (
        "The times come from two sittings. The intervals cover the samples of each, and not what differs between two "
        f"processes. A time has regressed if its interval lies above {tolerance:+.1%}, and is ok if it lies below "
        f"{2 * tolerance:+.1%}. Compare two revisions to see smaller changes."
    )
    return Comparison(base=str(base), head=str(head), notes=[note], rows=rows)
