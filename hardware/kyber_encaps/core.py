"""The encapsulation core's variants, and the jobs that it is checked on. docs/kyber-encaps-core.md describes it."""

import hashlib
from collections.abc import Callable
from enum import IntEnum
from pathlib import Path
from random import Random

import numpy as np

from noisebench.fpga.core import Core, Variant
from noisebench.fpga.simulate import Simulator
from noisebench.fpga.streams import Transfer, check_streams
from noisebench.impls.kyber.model import KyberModel
from noisebench.impls.kyber.parameters import SEED_BYTES, KyberParameters, N, Q
from noisebench.impls.kyber.ring import encode
from noisebench.impls.kyber.scheme import with_coefficient
from noisebench.parameters import Parameters
from noisebench.scheme import Rejected

RTL = Path(__file__).parent / "rtl"
SHARED_RTL = Path(__file__).parent.parent / "kyber_ntt" / "rtl"
SET = KyberParameters.read({"k": 3})
WORD_BYTES = 4
BLOCK_CANDIDATES = 112  # of 12 bits, in a block of SHAKE128


class Refusal(IntEnum):
    BAD_MODULUS = 1
    WRONG_LENGTH = 2

    @property
    def word(self) -> bytes:
        return self.to_bytes(WORD_BYTES, "little")


def transfer(model: KyberModel, frame: bytes) -> Transfer:
    """What the core must answer to a frame."""
    if len(frame) != SET.ek_bytes + SEED_BYTES:
        return Transfer(frame, Refusal.WRONG_LENGTH.word)
    try:
        both = model.encaps(frame[:-SEED_BYTES], frame[-SEED_BYTES:])
    except Rejected:
        return Transfer(frame, Refusal.BAD_MODULUS.word)
    return Transfer(frame, both[SEED_BYTES:] + both[:SEED_BYTES])


def candidates_needed(rho: bytes, row: int, column: int) -> int:
    """By rejection sampling, for an entry of the transposed matrix."""
    stream = int.from_bytes(hashlib.shake_128(rho + bytes([row, column])).digest(3 * N), "little")
    return [i + 1 for i in range(2 * N) if stream >> 12 * i & 0xFFF < Q][N - 1]


def seed_where(rng: Random, row: int, column: int, needs: Callable[[int], bool]) -> bytes:
    while not needs(candidates_needed(rho := rng.randbytes(SEED_BYTES), row, column)):
        pass
    return rho


def frames(model: KyberModel, rng: Random) -> list[bytes]:
    """The first four are also run under stress."""

    def fresh() -> bytes:
        return model.keygen(rng.randbytes(SEED_BYTES), bytes(SEED_BYTES))[: SET.ek_bytes] + rng.randbytes(SEED_BYTES)

    def with_seed(row: int, column: int, needs: Callable[[int], bool]) -> bytes:
        frame = fresh()
        return frame[: -2 * SEED_BYTES] + seed_where(rng, row, column, needs) + frame[-SEED_BYTES:]

    three_blocks = 3 * BLOCK_CANDIDATES
    return [
        fresh(),
        with_coefficient(fresh(), SET.k * N - 1, Q),
        fresh() + bytes(WORD_BYTES),
        with_seed(0, 0, lambda count: count > three_blocks),  # where the arithmetic is closest behind
        with_seed(2, 2, lambda count: count > three_blocks),
        with_seed(0, 1, lambda count: count == three_blocks),
        encode(np.full(SET.k * N, Q - 1), 12) + b"\xff" * 2 * SEED_BYTES,
        with_coefficient(fresh(), 0, 0xFFF),
        fresh()[:-WORD_BYTES],
        bytes(SET.ek_bytes + SEED_BYTES),
    ]


class Encapsulation(Core):
    def variants(self) -> list[Variant]:
        packages = [SHARED_RTL / "kyber_field_pkg.sv", RTL / "kyber_encaps_pkg.sv"]
        modules = [SHARED_RTL / "kyber_multiplier.sv", *sorted(set(RTL.glob("*.sv")) - set(packages))]
        return [
            Variant(
                name=scheme,
                top="kyber_encaps",
                sources=packages + modules,
                parameters={"ROUND3": int(scheme == "kyber")},
                synthesise={"xc7": "full"},
                route="full" if scheme == "kyber" else None,  # ml-kem has the same logic, and a shorter table
                route_seconds=900,  # the router has never finished it, and full effort has two hours in all
                flatten=False,
            )
            for scheme in ("kyber", "ml-kem")
        ]

    def variants_for(self, scheme: str, p: Parameters) -> list[Variant]:
        return [variant for variant in self.variants() if variant.name == scheme and p == SET]

    def check(self, variant: Variant, simulator: Simulator) -> dict[str, int | float]:
        """The slowest job counts; some keys here are chosen to be slow."""
        model = KyberModel(SET, round3=bool(variant.parameters["ROUND3"]))
        jobs = [transfer(model, frame) for frame in frames(model, Random(0))]
        return {"encaps": max(stamps.cycles for stamps in check_streams(simulator, jobs, stressed=4, patience=10_000))}
