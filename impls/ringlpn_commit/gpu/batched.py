"""Our kernels: products by tables of the key's multiples, and whole commitments and verifications built on them."""

from collections.abc import Iterator, Mapping
from random import Random
from typing import Any

import numpy as np

from noisebench.gpu.device import Bytes, Description, Launch
from noisebench.gpu.kernel import (
    COMMON,
    SAMPLES,
    Effort,
    Program,
    Reference,
    Tuning,
    drawn,
    groups_for,
    multiples,
)

from .. import field, noise
from .base import HERE, FieldKernel

SEED_BYTES = 32
GROUPS_PER_UNIT = {"cpu": 2, "gpu": 16}  # few, since each loads its tables anew
ITEM_GROUP = {"cpu": 1, "gpu": 64}  # threads of a work-group, where a thread serves a whole item


class Multiply(FieldKernel):
    impl = "fast"
    method = "Reduced multiples of the key in local memory, with a lane for each chunk of a row"
    terms = 1  # products in one element of the result
    sources: tuple[str, ...] = ()

    @property
    def blocks(self) -> int:
        return 1 if self.terms == 1 else self.beta

    def _lanes(self, tuning: Tuning) -> int:
        return self.n // (32 * tuning["CHUNK"])

    def _teams(self, tuning: Tuning) -> int:
        return tuning["GROUP"] * tuning["SIMD"] // self._lanes(tuning)

    def _local_bytes(self, tuning: Tuning) -> int:
        exchange = 8 * tuning["CHUNK"] * (2 * self._lanes(tuning) + 1)
        return (self.terms * self.size << tuning["WINDOW"]) + self._teams(tuning) * exchange

    def tunings(self, device: Description, effort: Effort) -> Iterator[Tuning]:
        in_vectors = device.kind == "cpu" and self.n in (128, 256, 512, 1024, 2048)
        chunk = 2 if in_vectors and self.n <= 1024 else 4  # short chunks make long vectors, of up to 16 lanes
        lanes = self.n // (32 * chunk)
        simd = lanes if in_vectors else 1
        if device.kind == "gpu":
            sizes = [512, 256, 1024, 128, 64][: 5 if effort == "full" else 3]
        else:
            sizes = [1, 16, 4, 64][: 4 if effort == "full" else 3 if self.terms == 1 else 1]
        for size in dict.fromkeys(max(1, size * simd // lanes) * lanes // simd for size in sizes):
            wide, narrow = ({"GROUP": size, "WINDOW": window, "SIMD": simd, "CHUNK": chunk} for window in (8, 4))
            yield wide if self._local_bytes(wide) <= device.local_memory else narrow

    def _tables(self, tuning: Tuning) -> Bytes:
        elements = (self.key[term * self.beta + block] for block in range(self.blocks) for term in range(self.terms))
        rows = (self.shifted(element, tuning["WINDOW"]) for element in elements)
        return np.concatenate([multiples(one, self._lanes(tuning), tuning["CHUNK"], tuning["SIMD"]) for one in rows])

    def _launches(self, device: Description, tuning: Tuning, count: int) -> list[Launch]:
        teams = self._teams(tuning)
        slices = min(groups_for(count, teams), max(1, GROUPS_PER_UNIT[device.kind] * device.units // self.blocks))
        return [Launch("encode", slices * self.blocks, tuning["GROUP"], self._local_bytes(tuning))]

    def program(self, device: Description, tuning: Tuning) -> Program:
        defines: dict[str, int | str] = {
            "OPERATION": self.operation.upper(),
            "TERMS": self.terms,
            "BLOCKS": self.blocks,
        }
        defines |= {name.upper(): self.values[name] for name in ("max_weight", "threshold", "spares")}
        return Program(
            [COMMON / "lanes.cl", *(HERE / name for name in ("products.cl", "encode.cl", *self.sources))],
            self.defines(device, tuning) | defines | {"ITEM_GROUP": ITEM_GROUP[device.kind]},
            lambda: self._tables(tuning),
            lambda count: self._launches(device, tuning, count),
        )

    def integer_operations(self, tuning: Tuning) -> int:
        """A lane's step: each row costs its digit and half an operation a word, and then come shifts and the sums."""
        shifts, chunk = 32 // tuning["WINDOW"], tuning["CHUNK"]
        step = chunk * (shifts * self.terms * (1 + chunk // 2) + 2 * (shifts - 1) + 4)
        return self.blocks * self._lanes(tuning) ** 2 * step


class _Whole(Multiply):
    terms = 2
    filling: Mapping[str, int] = {"cpu": 32, "gpu": 2048}


class Verify(_Whole):
    operation = "verify"
    method = "The same products for M m + R r, and the weight of what remains of y"

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self.input_bytes, self.output_bytes = (2 + self.beta) * self.size, 4
        self.scratch_bytes = 4 * self.beta * self.n // 128

    def _launches(self, device: Description, tuning: Tuning, count: int) -> list[Launch]:
        size = ITEM_GROUP[device.kind]
        return [*super()._launches(device, tuning, count), Launch("decide", groups_for(count, size), size)]

    def _codeword(self, m: bytes, r: bytes) -> int:
        key = [int.from_bytes(element, "little") for element in self.key]
        factors = [int.from_bytes(factor, "little") for factor in (m, r)]
        products = (field.multiply(a, factors[i // self.beta], self.n, self.taps) for i, a in enumerate(key))
        total = 0
        for i, value in enumerate(products):
            total ^= value << i % self.beta * self.n
        return total

    def samples(self) -> list[bytes]:
        """Noise of weight D' and D' + 1 in turn, so that one wrong bit in a product changes an answer."""
        length, samples = self.beta * self.n, []
        for i, (m, r) in enumerate(zip(self.elements("m"), reversed(self.elements("r")), strict=True)):
            rng = Random(i)  # of its methods, only `random` gives the same numbers in every version of Python
            places = sorted(range(length), key=lambda _: rng.random())[: self.values["max_weight"] + i % 2]
            y = self._codeword(m, r) ^ sum(1 << place for place in places)
            samples.append(m + r + y.to_bytes(length // 8, "little"))
        return samples

    def expected(self, reference: Reference) -> list[bytes]:
        size = self.size
        openings = [[one[:size], one[size : 2 * size], one[2 * size :]] for one in self.samples()]
        return [int(answer is not None).to_bytes(4, "little") for answer in self.ask(reference, "verify", openings, 0)]


class _Commit(_Whole):
    operation = "commit"
    generator_bytes: Mapping[str, int]  # of local memory, by kind of device
    generator_operations: int  # for 64 bytes of its stream

    def __init__(self, values: Mapping[str, Any]) -> None:
        super().__init__(values)
        self.input_bytes, self.output_bytes = self.size + SEED_BYTES, (self.beta + 1) * self.size

    def _launches(self, device: Description, tuning: Tuning, count: int) -> list[Launch]:
        size = ITEM_GROUP[device.kind]
        sample = Launch("sample", groups_for(count, size), size, self.generator_bytes[device.kind])
        return [sample, *super()._launches(device, tuning, count)]

    def _pairs(self) -> list[list[bytes]]:
        seeds = [drawn(f"seed {i}", SEED_BYTES) for i in range(SAMPLES)]
        return [[m, seed] for m, seed in zip(self.elements("m"), seeds, strict=True)]

    def samples(self) -> list[bytes]:
        return [m + seed for m, seed in self._pairs()]

    def integer_operations(self, tuning: Tuning) -> int:
        """Besides the products: the generator, 24 operations to fold 64 bytes, and the queue of tails."""
        rows, spares = noise.rows_for(self.beta * self.size), int(self.values["spares"])
        calls = 4 * (3 * spares + rows) + groups_for(self.size, 64)
        return super().integer_operations(tuning) + calls * (self.generator_operations + 24) + 8 * rows * (spares - 1)


def _aes_table() -> Bytes:
    """(2 s, s, s, 3 s) for each value s of the S-box (FIPS 197, Section 5.1.1). 3 generates GF(2^8)."""
    taps, powers, entries = (4, 3, 1, 0), [1], []
    while len(powers) < 255:
        powers.append(field.multiply(powers[-1], 3, 8, taps))
    inverses = {0: 0} | {power: powers[-i] for i, power in enumerate(powers)}
    for byte in range(256):
        s = field.multiply(inverses[byte], 0x1F, 8, (0,)) ^ 0x63  # the affine map is a product modulo X^8 + 1
        entries += [field.multiply(s, factor, 8, taps) for factor in (2, 1, 1, 3)]
    return np.array(entries, np.uint8)


class Commit(_Commit):
    method = "r and e from AES-256 by table, bit for bit as on the CPU, and then the products"
    sources = ("aes.cl", "sample.cl")
    generator_bytes: Mapping[str, int] = {"cpu": 1024, "gpu": 32 * 1024}
    generator_operations = 4 * 14 * 4 * (4 + 4 + 3 + 2)  # a column: 4 bytes, their addresses, 3 rotations and 2 sums

    def _tables(self, tuning: Tuning) -> Bytes:
        return np.concatenate([super()._tables(tuning), _aes_table()])

    def expected(self, reference: Reference) -> list[bytes]:
        return [answer or b"" for answer in self.ask(reference, "commit", self._pairs(), self.output_bytes)]


class CommitByChaCha20(_Commit):
    impl = "fast-chacha20"
    method = "The same sampler on ChaCha20, which suits a GPU better, and then the products"
    sources = ("chacha20.cl", "sample.cl")
    generator_bytes: Mapping[str, int] = {"cpu": 16, "gpu": 16}
    generator_operations = 80 * 8  # its additions can go to a GPU's multipliers, and are not counted

    def _randomness(self, seed: bytes) -> list[bytes]:
        """r and e, by the model's sampler on pycryptodome's ChaCha20. Only the host that asks `ref` needs that."""
        from Crypto.Cipher import ChaCha20

        cipher = ChaCha20.new(key=seed, nonce=bytes(12))

        def read(size: int) -> bytes:
            return cipher.encrypt(bytes(size + -size % noise.BATCH_BYTES))[:size]

        r = read(self.size)
        while True:
            e = noise.bernoulli(read, self.beta * self.size, self.values["threshold"], self.values["spares"])
            if int.from_bytes(e, "little").bit_count() <= self.values["max_weight"]:
                return [r, e]

    def expected(self, reference: Reference) -> list[bytes]:
        openings = [[m, *self._randomness(seed)] for m, seed in self._pairs()]
        answers = self.ask(reference, "commit_with", openings, self.beta * self.size)
        return [(y or b"") + r for y, (_, r, _) in zip(answers, openings, strict=True)]
