"""Keystream from a batch of nonces, set-up included."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from noisebench.gpu.device import Bytes, Description, Launch
from noisebench.gpu.kernel import (
    COMMON,
    SAMPLES,
    Effort,
    Kernel,
    Program,
    Reference,
    Tuning,
    drawn,
    groups_for,
    multiples,
)

STREAM_BYTES = 1 << 16  # from each nonce, unless the values have a `stream_bytes`
MAX_ROWS = 2048


class Stream(Kernel):
    impl = "fast"
    operation = "stream"
    method = "Sums of the key's shifts in local memory, added a 128-bit chunk a lane; a team of threads for each nonce"
    per = "byte"
    filling: Mapping[str, int] = {"cpu": 32, "gpu": 186}  # 6 work-groups of 31 teams

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self.m, self.n, self.k, self.b, self.warm_up = (int(values[name]) for name in ("m", "n", "k", "b", "r"))
        self.log_n = self.n.bit_length() - 1
        self.input_bytes, self.output_bytes = 4 * groups_for(self.m, 32), values.get("stream_bytes", STREAM_BYTES)
        self.key = int.from_bytes(drawn("key", self.b // 8 + 1), "little") % 2**self.b

    def unsupported(self) -> str | None:
        if self.values["matrix"] != "ring":
            return "the matrix must be the ring's: one table then serves all of its rows"
        if self.m > MAX_ROWS:
            return f"m must be at most {MAX_ROWS}, since a thread holds v in registers"
        if self.warm_up * self.n >= 2**31:
            return "set-up must make fewer than 2^31 bits"
        return None

    def _team(self, simd: int) -> int:
        return groups_for(self.n // 128 + 1, simd)

    def _row_lanes(self, simd: int) -> int:
        return self._team(simd) * simd + (self.m - 1) // 128

    def _local_bytes(self, tuning: Tuning) -> int:
        """TABLE_WORDS, and TEAM_WORDS for each team."""
        simd, teams = tuning["SIMD"], tuning["GROUP"] // self._team(tuning["SIMD"])
        table = 16 * self._row_lanes(simd) << tuning["WINDOW"]
        return table + teams * (self.n // 4 + 32) + 16 * simd * tuning["GROUP"]

    def tunings(self, device: Description, effort: Effort) -> Iterator[Tuning]:
        simd = 1 if device.kind == "gpu" else 8
        sizes = [1024, 256, 512, 128] if device.kind == "gpu" else [1, 64, 16, 256]
        team = self._team(simd)
        groups = list(dict.fromkeys(max(1, size // team) * team for size in sizes[: 4 if effort == "full" else 3]))
        for window in (8, 4, 2):
            tunings = [{"GROUP": group, "WINDOW": window, "SIMD": simd} for group in groups]
            yield from tunings
            if window < 8 and any(self._local_bytes(tuning) <= device.local_memory for tuning in tunings):
                return

    def _table(self, tuning: Tuning) -> Bytes:
        chunks, twice = self._row_lanes(tuning["SIMD"]), self.key << self.b | self.key
        return multiples(
            [(twice >> i) % 2 ** (128 * chunks) for i in range(tuning["WINDOW"])], chunks, 4, tuning["SIMD"]
        )

    def program(self, device: Description, tuning: Tuning) -> Program:
        team, group = self._team(tuning["SIMD"]), tuning["GROUP"]
        defines = {"M": self.m, "N": self.n, "K": self.k, "LOG_N": self.log_n, "WARM_UP_ROUNDS": self.warm_up}
        defines |= {"CHUNK": 4, "TEAM": team, "ROW_LANES": self._row_lanes(tuning["SIMD"])}
        return Program(
            [COMMON / "lanes.cl", Path(__file__).parent / "stream.cl"],
            self.defines(device, tuning) | defines,
            lambda: self._table(tuning),
            lambda count: [Launch("stream", groups_for(count, group // team), group, self._local_bytes(tuning))],
        )

    def samples(self) -> list[bytes]:
        random = (int.from_bytes(drawn(f"nonce {i}", self.input_bytes), "little") for i in range(SAMPLES - 2))
        return [(nonce % 2**self.m).to_bytes(self.input_bytes, "little") for nonce in (0, -1, *random)]

    def expected(self, reference: Reference) -> list[bytes]:
        calls: list[tuple[str, list[bytes | int], int]] = [
            ("load_key", [self.key.to_bytes((self.b + 7) // 8, "little")], 0)
        ]
        for nonce in self.samples():
            calls += [("setup", [nonce[: (self.m + 7) // 8]], 0), ("stream", [self.output_bytes], self.output_bytes)]
        return [answer or b"" for answer in reference(calls)[2::2]]

    def integer_operations(self, tuning: Tuning) -> int:
        """A lane's round: v, each row's digit and half an operation a word, the shifts and y. Then noise, output."""
        words, shifts = groups_for(self.m, 32), 32 // tuning["WINDOW"]
        lane = words + words * shifts * (1 + 2) + 8 * (shifts - 1) + 4
        rounds = self.warm_up + groups_for(8 * self.output_bytes, self.n - self.m - self.k * self.log_n)
        return rounds * (self._team(1) * lane + 5 * self.k) + self.output_bytes // 4


KERNELS = [Stream]
