"""Checking, splitting and timing, on a mock device whose kernel adds one to every byte and whose clock is scripted."""

import statistics
from dataclasses import replace

import numpy as np
import pytest

from noisebench.errors import Failure, Unavailable
from noisebench.gpu.batches import digest
from noisebench.gpu.device import Description, Launch, nvidia_unit
from noisebench.gpu.kernel import SAMPLES, Kernel, Program, drawn
from noisebench.gpu.sitting import measure
from noisebench.gpu.task import Task

SIZE = 8
COLD_NANOSECONDS = 57e6


class Increment(Kernel):
    operation, method = "step", ""
    filling = {"gpu": 1000}  # noqa: RUF012
    input_bytes = output_bytes = SIZE

    def __init__(self, impl):
        self.impl = impl

    def unsupported(self):
        return "not this set" if self.impl == "unsupported" else None

    def tunings(self, device, effort):
        return [{"GROUP": size} for size in ([2048] if self.impl == "wide" else [64, 32, 2048])]

    def program(self, device, tuning):
        launches = lambda count: [Launch(self.impl, count, tuning["GROUP"])]  # noqa: E731
        return Program([], {"FAULT": self.impl}, lambda: np.zeros(4, np.uint8), launches)

    def samples(self):
        return [drawn(str(i), SIZE) for i in range(SAMPLES)]

    def expected(self, reference):
        return [bytes((byte + 1) % 256 for byte in sample) for sample in self.samples()]


class MockDevice:
    """A kernel's name is its fault. A launch takes GROUP ns an item, but far longer the first time at each size."""

    def __init__(self, memory=1 << 30):
        self.description = Description("mock", "gpu", "", "", 1, 1000, memory, memory, 1024, 1024, 1, 1)
        self.seen = set()

    def compile(self, source, defines):
        if defines["FAULT"] == "unbuildable":
            raise Failure("the kernel did not build: line 3")
        return self.launch

    def launch(self, launches, buffers, count):
        (one,), (_, given, answer, _) = launches, buffers
        if one.entry == "greedy":
            raise Unavailable("too little memory on the device")
        written = {"idle": 0 if count > 1 else 1, "short": min(count, 999), "overrun": count + 1}.get(one.entry, count)
        answer[: written * SIZE] = given[: written * SIZE] + 1
        if one.entry == "mistuned" and one.group_size == 32:
            answer[0] ^= 1
        cold = (one, count) not in self.seen
        self.seen.add((one, count))
        return COLD_NANOSECONDS if cold else one.group_size * count

    def allocate(self, size):
        return np.zeros(size, np.uint8)

    def upload(self, buffer, data):
        buffer[: data.size] = data.reshape(-1)

    def download(self, buffer, data):
        data.reshape(-1)[:] = buffer[: data.size]


@pytest.fixture
def sit(monkeypatch):
    def run(*impls, memory=1 << 30, **fields):
        kernels = [Increment(impl) for impl in impls]
        monkeypatch.setattr(Task, "kernels", lambda _: kernels)
        task = Task("mock", {}, {}, {one.name: list(map(digest, one.expected(None))) for one in kernels})
        return measure(MockDevice(memory), replace(task, **fields))

    return run


def timed(cases):
    return {(one["impl"], one["batch"]): one for one in cases if one["stage"] == "timing" and one["status"] == "ok"}


def test_cores_of_a_multiprocessor():
    assert nvidia_unit(9, 0) == (128, 64) and nvidia_unit(8, 0) == (64, 64) and nvidia_unit(2, 1) == (None, None)


def test_the_fastest_tuning_is_swept(sit):
    cases = sit("good")
    assert [one["tuning"]["GROUP"] for one in cases if one["stage"] == "tuning"] == [64, 32]
    assert {batch: one["tuning"]["GROUP"] for (_, batch), one in timed(cases).items()} == {
        1: 32,
        8: 32,
        64: 32,
        1000: 32,
    }


def test_no_cold_launch_is_timed_in_either_order(sit):
    forward, backward = timed(sit("one", "other")), timed(sit("other", "one"))
    assert forward.keys() == backward.keys()
    for (_, batch), one in [*forward.items(), *backward.items()]:
        assert set(one["kernel_ns"]) == {32 * batch}


def test_a_batch_larger_than_memory_is_split(sit):
    one = timed(sit("good", memory=2 * 100 * 2 * SIZE, batch=1009))["good", 1009]
    assert one["pieces"] == 11
    assert statistics.median(one["kernel_ns"]) == 32 * 1009


@pytest.mark.parametrize(
    ("impl", "status", "reason"),
    [
        ("idle", "failed", "in a batch of 37, item"),
        ("short", "failed", "in a batch of 1000, item 999 differs"),
        ("overrun", "failed", "wrote beyond the last item"),
        ("mistuned", "failed", "item 0 differs"),
        ("unbuildable", "failed", "line 3"),
        ("greedy", "skipped", "too little memory"),
        ("wide", "skipped", "needs work-groups of 2048"),
        ("unsupported", "skipped", "not this set"),
    ],
)
def test_a_faulty_kernel_is_not_timed_and_the_others_stand(sit, impl, status, reason):
    cases = sit(impl, "good")
    assert {name for name, _ in timed(cases)} == {"good"}
    assert any(one["status"] == status and reason in one["reason"] for one in cases)


@pytest.mark.parametrize(("fields", "where"), [({"memory": 100}, "device"), ({"batch": 2**50}, "host")])
def test_too_little_memory(sit, fields, where):
    (one,) = sit("good", **fields)
    assert one["status"] == "skipped" and f"too little memory on the {where}" in one["reason"]
