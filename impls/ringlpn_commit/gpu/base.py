"""The key and the samples that all of the commitment's kernels share."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from noisebench.gpu.device import Description
from noisebench.gpu.kernel import SAMPLES, Kernel, Reference, Tuning, drawn

from .. import field

HERE = Path(__file__).parent


class FieldKernel(Kernel):
    """As it stands, the product M_1 x."""

    operation = "multiply"
    filling: Mapping[str, int] = {"cpu": 4096, "gpu": 8192}

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self.n: int = values["n"]
        self.beta: int = values["beta"]
        self.taps = tuple(map(int, values["taps"].split(",")))
        self.size: int = self.n // 8
        self.input_bytes = self.output_bytes = self.size

    def unsupported(self) -> str | None:
        if self.n % 128 or self.taps[0] >= 32:
            return "n must be a multiple of 128, and f - X^n must have a degree below 32"
        return None

    @cached_property
    def key(self) -> list[bytes]:
        """M_1, ..., M_beta, R_1, ..., R_beta."""
        return [drawn(f"key {i}", self.size) for i in range(2 * self.beta)]

    def shifted(self, element: bytes, count: int) -> list[int]:
        """The element times 1, X, X^2 and so on."""
        rows = [int.from_bytes(element, "little")]
        while len(rows) < count:
            rows.append(field.reduce(rows[-1] << 1, self.n, self.taps))
        return rows

    def elements(self, label: str) -> list[bytes]:
        """Those that carry least and furthest, and random ones."""
        edges = [value.to_bytes(self.size, "little") for value in (0, 2**self.n - 1, 2 ** (self.n - 1))]
        return edges + [drawn(f"{label} {i}", self.size) for i in range(SAMPLES - len(edges))]

    def samples(self) -> list[bytes]:
        return self.elements("m")

    def ask(self, reference: Reference, operation: str, inputs: list[list[bytes]], size: int) -> list[bytes | None]:
        return reference([("load_key", [b"".join(self.key)], 0), *((operation, one, size) for one in inputs)])[1:]

    def expected(self, reference: Reference) -> list[bytes]:
        return [answer or b"" for answer in self.ask(reference, "multiply", [[x] for x in self.samples()], self.size)]

    def defines(self, device: Description, tuning: Tuning) -> dict[str, int | str]:
        """By Swan's theorem f has five terms, since 8 divides n. TAPS are the three in the middle."""
        return super().defines(device, tuning) | {"N": self.n, "TAPS": ",".join(map(str, self.taps[:-1]))}
