"""Builds, checks, tunes and times a task's kernels on one device. The answer is a `records.GpuTimings`, as a dict."""

import platform
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from random import Random
from typing import Any

import numpy as np

from noisebench import catalog, machine
from noisebench.errors import Failure, NoisebenchError, Unavailable
from noisebench.files import ROOT, git_revision
from noisebench.gpu.batches import AWKWARD, Runner, Workspace
from noisebench.gpu.device import Device, open_device
from noisebench.gpu.kernel import Kernel, groups_for
from noisebench.gpu.task import Task, source_digest

ROUNDS = {"least": (0, 7), "quick": (5, 9), "full": (11, 31)}  # to choose a tuning, and to time it
SWEEP_STEP = {"least": 8, "quick": 8, "full": 2}
PRIMING_ITEMS = 8
TUNING_SHARE = {"cpu": 4, "gpu": 1}  # a CPU is full with a part of the batch, so tuning takes less time


@dataclass
class _Case:
    kernel: Kernel
    stage: str  # "tuning" or "timing"
    runner: Runner | None = None
    batch: int = 0
    status: str = "ok"
    reason: str = ""
    start_up: tuple[float, float] = (0, 0)
    times: dict[str, list[float]] = field(default_factory=lambda: {"upload": [], "kernel": [], "download": []})

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Whatever goes wrong ends this case only."""
        try:
            yield
        except (NoisebenchError, MemoryError) as error:
            self.status = "failed" if isinstance(error, Failure) else "skipped"
            self.reason = f"too little memory on the host: {error}" if isinstance(error, MemoryError) else str(error)

    def as_record(self) -> dict[str, Any]:
        kernel, runner = self.kernel, self.runner
        return {
            **{name: getattr(kernel, name) for name in ("impl", "operation", "method", "leaks", "per")},
            **{name: getattr(self, name) for name in ("stage", "status", "reason", "batch")},
            "tuning": runner.tuning if runner else {},
            "pieces": groups_for(self.batch, runner.space.room) if runner else 0,
            "work": self.batch * (kernel.output_bytes if kernel.per == "byte" else 1),
            "integer_operations": runner and kernel.integer_operations(runner.tuning),
            "key_seconds": self.start_up[0],
            "build_seconds": self.start_up[1],
            **{f"{name}_ns": samples if self.status == "ok" else [] for name, samples in self.times.items()},
        }


def _batch(device: Device, task: Task, kernel: Kernel) -> int:
    return task.batch or kernel.filling[device.description.kind] * device.description.units


def _candidates(device: Device, task: Task, kernel: Kernel, memory: int) -> list[_Case]:
    """Each tuning that fits the device, built and checked, or else one case that says why there is none."""
    limits, refused, batch = device.description, _Case(kernel, "tuning"), _batch(device, task, kernel)
    with refused.attempt():
        if reason := kernel.unsupported():
            raise Unavailable(reason)
        space = Workspace(device, kernel, task.expected[kernel.name], batch, memory)
        runners = [Runner(space, tuning) for tuning in kernel.tunings(limits, task.effort)]
        fitting = [runner for runner in runners if not runner.obstacle()]
        if not fitting:
            raise Unavailable(runners[-1].obstacle())
    if refused.status != "ok":
        return [refused]
    cases = []
    for runner in fitting[: 1 if task.effort == "least" else None]:
        cases.append(case := _Case(kernel, "tuning", runner, groups_for(batch, TUNING_SHARE[limits.kind])))
        with case.attempt():
            case.start_up = runner.start()
            for count, room in AWKWARD:
                runner.check(count, room)
    return cases


def _time(cases: Sequence[_Case], rounds: int) -> None:
    """Each case is checked at its own size, which warms it up. Then they take turns, in a new order each round."""
    rng = Random(0)
    for turn in range(1 + rounds):
        for case in rng.sample(cases, len(cases)):
            if case.runner is None or case.status != "ok":
                continue
            with case.attempt():
                if turn == 0:
                    case.runner.check(case.batch)
                    continue
                case.runner.run(min(case.batch, PRIMING_ITEMS))  # so the caches do not depend on what ran before
                for name, nanoseconds in asdict(case.runner.run(case.batch)).items():
                    case.times[name].append(nanoseconds)


def _sweep(device: Device, task: Task, candidates: Sequence[_Case]) -> list[_Case]:
    """The fastest tuning, to be timed afresh. A kernel that was wrong at any tuning is not timed at all."""
    working = [case for case in candidates if case.status == "ok"]
    if not working or any(case.status == "failed" for case in candidates):
        return []
    best = min(working, key=lambda case: statistics.median(case.times["kernel"] or [0]))
    largest, step = _batch(device, task, best.kernel), SWEEP_STEP[task.effort]
    batches = [step**i for i in range(largest.bit_length()) if task.sweep and step**i * max(2, step // 2) <= largest]
    return [_Case(best.kernel, "timing", best.runner, batch, start_up=best.start_up) for batch in [*batches, largest]]


def measure(device: Device, task: Task) -> list[dict[str, Any]]:
    kernels = [kernel for kernel in task.kernels() if kernel.name in task.expected]
    memory = device.description.memory // (2 * len(kernels))  # they take turns, so all hold their buffers at once
    candidates = [_candidates(device, task, kernel, memory) for kernel in kernels]
    tuning = [case for cases in candidates for case in cases]
    _time(tuning, ROUNDS[task.effort][0])
    timing = [case for cases in candidates for case in _sweep(device, task, cases)]
    _time(timing, ROUNDS[task.effort][1])
    return [case.as_record() for case in [*tuning, *timing]]


def _provenance(tools: dict[str, str]) -> dict[str, Any]:
    """As `provenance.provenance`, which needs pydantic."""
    return {
        "commit": git_revision(ROOT, digits=40) or "unknown",
        "recorded": datetime.now(UTC).isoformat(timespec="seconds"),
        "machine": machine.description(),
        "environment": "host",
        "image": None,
        "tools": {"python": platform.python_version(), "numpy": np.__version__} | tools,
    }


def sit(backend: str, task: Task) -> dict[str, Any]:
    record = {"format": 1, "scheme": task.scheme, "parameters": task.parameters, "backend": backend}
    record |= {"effort": task.effort, "source_digest": source_digest(catalog.manifest(task.scheme))}
    began = time.perf_counter()
    try:
        device = open_device(backend)
    except Unavailable as error:
        return record | {"status": "skipped", "reason": str(error), "provenance": _provenance({})}
    return record | {
        "status": "ok",
        "device": asdict(device.description),
        "clock": device.clock,
        "open_seconds": time.perf_counter() - began,
        "checked_batches": [count for count, _ in AWKWARD],
        "measurements": measure(device, task),
        "provenance": _provenance(device.tools),
    }
