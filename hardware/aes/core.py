"""The AES cores' variants, and their check against pycryptodome."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from Crypto.Cipher import AES

from noisebench.fpga.core import Core, Variant
from noisebench.fpga.simulate import Simulator
from noisebench.fpga.streams import Transfer, check_streams
from noisebench.hardware.firekite.core import COMPACT_CODE, Command, command

SOURCES = sorted(Path(__file__).parent.glob("rtl/*.sv"), key=lambda file: (file.stem != "aes_pkg", file))


def reference(mode: str, key: bytes, iv: bytes) -> Callable[[bytes], bytes]:
    """Encrypts one message after another, as a single stream."""
    if mode == "cbc":
        return AES.new(key, AES.MODE_CBC, iv).encrypt
    return AES.new(key, AES.MODE_CTR, nonce=iv[:12], initial_value=iv[12:]).encrypt


def transfers(mode: str, lanes: int) -> list[Transfer]:
    """The first two bring their own keys. The third goes on from the second, and the last has only a new IV."""
    chance, jobs = random.Random(0), []

    def encrypt(loading: bytes, cipher: Callable[[bytes], bytes], blocks: int) -> None:
        message = chance.randbytes(16 * blocks)
        jobs.append(Transfer(loading + command(Command.MESSAGE, message), cipher(message)))

    wrapping = chance.randbytes(12) + (2**32 - 3).to_bytes(4)
    for iv, blocks in [(chance.randbytes(16), 3 * lanes + 8), (wrapping, lanes + 5)]:
        cipher = reference(mode, key := chance.randbytes(16), iv)
        encrypt(command(Command.KEY, key) + command(Command.NONCE, iv), cipher, blocks)
    encrypt(b"", cipher, lanes + 1)
    encrypt(command(Command.NONCE, iv := chance.randbytes(16)), reference(mode, key, iv), 1)
    return jobs


class Aes(Core):
    def variants(self) -> list[Variant]:
        # This frontend maps the S-box once, not once for each of up to 516 instances.
        shared: dict[str, Any] = {"sources": SOURCES, "flatten": False, "frontend": "verilog"}
        shared |= {"verilator_options": COMPACT_CODE, "optimise": False}
        return [
            Variant(name="cbc", top="aes_cbc", synthesise={"cyclonev": "quick"}, route="full", **shared),
            # Section 5.2 has 4 stages with dual-port memory, and 32 with single-port.
            *(
                Variant(
                    name=f"ctr{n}", top="aes_ctr", parameters={"LANES": n}, synthesise={"cyclonev": "full"}, **shared
                )
                for n in (4, 32)
            ),
        ]

    def check(self, variant: Variant, simulator: Simulator) -> dict[str, int | float]:
        lanes = variant.parameters.get("LANES", 1)
        sent = check_streams(simulator, transfers(variant.top.removeprefix("aes_"), lanes), 2, patience=200)[0].sent
        return {"block": (sent[3 * lanes] - sent[lanes]) / (2 * lanes)}
