"""Reads each set's records into its row, and finds what shows only between sets: the Pareto front, and drops."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from noisebench.cases import baselines
from noisebench.errors import InputError
from noisebench.evaluate.devices import gpu_figures
from noisebench.evaluate.plan import FOLDERS, Plan
from noisebench.evaluate.records import Drop, Evaluation, Result, SetEstimate, SetFigures, Sitting
from noisebench.provenance import commit
from noisebench.records import Speed, Timings
from noisebench.security import Estimate

ROUNDING = 1e-6  # bits


def _take_estimate(one: Result, estimate: Estimate) -> None:
    one.security, one.cheapest, one.complete = estimate.security, estimate.cheapest, estimate.complete
    several = len({cost.problem for cost in estimate.attacks}) > 1
    unfinished = defaultdict(list)
    for cost in estimate.attacks:
        name = cost.name + f" ({cost.problem})" * several + " by lattice-estimator" * cost.backend.startswith("lattice")
        if cost.log2_cost is not None:
            one.attacks[name] = cost.log2_cost
        if cost.status not in ("ok", "inapplicable") and not cost.conditional:
            unfinished[cost.status, cost.counts].append(name)
    for (status, counts), names in unfinished.items():
        one.remark("incomplete" if counts else "ok", f"{status}: {', '.join(names)}")
    if estimate.security is None:
        one.remark("incomplete", "no attack gave a figure")


def _take_timings(one: Result, timings: Timings) -> Sitting:
    own, (chacha20, _) = timings.measurements[: -len(baselines())], timings.measurements[-len(baselines()) :]
    for taken in own:
        if not (speed := Speed.of(taken, timings)):
            one.remark("failed" if taken.status == "failed" else "skipped", f"not timed: {taken.reason}")
            continue
        one.timings.append(speed)
        if taken.fallback:
            one.remark("ok", f"timed as {speed.built_from}/{speed.isa} ({taken.fallback})")
        if taken is own[0]:
            one.speed, one.low, one.high, one.unit = speed.median, speed.low, speed.high, speed.unit
            one.operation, one.vs_chacha20 = speed.operation, speed.vs_chacha20
    baseline = chacha20.time_ns and chacha20.time_ns.median
    return Sitting(provenance=timings.provenance, clock=timings.clock, baseline_nanoseconds=baseline)


def _take(one: Result, path: Path) -> Sitting | None:
    if path.parent.name == FOLDERS["measure"]:
        return _take_timings(one, Timings.load(path))
    if path.parent.name == FOLDERS["estimate"]:
        _take_estimate(one, SetEstimate.load(path).estimate)
    else:
        figures = gpu_figures(path) if path.parent.name == FOLDERS["gpu"] else SetFigures.load(path)
        setattr(one, path.parent.name, figures)
        if figures.failed:
            one.remark("failed", figures.failed)
    return None


def mark_front(results: Iterable[Result]) -> None:
    """Within a scheme, by medians. A set whose estimate is incomplete may be weaker than it looks: it is left out."""
    rivals = defaultdict(list)
    for one in results:
        if one.status == "ok" and one.security is not None and one.speed is not None:
            rivals[one.scheme, one.unit, one.timings[0].cpu].append((-one.security, one.speed, one))
    for group in rivals.values():
        fastest = float("inf")
        for (_, speed), equals in groupby(sorted(group, key=lambda one: one[:2]), key=lambda one: one[:2]):
            for *_, one in equals:
                one.pareto = speed < fastest
            fastest = min(fastest, speed)


def mark_drops(results: Iterable[Result]) -> None:
    """Among sets that differ only in the dimension, which is n or, where there is no n, k."""
    series = defaultdict(list)
    for one in results:
        if one.attacks and (size := next((name for name in "nk" if name in one.parameters), "")):
            series[one.scheme, size, tuple(item for item in one.parameters.items() if item[0] != size)].append(one)
    for (_, size, _), group in series.items():
        last: dict[str, Result] = {}
        for one in sorted(group, key=lambda one: one.parameters[size]):
            for attack, cost in one.attacks.items():
                before, last[attack] = last.get(attack, one), one
                if (bits := before.attacks[attack] - cost) > ROUNDING:
                    smaller, larger = before.parameters[size], one.parameters[size]
                    one.drops.append(Drop(attack=attack, parameter=size, smaller=smaller, larger=larger, bits=bits))


def _give_keys(results: Sequence[Result]) -> None:
    """Lower-case letters, digits and hyphens, which are safe anywhere in TeX."""
    taken: set[str] = set()
    repeats: dict[str, int] = defaultdict(lambda: 1)
    for one in results:
        plain = unicodedata.normalize("NFKD", one.name if one.place else f"{one.scheme} {one.name}")
        one.key = stem = "-".join(re.findall(r"[a-z0-9]+", plain.encode("ascii", "ignore").decode().lower())) or "set"
        while one.key in taken:
            repeats[stem] += 1
            one.key = f"{stem}-{repeats[stem]}"
        taken.add(one.key)


def gather(plan: Plan, out: Path, computed: int) -> Evaluation:
    sittings, everything = {}, [*plan.sets, *plan.published]
    for one in everything:
        for record in one.records:
            path, failure = out / record, record.with_suffix(".failed")
            if (out / failure).exists() and not path.exists():
                cause = (out / failure).read_text(errors="replace").strip().partition("\n")[0]
                one.remark("failed", f"{cause} (see {failure})")
                continue
            try:
                if sitting := _take(one, path):
                    sittings[sitting.provenance.recorded, sitting.baseline_nanoseconds] = sitting
            except InputError as error:
                cause = f"{error}; the next run makes it again" if path.exists() else "its job ended without a result"
                one.remark("failed", cause)
                path.unlink(missing_ok=True)
    mark_front(everything)
    mark_drops(plan.sets)
    _give_keys(everything)
    return Evaluation(
        options=plan.options,
        commit=commit(),
        sets=plan.sets,
        published=plan.published,
        sittings=list(sittings.values()),
        computed=computed,
    )
