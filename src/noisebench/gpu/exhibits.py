"""The tables and figures of one record. Each says whether its device is a GPU or a CPU."""

import statistics
from collections.abc import Iterator

from noisebench import catalog
from noisebench.catalog import Paper
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table, number, with_interval
from noisebench.gpu.records import GpuMeasurement, GpuTimings
from noisebench.gpu.task import source_digest
from noisebench.parameters import as_words
from noisebench.records import Interval

PAPER_HOOK = "on_device"  # a paper's folder may have this module, with `exhibits(record)`


def rate(one: GpuMeasurement, nanoseconds: Interval) -> tuple[Interval, str]:
    return (nanoseconds.inverse(), "GB/s") if one.per == "byte" else (nanoseconds.inverse() * 1e3, "million/s")


def measured_on(record: GpuTimings) -> str:
    cpu = " These are CPU figures, and say nothing of a GPU." if record.device and record.device.kind == "cpu" else ""
    return f"Measured on {record.where}, at {as_words(record.parameters)}.{cpu}"


def gains(record: GpuTimings) -> Iterator[tuple[GpuMeasurement, GpuMeasurement, Interval]]:
    """Each `fast` kernel, the fastest of the paper's for that operation, and how many times as fast ours is."""
    for ours in (one for one in record.largest.values() if one.impl == "fast"):
        theirs = [one for one in record.largest.values() if one.operation == ours.operation and "paper" in one.impl]
        if theirs:
            best = min(theirs, key=lambda one: one.nanoseconds.median)
            yield ours, best, ours.times_as_fast_as(best)


def speed_table(record: GpuTimings) -> Table:
    rows: list[list[str | int | float]] = []
    for one in record.largest.values():
        (alone, unit), (whole, _) = rate(one, one.nanoseconds), rate(one, one.with_transfers)
        share = record.integer_share(one)
        rows.append([one.operation, one.impl, one.batch, with_interval(alone), whole.median, unit])
        rows[-1].append("" if share is None else f"{share:.0%}")
    columns = ["Operation", "Kernel", "Batch", "On the device [95%]", "With transfers", "Unit", "Of the integer limit"]
    caption = f"{measured_on(record)} Each kernel equalled the CPU's ref at this batch, and at batches of "
    caption += f"{', '.join(map(str, record.checked_batches))}, the last of them split."
    if any(row[-1] for row in rows):
        caption += " The last column is modelled: a count of logic operations, over the device's stated limit."
    else:
        columns, rows = columns[:-1], [row[:-1] for row in rows]
    return Table(name="speed", label="Kernels in batches", caption=caption, columns=columns, rows=rows)


def time_table(record: GpuTimings) -> Table:
    def row(one: GpuMeasurement) -> list[str | int | float]:
        steps = (statistics.median(samples) / 1e6 for samples in (one.upload_ns, one.kernel_ns, one.download_ns))
        return [one.operation, one.impl, 1e3 * one.build_seconds, 1e3 * one.key_seconds, *steps, one.pieces]

    return Table(
        name="time",
        label="Start-up, transfer and kernel time",
        caption=f"In milliseconds, for the same batches. Opening the device took {1e3 * record.open_seconds:.0f} more. "
        "A build is quicker if the driver has kept an earlier one. Transfers are from ordinary host memory.",
        columns=["Operation", "Kernel", "Build", "Key tables", "Upload", "Kernel time", "Download", "Pieces"],
        rows=[row(one) for one in record.largest.values()],
    )


def _methods(record: GpuTimings) -> Table:
    made = record.provenance
    where = f"in Docker image {made.image[:19]}" if made.image else "with no container"
    caption = f"Recorded {made.recorded[:16].replace('T', ' ')} at commit {made.commit[:10]}"
    caption += f"{'+changes' * made.commit.endswith('+changes')}, {where}, by {record.backend} on a host with "
    caption += f"{made.machine.cpu}. The tuning is the fastest that was tried, at effort {record.effort}."
    if record.source_digest != source_digest(catalog.manifest(record.scheme)):
        caption += " The kernels' sources have changed since."
    return Table(
        name="methods",
        label="Kernels and their provenance",
        caption=caption,
        columns=["Operation", "Kernel", "Method", "Tuning", "Known leaks"],
        rows=[
            [one.operation, one.impl, one.method, as_words(one.tuning), one.leaks or "none declared"]
            for one in record.largest.values()
        ],
    )


def _sweep(record: GpuTimings, name: str, x_label: str, caption: str, points: list[Point]) -> Figure:
    units = " or ".join(dict.fromkeys(rate(one, one.nanoseconds)[1] for one in record.timed))
    assert record.device
    return Figure(
        kind="lines",
        name=name,
        label=f"Speed against {x_label.lower()}",
        caption=f"{measured_on(record)} {caption}",
        x_label=x_label,
        y_label=f"{units}, on a {record.device.kind.upper()}",
        points=points,
        log2_x=True,
        log_y=name == "batch",
        share_y=name == "batch",
    )


def _sweeps(record: GpuTimings) -> Iterator[Figure]:
    points = [Point.of(one.batch, rate(one, one.nanoseconds)[0], one.impl, one.operation) for one in record.timed]
    yield _sweep(record, "batch", "Batch size", "Kernel time only, with 95% intervals.", points)
    series: dict[tuple[str, str], list[Point]] = {}
    for one in record.measurements:
        if one.stage == "tuning" and one.kernel_ns:
            label = f"{one.impl}, {as_words({name: value for name, value in one.tuning.items() if name != 'GROUP'})}"
            point = Point.of(one.tuning["GROUP"], rate(one, one.nanoseconds)[0], label, one.operation)
            series.setdefault((label, one.operation), []).append(point)
    if points := [point for line in series.values() if len(line) > 1 for point in line]:
        caption = "From the rounds that chose the tuning. A kernel that was tried at one size only is left out."
        yield _sweep(record, "group", "Work-group size", caption, points)


def _exhibits(paper: Paper, record: GpuTimings) -> Iterator[Exhibit]:
    for problem in record.problems("skipped"):
        yield Note(label="Skipped", text=f"{problem.rstrip('.')}.")
    if not record.largest:
        return
    for ours, best, gain in gains(record):
        text = f"In batches, our {ours.operation} is {number(gain.median)} times as fast as the best of the paper's "
        text += f"kernels ({best.impl}; 95%: {number(gain.low)} to {number(gain.high)}). {measured_on(record)}"
        yield Note(label="kernels", text=text, headline=True)
    if (paper.folder / f"{PAPER_HOOK}.py").exists():
        yield from catalog.load(paper.folder, f"{PAPER_HOOK}:exhibits")(record)
    yield from (speed_table(record), time_table(record), _methods(record))
    yield from _sweeps(record)


def exhibits(paper: Paper, record: GpuTimings, prefix: str) -> Iterator[Exhibit]:
    """`prefix` keeps the files of two records apart."""
    for exhibit in _exhibits(paper, record):
        if isinstance(exhibit, Note):
            yield exhibit
        else:
            label = f"{exhibit.label} ({record.backend}, on a {record.device and record.device.kind.upper()})"
            yield exhibit.model_copy(update={"name": f"{prefix}-{exhibit.name}", "label": label})
