"""What a backend offers: a description, buffers, and programs whose run it times."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from noisebench.errors import Unavailable

Bytes = NDArray[np.uint8]
Buffer = Any
PACKAGES = {"cuda": "cupy", "opencl": "pyopencl"}


@dataclass(frozen=True)
class Description:
    name: str
    kind: Literal["gpu", "cpu"]
    vendor: str
    driver: str
    units: int  # compute units, or multiprocessors
    clock_mhz: int
    memory: int  # this and the next two are in bytes
    largest_buffer: int
    local_memory: int
    largest_group: int
    cores_per_unit: int | None  # as Table 1 of the commitment paper counts them; None if we do not know the chip
    integer_lanes: int | None  # 32-bit logic operations that a unit can start in a cycle

    @property
    def label(self) -> str:
        return f"{self.name} (a {self.kind.upper()})"


def nvidia_unit(major: int, minor: int) -> tuple[int | None, int | None]:
    """Cores and integer lanes of a multiprocessor, by compute capability from Volta to Hopper."""
    if not 7 <= major <= 9:
        return None, None
    return 64 if (major, minor) <= (8, 0) else 128, 64


@dataclass(frozen=True)
class Launch:
    entry: str
    groups: int
    group_size: int
    local_bytes: int = 16  # OpenCL refuses an empty argument


# Runs the launches in order, on (key, input, output, scratch) and a count. Returns nanoseconds by the device's clock.
Compiled = Callable[[Sequence[Launch], Sequence[Buffer], int], float]


class Device(Protocol):
    """Every call waits until the device is done. A refusal raises Unavailable, and a failed build raises Failure."""

    description: Description
    clock: str
    tools: dict[str, str]

    def compile(self, source: str, defines: Mapping[str, int | str]) -> Compiled: ...

    def allocate(self, size: int) -> Buffer: ...

    def upload(self, buffer: Buffer, data: Bytes) -> None: ...

    def download(self, buffer: Buffer, data: Bytes) -> None: ...


def with_defines(source: str, defines: Mapping[str, int | str]) -> str:
    return "".join(f"#define {name} {value}\n" for name, value in defines.items()) + source


def open_device(backend: str) -> Device:
    try:
        module = importlib.import_module(f"noisebench.gpu.{backend}")
    except ImportError as error:
        raise Unavailable(f"{backend} needs the Python package {PACKAGES[backend]}: {str(error).strip()}") from None
    device: Device = module.open_device()
    return device
