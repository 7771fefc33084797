"""The three multiplications of Section 5, with what the paper tuned: L, the unroll count and the register limit."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from noisebench.gpu.device import Bytes, Description, Launch
from noisebench.gpu.kernel import Effort, Program, Tuning

from .base import HERE, FieldKernel

GROUPS_PER_UNIT = 32  # for Lopez-Dahab, whose groups each take many products


def _register_limits(device: Description, effort: Effort) -> list[Tuning]:
    """Only NVIDIA's compilers take one."""
    limits = (32, 64) if effort == "full" else (64,)
    return [{}, *({"REGISTERS": limit} for limit in limits if "NVIDIA" in device.vendor)]


class _MatrixVector(FieldKernel):
    leaks = ""
    coalesced: bool

    def tunings(self, device: Description, effort: Effort) -> Iterator[Tuning]:
        """Every effort tries both layouts: the better one depends on the device, and can be twice as fast."""
        threads = self.n // 8 if self.coalesced else self.n
        for bits, layout, limit in product((64, 128), (1, 0), _register_limits(device, effort)):
            whole = self.n // bits
            for unrolled in dict.fromkeys([whole, min(4, whole), 1][: 3 if effort == "full" else 2]):
                yield {"GROUP": threads, "L": bits, "UNROLLED": unrolled, "INTERLEAVED": layout} | limit

    def _matrix(self, tuning: Tuning) -> Bytes:
        """Column i is M_1 X^i."""
        columns = b"".join(column.to_bytes(self.size, "little") for column in self.shifted(self.key[0], self.n))
        bits = np.unpackbits(np.frombuffer(columns, np.uint8), bitorder="little").reshape(self.n, self.n)
        rows = np.packbits(bits.T, axis=1, bitorder="little")
        if self.coalesced:
            rows = rows.reshape(self.size, 8, -1).transpose(1, 0, 2)
        words = rows.reshape(self.n, -1, tuning["L"] // 8)
        return np.ascontiguousarray(words.transpose(1, 0, 2) if tuning["INTERLEAVED"] else words).reshape(-1)

    def program(self, device: Description, tuning: Tuning) -> Program:
        return Program(
            [HERE / "matrix.cl"],
            self.defines(device, tuning) | {"COALESCED": int(self.coalesced)},
            lambda: self._matrix(tuning),
            lambda count: [Launch("multiply", count, tuning["GROUP"])],
        )


class Coalesced(_MatrixVector):
    impl = "paper-coalesced"
    method = "Matrix-vector product, with a thread for each byte of the result (Section 5)"
    coalesced = True


class Uncoalesced(_MatrixVector):
    impl = "paper-uncoalesced"
    method = "Matrix-vector product, with a thread for each bit and three rounds that join them (Section 5)"
    coalesced = False


class LopezDahab(FieldKernel):
    impl = "paper"
    method = "Lopez-Dahab with L = 64 and W = 4, on (n/L)(n/L + 1) threads (Section 5)"

    def tunings(self, device: Description, effort: Effort) -> Iterator[Tuning]:
        words = self.n // 64
        for unrolled, limit in product((15, 1, 5) if effort == "full" else (15, 1), _register_limits(device, effort)):
            yield {"GROUP": words * (words + 1), "UNROLLED": unrolled} | limit

    def program(self, device: Description, tuning: Tuning) -> Program:
        return Program(
            [HERE / "lopez_dahab.cl"],
            self.defines(device, tuning),
            lambda: np.frombuffer(self.key[0], np.uint8),
            lambda count: [Launch("multiply", min(count, GROUPS_PER_UNIT * device.units), tuning["GROUP"])],
        )
