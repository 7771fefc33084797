"""OpenCL, through pyopencl. It takes the first GPU, or failing that the first CPU."""

import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import pyopencl as cl

from noisebench.errors import Failure, Unavailable
from noisebench.gpu.device import Buffer, Bytes, Compiled, Description, Launch, nvidia_unit, with_defines


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except cl.MemoryError as error:
        raise Unavailable(f"too little memory on the device: {error}") from None
    except cl.Error as error:
        raise Unavailable(f"OpenCL refused: {error}") from None


def _unit(device: Any) -> tuple[int | None, int | None]:
    if device.type & cl.device_type.CPU:
        return 1, None
    if "cl_nv_device_attribute_query" in device.extensions:
        return nvidia_unit(device.compute_capability_major_nv, device.compute_capability_minor_nv)
    return (64, 64) if "cl_amd_device_attribute_query" in device.extensions else (None, None)


class OpenClDevice:
    clock = "opencl-events"

    def __init__(self, device: Any) -> None:
        self.context = cl.Context([device])
        self.queue = cl.CommandQueue(self.context, properties=cl.command_queue_properties.PROFILING_ENABLE)
        self.tools = {"pyopencl": cl.VERSION_TEXT}
        cores, integer_lanes = _unit(device)
        self.description = Description(
            name=device.name.strip(),
            kind="cpu" if device.type & cl.device_type.CPU else "gpu",
            vendor=device.vendor,
            driver=f"{device.platform.name} {device.driver_version}",
            units=device.max_compute_units,
            clock_mhz=device.max_clock_frequency,
            memory=device.global_mem_size,
            largest_buffer=device.max_mem_alloc_size,
            local_memory=device.local_mem_size,
            largest_group=device.max_work_group_size,
            cores_per_unit=cores,
            integer_lanes=integer_lanes,
        )

    def compile(self, source: str, defines: Mapping[str, int | str]) -> Compiled:
        options = [f"-cl-nv-maxrregcount={defines['REGISTERS']}"] if defines.get("REGISTERS") else []
        try:
            with warnings.catch_warnings(action="ignore", category=cl.CompilerWarning):
                program = cl.Program(self.context, with_defines(source, defines)).build(options, cache_dir=False)
        except cl.Error as error:
            raise Failure(f"the kernel did not build: {error}") from None
        entries = {entry.function_name: entry for entry in program.all_kernels()}

        def run(launches: Sequence[Launch], buffers: Sequence[Buffer], count: int) -> float:
            with _refusals():
                events = []
                for one in launches:
                    sizes = (one.groups * one.group_size,), (one.group_size,)
                    entries[one.entry].set_args(*buffers, np.uint32(count), cl.LocalMemory(one.local_bytes))
                    events.append(cl.enqueue_nd_range_kernel(self.queue, entries[one.entry], *sizes))
                self.queue.finish()
                return float(events[-1].profile.end - events[0].profile.start)

        return run

    def allocate(self, size: int) -> Buffer:
        with _refusals():
            return cl.Buffer(self.context, cl.mem_flags.READ_WRITE, size)

    def upload(self, buffer: Buffer, data: Bytes) -> None:
        with _refusals():
            cl.enqueue_copy(self.queue, buffer, data)
            self.queue.finish()

    def download(self, buffer: Buffer, data: Bytes) -> None:
        with _refusals():
            cl.enqueue_copy(self.queue, data, buffer)


def open_device() -> OpenClDevice:
    devices = []
    with suppress(cl.Error):  # the loader reports that there is no driver as an error
        for platform in cl.get_platforms():
            with suppress(cl.Error):
                devices += platform.get_devices()
    if not devices:
        raise Unavailable("no OpenCL device: no installed driver offers one")
    wanted = os.environ.get("NOISEBENCH_OPENCL_DEVICE", "")
    matching = [device for device in devices if wanted.lower() in device.name.lower()]
    if not matching:
        names = ", ".join(device.name for device in devices)
        raise Unavailable(f"no OpenCL device has {wanted!r} in its name (NOISEBENCH_OPENCL_DEVICE); there are: {names}")
    with _refusals():
        return OpenClDevice(min(matching, key=lambda device: not device.type & cl.device_type.GPU))
