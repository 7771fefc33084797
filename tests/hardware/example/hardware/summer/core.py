import random
import struct
from itertools import accumulate
from pathlib import Path

from noisebench.fpga.core import Core, Variant
from noisebench.fpga.streams import Transfer, check_streams

WORDS = 5


def transfer(seed):
    chance = random.Random(seed)
    words = [chance.getrandbits(28) for _ in range(WORDS)]
    return Transfer(struct.pack(f"<{WORDS}I", *words), struct.pack(f"<{WORDS}I", *accumulate(words)))


class Summer(Core):
    def variants(self):
        shared = {"top": "summer", "sources": [Path(__file__).with_name("summer.sv")]}
        families = {"xc7": "quick", "cyclonev": "full"}
        faults = {"reversed": 1, "deaf": 2, "unreset": 3}
        return [
            Variant(
                name="sound", parameters={"DELAY": 12}, synthesise=families, netlist=families, route="full", **shared
            ),
            *(Variant(name=name, parameters={"FAULT": n}, synthesise=families, **shared) for name, n in faults.items()),
        ]

    def check(self, variant, simulator):
        return {"sum": check_streams(simulator, [transfer(seed) for seed in range(3)])[0].cycles}
