"""What a scheme's `gpu` folder defines. The manifest's `gpu` names a list of these classes."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import shake_256
from pathlib import Path
from typing import Any, Literal

import numpy as np

from noisebench.files import ROOT
from noisebench.gpu.device import Bytes, Description, Launch

COMMON = ROOT / "impls" / "common" / "gpu"
SAMPLES = 13  # distinct inputs, whose outputs the CPU supplies

Effort = Literal["least", "quick", "full"]  # least tries only the first tuning
Tuning = dict[str, int]  # macros; GROUP is the work-group size
# Runs (operation, inputs, bytes of output) in turn on the scheme's `ref`. A rejected call answers None.
Reference = Callable[[Sequence[tuple[str, Sequence[bytes | int], int]]], list[bytes | None]]


@dataclass(frozen=True)
class Program:
    files: Sequence[Path]  # compiled as one, after portable.cl
    defines: Mapping[str, int | str]
    tables: Callable[[], Bytes]  # made from the key
    launches: Callable[[int], list[Launch]]  # for a number of items

    @property
    def source(self) -> str:
        return "".join(f'#line 1 "{file.name}"\n{file.read_text()}' for file in [COMMON / "portable.cl", *self.files])


class Kernel(ABC):
    """One operation on a batch of independent items, under one key."""

    impl: str
    operation: str
    method: str
    leaks = "addresses its tables by secret data"
    per: Literal["byte", "op"] = "op"  # bytes of output, or items
    filling: Mapping[str, int]  # by kind of device: the items that keep one compute unit busy

    input_bytes: int  # these three are for one item, and multiples of 4
    output_bytes: int
    scratch_bytes = 0

    def __init__(self, values: Mapping[str, Any]) -> None:
        """`values` are the parameters and what is derived from them, as the C implementations get them."""
        self.values = values

    @property
    def name(self) -> str:
        return f"{self.impl} {self.operation}"

    @abstractmethod
    def unsupported(self) -> str | None:
        """Why it cannot take these parameters, if so."""

    @abstractmethod
    def tunings(self, device: Description, effort: Effort) -> Iterable[Tuning]:
        """Those to try, the likeliest first. One that asks too much of the device is passed over."""

    @abstractmethod
    def program(self, device: Description, tuning: Tuning) -> Program: ...

    @abstractmethod
    def samples(self) -> list[bytes]:
        """SAMPLES inputs, the same on every call."""

    @abstractmethod
    def expected(self, reference: Reference) -> list[bytes]:
        """The output for each sample."""

    def integer_operations(self, tuning: Tuning) -> int | None:
        """A count of the 32-bit logic operations and shifts for one item, with three-input logic as one."""
        return None

    def defines(self, device: Description, tuning: Tuning) -> dict[str, int | str]:
        sizes = {"INPUT": self.input_bytes, "OUTPUT": self.output_bytes, "SCRATCH": self.scratch_bytes}
        words = {f"{name}_WORDS": size // 4 for name, size in sizes.items()}
        return {"ON_GPU": int(device.kind == "gpu"), **words, **tuning}


def drawn(label: str, size: int) -> bytes:
    """Test data that is the same on every machine."""
    return shake_256(label.encode()).digest(size)


def multiples(rows: Sequence[int], chunks: int, chunk_words: int, simd: int) -> Bytes:
    """Entry d is the sum of the rows that the bits of d select, laid out as lanes.cl reads it."""
    table = np.zeros((1, chunks, chunk_words), np.uint32)
    for row in rows:
        words = np.frombuffer(row.to_bytes(4 * chunks * chunk_words, "little"), "<u4")
        table = np.concatenate([table, table ^ words.reshape(chunks, chunk_words)])
    return np.ascontiguousarray(table if simd == 1 else table.transpose(0, 2, 1)).view(np.uint8).reshape(-1)


def groups_for(count: int, each: int) -> int:
    return -(-count // each)
