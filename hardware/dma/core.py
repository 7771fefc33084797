"""The DMA's variants, and the systems of Figure 5: each cipher on each memory, checked and then timed."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from noisebench.fpga.core import Core, Variant
from noisebench.fpga.simulate import Simulator
from noisebench.fpga.streams import compare
from noisebench.hardware.aes import core as aes
from noisebench.hardware.firekite import core as firekite
from noisebench.hardware.firekite.core import PUBLISHED, Command, command
from noisebench.impls.firekite.model import FirekiteModel, to_bytes

HERE = Path(__file__).parent
BENCH = HERE / "tb" / "memory_bench.cpp"
PAYLOAD = 48 * 1024  # Section 5.2
WORD = 16
MEMORIES, BUSES, CIPHERS = ("dp", "sp"), (32, 64, 128), ("firekite", "cbc", "ctr")


@dataclass(frozen=True)
class System:
    cipher: str
    memory: str
    bus: int

    @property
    def name(self) -> str:
        return f"{self.cipher}-{self.memory}{self.bus}"

    @property
    def choice(self) -> str:
        """For the bench. A batch is what the cipher works on at once: a block, or a block for each lane."""
        dual = self.memory == "dp"
        choices = {"cbc": (0, 1), "ctr": (1, 4) if dual else (2, 32), "firekite": (3, PUBLISHED.output_bits // 128)}
        return "{} {} {} {}".format(self.bus, int(dual), *choices[self.cipher])

    def keyed(self, chance: random.Random) -> tuple[bytes, Callable[[bytes], bytes]]:
        """The commands that load a fresh key and nonce, and what then encrypts as the core should."""
        if self.cipher == "firekite":
            key, nonce = (to_bytes(chance.getrandbits(bits), bits) for bits in (PUBLISHED.b, PUBLISHED.m))
            model = FirekiteModel(PUBLISHED)
            model.load_key(key)
            model.setup(nonce)
            encrypt: Callable[[bytes], bytes] = model.encrypt
        else:
            key, nonce = chance.randbytes(16), chance.randbytes(16)
            encrypt = aes.reference(self.cipher, key, nonce)
        return command(Command.KEY, key) + command(Command.NONCE, nonce), encrypt


SYSTEMS = [System(*choice) for choice in product(CIPHERS, MEMORIES, BUSES)]


@dataclass(frozen=True)
class Job:
    system: System
    condition: str
    line: str
    expected: bytes | None  # none if a reset cuts it short


def jobs(system: System, chance: random.Random) -> Iterator[Job]:
    """Each starts in the cycle after the last one ended."""

    def job(condition: str, loading: bytes, words: int, stall_percent: int = 0, cut_after: int = 0) -> Job:
        commands, message = loading + command(Command.MESSAGE, b""), chance.randbytes(words * WORD)
        line = f"{system.choice} {len(commands) // WORD} {stall_percent} {cut_after} {(commands + message).hex()}\n"
        return Job(system, condition, line, None if cut_after else encrypt(message))

    loading, encrypt = system.keyed(chance)
    yield job("set-up", loading, 1)
    yield job("payload", b"", PAYLOAD // WORD)
    yield job("slow memory", b"", 131, stall_percent=60)
    yield job("cut short", b"", 131, stall_percent=20, cut_after=chance.randrange(20, 130))
    loading, encrypt = system.keyed(chance)
    yield job("after a reset", loading, 67, stall_percent=20)


class Dma(Core):
    def variants(self) -> list[Variant]:
        shared: dict[str, Any] = {"top": "dma", "sources": [*firekite.QUEUE, *sorted(HERE.glob("rtl/*.sv"))]}
        shared |= {"harness_top": "dma_systems", "verilator_options": firekite.COMPACT_CODE}
        harness = [HERE / "tb" / "dma_systems.sv", *aes.SOURCES]
        return [
            Variant(name="figure5", harness_sources=[*harness, *firekite.RTL], **shared),
            *(
                Variant(
                    name=f"{memory}128",
                    parameters={"BUS": 128, "DUAL_PORT": int(memory == "dp")},
                    harness_sources=harness,
                    synthesise={"cyclonev": "quick"},
                    synthesis_options={"cyclonev": ["-nobram"]},
                    optimise=False,
                    **shared,
                )
                for memory in MEMORIES
            ),
        ]

    def bench_files(self) -> list[Path]:
        return [BENCH]

    def check(self, variant: Variant, simulator: Simulator) -> dict[str, int | float]:
        """The cycles from the start of the payload's job to its last write, by system."""
        chance, systems = random.Random(0), SYSTEMS
        if variant.parameters:
            systems = [System("cbc", "dp" if variant.parameters["DUAL_PORT"] else "sp", variant.parameters["BUS"])]
        planned = [job for system in systems for job in jobs(system, chance)]
        answers = iter(simulator.run(simulator.program([BENCH]), "".join(job.line for job in planned)).splitlines())
        cycles: dict[str, int | float] = {}
        for job in planned:
            if job.expected is not None:
                taken, _, written = next(answers).partition(" ")
                compare(f"{job.system.name}, {job.condition}", bytes.fromhex(written), job.expected)
                if job.condition == "payload":
                    cycles[job.system.name] = int(taken)
        return cycles
