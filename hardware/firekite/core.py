"""The Firekite core's variants, and its check against the model."""

import random
from enum import IntEnum
from pathlib import Path
from typing import Any

from noisebench.fpga.core import Core, Variant
from noisebench.fpga.simulate import Simulator
from noisebench.fpga.streams import Transfer, check_streams
from noisebench.impls.firekite.model import FirekiteModel, from_text, to_bytes
from noisebench.impls.firekite.parameters import FirekiteParameters
from noisebench.parameters import Parameters

HERE = Path(__file__).parent
QUEUE = [HERE.parent / "common" / "rtl" / f"{name}.sv" for name in ("lut_ram", "word_queue")]
RTL = sorted(HERE.glob("rtl/*.sv"))
# With the defaults, wide vectors and rows of S-boxes become megabytes of C++.
COMPACT_CODE = ["--unroll-count", "1", "--expand-limit", "4", "-fno-dfg", "-fno-table"]
PUBLISHED = FirekiteParameters(m=512, n=4096, k=64)  # Section 5.2
# Past these, a core is several times the size of the paper's device, and takes the tools too long.
MAX_M, MAX_K = 2048, 1024


class Command(IntEnum):
    KEY = 0
    NONCE = 1
    STATE = 2
    MESSAGE = 3


def command(code: Command, payload: bytes, width: int = 16) -> bytes:
    """In words of `width` bytes."""
    return code.to_bytes(width, "little") + payload + bytes(-len(payload) % width)


def variant(name: str, p: FirekiteParameters, rows: int = 128, key_ram: bool = False, **steps: Any) -> Variant:
    levels = max(0, rows.bit_length() - 4)  # down to products of 8 x 8, below which the additions outweigh the saving
    sizes = {"M": p.m, "N": p.n, "K": p.k, "B": p.b, "WARM_UP": p.warm_up_rounds}
    return Variant(
        name=name,
        top="firekite",
        sources=[*QUEUE, *RTL],
        parameters=sizes | {"ROWS": rows, "LEVELS": levels, "KEY_RAM": int(key_ram)},
        verilator_options=COMPACT_CODE,
        optimise=False,
        flatten=False,
        synthesis_options={"ecp5": ["-nowidelut"]},  # a 6-input function then takes two LUTs, not four
        **steps,
    )


def _awkward_state(p: FirekiteParameters, chance: random.Random) -> bytes:
    """Its indices repeat, and lie at the ends of the keystream and of the next state."""
    edges = [0, 0, p.n - 1, p.output_bits - 1, p.output_bits]
    code = "".join(f"{index:0{p.log_n}b}" for index in [*edges, *chance.choices(range(p.n), k=p.k)][: p.k])
    return to_bytes(chance.getrandbits(p.m) | from_text(code) << p.m, p.state_bits)


def transfers(p: FirekiteParameters, width: int) -> list[Transfer]:
    """The first two bring their own keys. The third goes on with the keystream, and the last has only a new nonce."""
    chance, model = random.Random(0), FirekiteModel(p)

    def load(code: Command, value: bytes) -> bytes:
        {Command.KEY: model.load_key, Command.NONCE: model.setup, Command.STATE: model.load_state}[code](value)
        return command(code, value, width)

    def draw(code: Command, bits: int) -> bytes:
        return load(code, to_bytes(chance.getrandbits(bits), bits))

    def encrypt(loading: bytes, words: int) -> Transfer:
        message = chance.randbytes(words * width)
        return Transfer(loading + command(Command.MESSAGE, message, width), model.encrypt(message))

    block = -(-p.output_bits // (8 * width))
    return [
        # Long enough to fill the keystream's queue when the output is slow.
        encrypt(draw(Command.KEY, p.b) + load(Command.STATE, _awkward_state(p, chance)), 3 * block + 64),
        encrypt(draw(Command.KEY, p.b) + draw(Command.NONCE, p.m), block + 1),
        encrypt(b"", block + 33),
        encrypt(draw(Command.NONCE, p.m), 1),
    ]


class Firekite(Core):
    def variants(self) -> list[Variant]:
        tiny = FirekiteParameters(m=21, n=256, k=6)  # nothing in it ends at a word's end
        return [
            variant("logic", PUBLISHED, synthesise={"cyclonev": "full"}),
            variant("block-ram", PUBLISHED, key_ram=True, synthesise={"cyclonev": "full"}),
            # As many terms in each sum as the published set has, on a quarter of the rows.
            variant("narrow", FirekiteParameters(m=128, n=2048, k=64), 32, route="full"),
            variant("tiny", tiny, 16, synthesise={"cyclonev": "quick"}, netlist={"cyclonev": "quick"}),
        ]

    def variants_for(self, scheme: str, p: Parameters) -> list[Variant]:
        if not isinstance(p, FirekiteParameters) or p.matrix != "ring":
            return []
        rows = min(128, 1 << (p.output_bits.bit_length() - 1))
        if rows < 8 or p.m > MAX_M or p.k > MAX_K:
            return []
        return [variant(f"m{p.m}-n{p.n}-k{p.k}", p, rows, synthesise={"cyclonev": "quick"}, route="full")]

    def check(self, variant: Variant, simulator: Simulator) -> dict[str, int | float]:
        p = FirekiteParameters.read({name: variant.parameters[name.upper()] for name in "mnk"})
        rows = variant.parameters["ROWS"]
        patience = 4 * (p.warm_up_rounds + 1) * (p.n // rows + 16)
        long, _, _, nonce = check_streams(simulator, transfers(p, rows // 8), stressed=2, patience=patience)
        second, third = (long.sent[block * p.output_bits // rows] for block in (1, 2))  # where these blocks start
        key_words = 1 + -(-p.b // rows)
        return {"round": third - second, "setup": nonce.cycles, "key": long.taken[key_words] - long.taken[0]}
