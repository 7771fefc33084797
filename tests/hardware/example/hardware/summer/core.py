import random
import struct
from itertools import accumulate
from pathlib import Path

from noisebench.fpga.core import Core, Variant
from noisebench.fpga.streams import Transfer, check_streams

WORDS = 5


def transfer(seed, bug):
    chance = random.Random(seed)
    words = [chance.getrandbits(24) for _ in range(WORDS)]
    given = [word | bug << 24 for word in words]
    return Transfer(struct.pack(f"<{WORDS}I", *given), struct.pack(f"<{WORDS}I", *accumulate(words)))


class Summer(Core):
    def variants(self):
        sources = [Path(__file__).with_name("summer.sv")]
        steps = {"synthesise": {"xc7": "quick"}, "netlist": {"xc7": "quick"}, "route": "full"}
        return [Variant(name="slow", top="summer", sources=sources, parameters={"DELAY": 12}, **steps)]

    def check(self, variant, simulator):
        jobs = [transfer(seed, variant.settings.get("bug", 0)) for seed in range(3)]
        return {"sum": check_streams(simulator, jobs, patience=200)[0].cycles}
