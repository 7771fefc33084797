"""`bench --device`: one scheme's kernels, in batches."""

import statistics
from dataclasses import replace

from noisebench import catalog
from noisebench.cases import Experiment
from noisebench.cli.output import messages, print_json, print_table
from noisebench.driver import Driver
from noisebench.errors import Failure, InputError, Unavailable
from noisebench.exhibits import with_interval
from noisebench.gpu import exhibits, host
from noisebench.gpu.records import GpuMeasurement, GpuTimings
from noisebench.gpu.task import main_operations
from noisebench.measure import verify_and_measure
from noisebench.options import Containers
from noisebench.parameters import parse_words
from noisebench.sandbox import Sandbox


def _baselines(sandbox: Sandbox) -> dict[str, float | None]:
    """Nanoseconds a byte on one core of the host. No device can be interleaved with them in one process."""
    timed = verify_and_measure(Experiment.of("baselines", []), sandbox).measurements
    times = (one.time_ns.median if one.time_ns else None for one in timed)
    return dict(zip(("vs_chacha20", "vs_aes"), times, strict=True))


def _as_json(one: GpuMeasurement, record: GpuTimings, baselines: dict[str, float | None]) -> dict[str, object]:
    assert record.device
    return {
        **record.model_dump(include={"scheme", "parameters"}),
        **one.model_dump(include={"impl", "operation", "batch", "pieces", "tuning", "build_seconds", "key_seconds"}),
        "isa": record.backend,
        "unit": f"ns/{one.per}",
        **one.nanoseconds.model_dump(),
        "clock": record.clock,
        **{name: time and one.nanoseconds.median / time for name, time in baselines.items()},
        "per_second": one.per_second.median,
        "with_transfers": one.with_transfers.median,
        **{name: statistics.median(getattr(one, name)) for name in ("upload_ns", "kernel_ns", "download_ns")},
        "open_seconds": record.open_seconds,
        "integer_share": record.integer_share(one),
        "device": record.device.name,
        "device_kind": record.device.kind,
        "cpu": record.provenance.machine.cpu,
        "environment": record.provenance.environment,
        "image": record.provenance.image,
    }


def _print(record: GpuTimings) -> None:
    print(f"{record.scheme}. {exhibits.measured_on(record)}")
    speed, time = exhibits.speed_table(record), exhibits.time_table(record)
    print_table(speed.columns, speed.cells)
    for ours, best, gain in exhibits.gains(record):
        print(f"{ours.name} is {with_interval(gain)} times as fast as {best.impl}, the best of the paper's kernels")
    print(f"\nMilliseconds for a batch; opening the device took {1e3 * record.open_seconds:.0f}")
    print_table(time.columns, time.cells)


def bench(
    scheme: str,
    words: list[str],
    impls: list[str],
    operations: list[str],
    backend: str,
    batch: int | None,
    containers: Containers,
    as_json: bool,
) -> None:
    manifest = catalog.manifest(scheme)
    p, driver = manifest.parameters(parse_words(words)).to_run(), Driver.cached(Sandbox.prepare(containers))
    with messages.status("Asking ref for the answers") as status:
        task = host.make_task(manifest, p, driver, impls, operations or ([] if impls else main_operations(manifest)))
        if not task.expected:
            raise InputError(f"no GPU kernel of {manifest.name} has this --impl and this --operation")
        status.update("Building, verifying, tuning and measuring")
        record = host.measure_on(backend, replace(task, sweep=False, batch=batch), containers)

    if record.status != "ok":
        raise (Failure if record.status == "failed" else Unavailable)(record.reason)
    for outcome in ("skipped", "failed"):
        for problem in record.problems(outcome):
            messages.print(f"{outcome}: {problem}")
    if as_json:
        baselines = _baselines(driver.sandbox) if record.largest else {}
        print_json([_as_json(one, record, baselines) for one in record.largest.values()])
    elif record.largest:
        _print(record)
    if record.problems("failed"):
        raise Failure("a kernel failed its build or its check, and was not timed")
    if not record.largest:
        raise Unavailable("nothing that was asked for can run on this device")
