"""CUDA, through CuPy and NVRTC. It takes the first device that CUDA_VISIBLE_DEVICES leaves."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any

import cupy
import numpy as np

from noisebench.errors import Failure, Unavailable
from noisebench.gpu.device import Buffer, Bytes, Compiled, Description, Launch, nvidia_unit, with_defines


@contextmanager
def _refusals(context: str = "CUDA refused") -> Iterator[None]:
    try:
        yield
    except cupy.cuda.memory.OutOfMemoryError as error:
        raise Unavailable(f"too little memory on the device: {error}") from None
    except RuntimeError as error:  # the runtime's and the driver's errors, and a library that does not load
        raise Unavailable(f"{context}: {error}") from None


def compiler_options(defines: Mapping[str, int | str]) -> tuple[str, ...]:
    return (f"--maxrregcount={defines['REGISTERS']}",) if defines.get("REGISTERS") else ()


def _attribute(name: str) -> int:
    return int(cupy.cuda.runtime.deviceGetAttribute(getattr(cupy.cuda.runtime, f"cudaDevAttr{name}"), 0))


class CudaDevice:
    clock = "cuda-events"

    def __init__(self) -> None:
        self.device = cupy.cuda.Device(0)
        self.device.use()
        free, _ = self.device.mem_info
        properties = cupy.cuda.runtime.getDeviceProperties(0)
        self.tools = {"cupy": cupy.__version__, "nvrtc": ".".join(map(str, cupy.cuda.nvrtc.getVersion()))}
        cores, integer_lanes = nvidia_unit(properties["major"], properties["minor"])
        major, minor = divmod(cupy.cuda.runtime.driverGetVersion() // 10, 100)
        self.description = Description(
            name=properties["name"].decode(),
            kind="gpu",
            vendor="NVIDIA",
            driver=f"CUDA {major}.{minor}",
            units=_attribute("MultiProcessorCount"),
            clock_mhz=_attribute("ClockRate") // 1000,
            memory=free,
            largest_buffer=free,
            local_memory=_attribute("MaxSharedMemoryPerBlockOptin"),
            largest_group=_attribute("MaxThreadsPerBlock"),
            cores_per_unit=cores,
            integer_lanes=integer_lanes,
        )

    def compile(self, source: str, defines: Mapping[str, int | str]) -> Compiled:
        module = cupy.RawModule(code=with_defines(source, defines), options=compiler_options(defines))
        with _refusals():
            try:
                module.compile()
            except cupy.cuda.compiler.CompileException as error:
                raise Failure(f"the kernel did not build: {error.get_message()}") from None

        @cache
        def entry(name: str, local_bytes: int) -> Any:
            function = module.get_function(name)
            function.max_dynamic_shared_size_bytes = local_bytes  # more than 48 KiB must be asked for
            return function

        def run(launches: Sequence[Launch], buffers: Sequence[Buffer], count: int) -> float:
            with _refusals():
                functions = [entry(one.entry, one.local_bytes) for one in launches]
                arguments, start, end = (*buffers, np.uint32(count)), cupy.cuda.Event(), cupy.cuda.Event()
                start.record()
                for function, one in zip(functions, launches, strict=True):
                    function((one.groups,), (one.group_size,), arguments, shared_mem=one.local_bytes)
                end.record()
                end.synchronize()
                return 1e6 * float(cupy.cuda.get_elapsed_time(start, end))

        return run

    def allocate(self, size: int) -> Buffer:
        with _refusals():
            return cupy.empty(size, np.uint8)

    def upload(self, buffer: Buffer, data: Bytes) -> None:
        with _refusals():
            buffer[: data.size].set(data.reshape(-1))
            self.device.synchronize()

    def download(self, buffer: Buffer, data: Bytes) -> None:
        with _refusals():
            buffer[: data.size].get(out=data.reshape(-1))


def open_device() -> CudaDevice:
    with _refusals("no CUDA device"):
        cupy.cuda.runtime.getDeviceCount()
        return CudaDevice()
