"""Runs one kernel on batches of any size, and compares its output with the CPU's."""

import hashlib
import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from noisebench.errors import Failure, Unavailable
from noisebench.gpu.device import Bytes, Device
from noisebench.gpu.kernel import Kernel, Tuning

POISON = 0xA5
# (items, room on the device): one item, a prime, and a prime that does not fit, so that it runs in three pieces.
AWKWARD = ((1, 1), (37, 37), (17, 7))
CHECK_ROOM = 38  # one more than the largest, to see a write beyond the end


def digest(output: bytes) -> str:
    return hashlib.sha256(output).hexdigest()[:32]


@dataclass
class Spent:
    """Nanoseconds: the kernels by the device's clock, and the transfers by the host's."""

    upload: float = 0
    kernel: float = 0
    download: float = 0


class Workspace:
    """A kernel's items and buffers, which all its tunings share. Items are its samples, in a random order."""

    def __init__(self, device: Device, kernel: Kernel, expected: Sequence[str], items: int, memory: int) -> None:
        self.device, self.kernel, self.expected = device, kernel, expected
        sizes = kernel.input_bytes, kernel.output_bytes, kernel.scratch_bytes
        items = max(items, CHECK_ROOM)
        self.room = min(items, memory // sum(sizes), device.description.largest_buffer // max(sizes))
        if self.room < CHECK_ROOM:
            raise Unavailable(f"too little memory on the device: {CHECK_ROOM * sum(sizes)} bytes are the least needed")
        if items * (sum(sizes) + 8) > os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2:
            raise Unavailable(f"too little memory on the host for {items} items of {sum(sizes)} bytes")
        self.buffers = [device.allocate(max(16, self.room * size)) for size in sizes]
        samples = np.frombuffer(b"".join(kernel.samples()), np.uint8).reshape(len(expected), kernel.input_bytes)
        rng = np.random.default_rng(0)
        self.order = np.concatenate([rng.permutation(len(samples)), rng.integers(len(samples), size=items)])[:items]
        self.inputs: Bytes = samples[self.order]
        self.outputs = np.empty((items, kernel.output_bytes), np.uint8)

    def first_wrong_item(self, count: int) -> int | None:
        """A sample's first output is compared with the CPU's digest, and its later ones with the first."""
        samples, firsts = np.unique(self.order[:count], return_index=True)
        for sample, first in zip(samples, firsts, strict=True):
            if digest(self.outputs[first].tobytes()) != self.expected[sample]:
                return int(first)
        known, step = self.outputs[firsts], max(1, (1 << 22) // self.kernel.output_bytes)
        for start in range(0, count, step):
            part = slice(start, min(start + step, count))
            wrong = (self.outputs[part] != known[np.searchsorted(samples, self.order[part])]).any(axis=1)
            if wrong.any():
                return start + int(wrong.argmax())
        return None


class Runner:
    """A kernel at one tuning."""

    def __init__(self, space: Workspace, tuning: Tuning) -> None:
        self.space, self.tuning, self.device = space, tuning, space.device
        self.program = space.kernel.program(self.device.description, tuning)

    def obstacle(self) -> str | None:
        limits = self.device.description
        for one in self.program.launches(1):
            if one.group_size > limits.largest_group:
                return f"needs work-groups of {one.group_size}, and the device allows {limits.largest_group}"
            if one.local_bytes > limits.local_memory:
                return f"needs {one.local_bytes} bytes of local memory, and the device has {limits.local_memory}"
        return None

    @cached_property
    def _key(self) -> object:
        tables = self.program.tables()
        buffer = self.device.allocate(tables.size)
        self.device.upload(buffer, tables)
        return buffer

    def start(self) -> tuple[float, float]:
        """Seconds to set up the key's tables, and to build. Some drivers finish building at the first launch."""
        began = time.perf_counter()
        _ = self._key
        keyed = time.perf_counter()
        self.compiled = self.device.compile(self.program.source, self.program.defines)
        self.run(1)
        return keyed - began, time.perf_counter() - keyed

    def run(self, count: int, room: int | None = None) -> Spent:
        """The first `count` items, in as many pieces as the room on the device makes necessary."""
        space, spent, room = self.space, Spent(), room or self.space.room
        for start in range(0, count, room):
            piece = slice(start, min(start + room, count))
            began = time.perf_counter_ns()
            self.device.upload(space.buffers[0], space.inputs[piece])
            spent.upload += time.perf_counter_ns() - began
            items = piece.stop - start
            spent.kernel += self.compiled(self.program.launches(items), [self._key, *space.buffers], items)
            began = time.perf_counter_ns()
            self.device.download(space.buffers[1], space.outputs[piece])
            spent.download += time.perf_counter_ns() - began
        return spent

    def check(self, count: int, room: int | None = None) -> None:
        """Output is poisoned first, so that no earlier run can answer for this one."""
        space, used = self.space, min(count, room or self.space.room)
        guarded = space.outputs[: min(used + 1, space.room)]
        space.outputs[: count + 1] = POISON
        self.device.upload(space.buffers[1], guarded)
        self.run(count, room)
        if (item := space.first_wrong_item(count)) is not None:
            raise Failure(f"in a batch of {count}, item {item} differs from the CPU's ref")
        self.device.download(space.buffers[1], guarded)
        if (guarded[used:] != POISON).any():
            raise Failure(f"in a batch of {count}, it wrote beyond the last item")
