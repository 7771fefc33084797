"""An evaluation's tables, figures and notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from noisebench.evaluate.records import Evaluation, Result, SetFigures
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table, number, with_interval
from noisebench.parameters import as_words

MAX_SHOWN = 200  # rows of a table; evaluation.csv has them all
MAX_LABELLED = 40  # points; of more, only those on the front are named
MAX_SERIES = 6
DRIFT = 1.1
Key = TypeVar("Key", bound=Hashable)
Rows = list[list[str | int | float]]


def grouped(results: Iterable[Result], key: Callable[[Result], Key]) -> dict[Key, list[Result]]:
    groups = defaultdict(list)
    for one in results:
        groups[key(one)].append(one)
    return groups


def security_text(one: Result) -> str:
    return "" if one.security is None else f"{one.security:.1f}{'' if one.complete else ' (incomplete)'}"


def drop_text(one: Result) -> str:
    steps = defaultdict(list)
    for drop in one.drops:
        step = f"from {drop.parameter}={drop.smaller} to {drop.larger}"
        steps[step].append(f"{drop.attack} by {number(drop.bits, 2)}")
    return "; ".join(f"{step}, in bits: {', '.join(attacks)}" for step, attacks in steps.items())


def headline(evaluation: Evaluation) -> str:
    counts = Counter(one.status for one in evaluation.sets)
    parts = ", ".join(f"{count} {status}" for status, count in counts.most_common())
    return f"{counts.total()} parameter set{'s' * (counts.total() != 1)}: {parts}."


def shown(results: Sequence[Result]) -> list[Result]:
    """The first few, and the front."""
    return [one for index, one in enumerate(results) if index < MAX_SHOWN or one.pareto]


def _file_name(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9_]+", text.lower()))


def _table(name: str, label: str, caption: str, columns: list[str], rows: Rows, total: int = 0) -> Iterator[Table]:
    if not total:
        total, rows = len(rows), rows[:MAX_SHOWN]
    more = f" These are {len(rows)} of {total} rows; evaluation.json has them all." * (len(rows) < total)
    if rows:
        name = _file_name(name)
        yield Table(name=name, label=label, caption=caption + more, columns=columns, rows=rows)


def _sets_table(name: str, label: str, results: Sequence[Result]) -> Iterator[Table]:
    """Parameters that all the sets share go into the caption."""
    names = list(dict.fromkeys(name for one in results for name in one.parameters))
    varied = [name for name in names if len({one.parameters.get(name) for one in results}) > 1]
    timed = next((one for one in results if one.speed is not None), None)
    caption = f"Security is in bits, and modelled ({results[0].cost_model} costs for lattices)."
    columns = ["Set", *varied, "Security", "Cheapest attack"]
    if timed:
        caption += (
            f" Time is measured, for {timed.operation} ({timed.timings[0].impl}) in {timed.unit}, with its 95% "
            f"interval; the ratio is to OpenSSL's ChaCha20 for one byte, on the same {timed.timings[0].cpu}. "
            "A star marks the Pareto front."
        )
        columns[-1:] = ["Time", "Ratio"]
    if shared := {name: results[0].parameters[name] for name in names if name not in varied}:
        caption = f"With {as_words(shared)}. {caption}"

    def row(one: Result) -> list[str | int | float]:
        start = [one.name + " *" * one.pareto, *(str(one.parameters.get(name, "")) for name in varied)]
        if not timed:
            return [*start, security_text(one), one.cheapest or ""]
        if one.speed is None:
            return [*start, security_text(one), "not timed", ""]
        speed = one.timings[0]
        unit, build = f" {one.unit}" * (one.unit != timed.unit), f" ({speed.built_from})" * bool(speed.fallback)
        return [*start, security_text(one), with_interval(speed) + unit + build, one.vs_chacha20 or ""]

    yield from _table(name, label, caption, columns, list(map(row, shown(results))), len(results))


def _trade_off(operation: str, unit: str, results: Sequence[Result], model: str) -> Figure:
    points = [
        Point(
            x=one.security or 0,
            y=one.speed or 0,
            low=one.low,
            high=one.high,
            series=one.scheme + " (estimate incomplete)" * (not one.complete),
            label=one.name if one.pareto or len(results) <= MAX_LABELLED else "",
            published=bool(one.published),
            front=one.pareto,
        )
        for one in sorted(results, key=lambda one: (not one.place, not one.pareto))  # the order of claims to a label
    ]
    xs, ys = [float(point.x) for point in points], [point.y for point in points]
    return Figure(
        kind="points",
        name=_file_name(f"trade-off {operation} {unit}"),
        label=f"Speed against security: {operation}",
        caption="Measured medians with 95% intervals, against modelled security. Lower and further right is better. "
        "Published sets are hollow, and are timed and estimated here as the others are, so they stand at our figures "
        "and not at their authors'. A ring marks a set that no other set of its scheme beats on both counts.",
        x_label=f"Security today (bits, {model})",
        y_label=f"Time of {operation} ({unit})",
        points=points,
        log2_x=0 < 8 * min(xs) < max(xs),
        log_y=4 * min(ys) < max(ys),
    )


def _sweep(index: int, results: Sequence[Result]) -> Iterator[Figure]:
    """Security along the numeric parameter that takes the most values."""
    first = results[0]
    numeric = [name for name in first.swept if all(isinstance(r.parameters.get(name), int | float) for r in results)]
    if not numeric or len(results) < 2:
        return
    axis = max(numeric, key=lambda name: len({one.parameters[name] for one in results}))
    others = [name for name in first.swept if name != axis]
    lines = grouped(results, lambda one: as_words({name: one.parameters.get(name, "") for name in others}))
    kept = list(lines)[:: -(-len(lines) // MAX_SERIES)]
    points = [
        Point(x=one.parameters[axis], y=one.security or 0, series=name)
        for name in kept
        for one in lines[name][:: -(-len(lines[name]) // MAX_SHOWN)]
        if abs(float(str(one.parameters[axis]))) < 1e300
    ]
    if points:
        xs = [float(point.x) for point in points]
        fixed = as_words({name: value for name, value in first.parameters.items() if name not in first.swept})
        yield Figure(
            kind="lines",
            name=f"sweep-{index}",
            label=f"Security of {first.scheme} along {axis}",
            caption=f"Modelled{f', with {fixed}' * bool(fixed)}. Incomplete estimates are left out."
            + f" These are {len(points)} of the sweep's {len(results)} sets." * (len(points) < len(results)),
            x_label=axis,
            y_label=f"Security today (bits, {first.cost_model})",
            points=[point.model_copy(update={"x": x}) for point, x in zip(points, xs, strict=True)]
            if max(xs) > 2**53
            else points,
            log2_x=0 < 16 * min(xs) <= max(xs) and len(set(xs)) < 40,
        )


def _device_exhibits(name: str, label: str, caption: str, found: Sequence[tuple[str, SetFigures]]) -> Iterator[Exhibit]:
    columns = list(dict.fromkeys(column for _, figures in found for row in figures.rows for column in row))
    rows: Rows = [[name, *(row.get(c, "") for c in columns)] for name, figures in found for row in figures.rows]
    yield from _table(name, label, caption, ["Set", *columns], rows)
    if reasons := Counter(figures.skipped for _, figures in found if figures.skipped):
        text = "; ".join(f"{reason} ({count} of the sets)" for reason, count in reasons.items())
        yield Note(label=f"{label}: skipped", text=f"{text}.")


def results(evaluation: Evaluation) -> Iterator[Exhibit]:
    valid = [one for one in evaluation.sets if one.status != "invalid"]
    plotted = [one for one in valid + evaluation.published if one.speed is not None and one.security is not None]
    for (operation, unit), group in grouped(plotted, lambda one: (one.operation or "", one.unit or "")).items():
        yield _trade_off(operation, unit, group, evaluation.options.cost_model)
    for scheme, group in grouped(valid, lambda one: one.scheme).items():
        yield from _sets_table(scheme, f"Parameter sets of {scheme}", group)
    for scheme, group in grouped(evaluation.published, lambda one: one.scheme).items():
        yield from _sets_table(f"{scheme}-published", f"Published sets of {scheme}", group)
    swept = (one for one in valid if one.swept and one.complete and one.security is not None)
    sweeps = list(grouped(swept, lambda one: (one.place, one.scheme)).values())
    for index, group in enumerate(sweeps[:MAX_SERIES], 1):
        yield from _sweep(index, group)
    yield from _table(
        "operations",
        "Every operation",
        "Measured medians, with 95% intervals.",
        ["Set", "Scheme", "Operation", "Build", "Time", "Unit"],
        [
            [one.name, one.scheme, speed.operation, f"{speed.built_from}/{speed.isa}", with_interval(speed), speed.unit]
            for one in valid
            for speed in one.timings
        ],
    )
    yield from devices(evaluation)


def devices(evaluation: Evaluation) -> Iterator[Exhibit]:
    valid = evaluation.sets
    caption = "Cycles are simulated, and resources are counted after synthesis. Nothing ran on a chip."
    yield from _device_exhibits("hardware", "FPGA", caption, [(r.name, r.hardware) for r in valid if r.hardware])
    caption = (
        "Measured on the device that is named: the kernel's median and 95% interval, and the median with transfers."
    )
    yield from _device_exhibits("gpu", "GPU", caption, [(r.name, r.gpu) for r in valid if r.gpu])


def cautions(evaluation: Evaluation) -> Iterator[Exhibit]:
    remarked = [one for one in evaluation.sets + evaluation.published if one.reason]
    yield from _table(
        "remarks",
        "Remarks",
        "An incomplete estimate lacks an attack, or one ended on a search limit, so the true figure may be lower.",
        ["Set", "Where", "Status", "Why"],
        [
            [one.name, one.place.rpartition("/")[2] or "published", one.status, one.reason[:600]]
            for one in sorted(remarked, key=lambda one: one.status == "ok")
        ],
    )
    yield from _table(
        "drops",
        "Attacks that get cheaper as the dimension grows",
        "All else is equal. Either the larger set is weaker, as where a fixed amount of noise is spread more thinly, "
        "or the estimator missed the best attack on the smaller one.",
        ["Scheme", "Parameters", "Drop"],
        [[one.scheme, as_words(one.parameters), drop_text(one)] for one in evaluation.sets if one.drops],
    )
    yield from drift(evaluation)


def drift(evaluation: Evaluation) -> Iterator[Note]:
    by_cpu = defaultdict(list)
    for sitting in evaluation.sittings:
        if sitting.baseline_nanoseconds:
            by_cpu[sitting.provenance.machine.cpu].append(sitting.baseline_nanoseconds)
    if len(by_cpu) > 1:
        yield Note(label="Timed on several CPUs", text=f"Each has a front of its own: {'; '.join(by_cpu)}.")
    for cpu, times in by_cpu.items():
        if max(times) > DRIFT * min(times):
            text = (
                f"ChaCha20 itself took from {number(min(times))} to {number(max(times))} ns a byte on {cpu}. Between "
                "sittings, compare the ratios and not the times, or evaluate into a new folder on a quiet machine."
            )
            yield Note(label="The machine's speed changed between sittings", text=text)


def provenance(evaluation: Evaluation) -> Iterator[Exhibit]:
    yield from _table(
        "provenance",
        "Sittings",
        "The sets of one sitting were interleaved in one process. Ticks are not core cycles.",
        ["Recorded", "CPU", "Tools", "Commit", "Clock", "Core cycles a tick [95%]"],
        [
            [
                one.provenance.recorded[:16].replace("T", " "),
                one.provenance.machine.cpu,
                f"GCC {one.provenance.tools.get('gcc', 'unknown')}, {one.provenance.environment}",
                re.sub("(?<=^[0-9a-f]{10})[0-9a-f]{30}", "", one.provenance.commit),
                f"{one.clock.name} ({one.clock.unit})",
                with_interval(one.clock.cycles_per_unit) if one.clock.cycles_per_unit else "",
            ]
            for one in evaluation.sittings
        ],
    )
    text = (
        "evaluation.csv names each set's files. Those under timings/ hold the raw samples, compiler flags and digests, "
        f"and those under estimates/ every attack with its source and assumptions. Gathered at {evaluation.commit}."
    )
    yield Note(label="Records", text=text)
