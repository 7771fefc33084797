"""The sets that `noisebench search firekite` tries."""

import math
from collections.abc import Iterator

from noisebench.estimators.firekite.multi_block_cost import MultiBlock
from noisebench.search.goal import Goal
from noisebench.search.space import Ladder, Question, Sizes, Space, ladder

from .parameters import FirekiteParameters

WIDTHS = [2**log_n for log_n in (12, 13, 11, 14, 10, 15, 16)]  # the likeliest first: its answers bound the rest
HEIGHTS = [*range(128, 512, 32), *range(512, 2048 + 1, 64)]


class FirekiteSpace(Space[FirekiteParameters]):
    description = (
        "the rotated key and a random matrix, unless one is given; n from 2^10 to 2^16; m from 128 to 2048, in steps "
        "of 32 up to 512 and then of 64; and k from n/512 in steps of n/2048 or 1, while half of a round is output. "
        "The output is one round's block"
    )
    caveat = (
        "Firekite has had little cryptanalysis. Its level rests on the paper's own formula, our reconstruction of one "
        "published attack, and, for the rotated key, our own attacks, extrapolated far beyond the sizes that ran."
    )
    questions = (
        Question(
            "What does Firekite cost at a real 80 and 128 bits, with the rotated key and with a random matrix?",
            [
                (Goal(scheme="firekite", security=bits, fixed={"matrix": matrix}), f"{bits}-n4096")
                for bits in (80, 128)
                for matrix in ("ring", "random")
            ],
        ),
    )

    def ladders(self) -> Iterator[Ladder]:
        for matrix in ("ring", "random"):
            for n in WIDTHS:
                for m in HEIGHTS:
                    most = (n // 2 - m) // (n.bit_length() - 1)
                    yield ladder("k", range(n // 512, most + 1, max(1, n // 2048)), m=m, n=n, matrix=matrix)

    def work(self, p: FirekiteParameters, operation: str) -> float:
        """The constants were fitted, roughly, to `fast` with AVX2."""
        if p.matrix == "ring":
            product = p.n / 16 * math.ceil(p.m / 64) ** 0.7
        else:
            product = p.key_bits / 160 * (1 + p.key_bits / 2**24)  # a larger matrix lies in a slower cache
        noise = p.k * min(10 + p.n / 1024, 32)
        return float(product + noise) * (p.warm_up_rounds if operation == "setup" else 1 / p.output_bits)

    def sizes(self, p: FirekiteParameters) -> Sizes:
        key = math.ceil(p.key_bits / 8)
        return Sizes(key_bytes=key, output_bytes=math.ceil(p.output_bits / 8), memory_bytes=key + p.n // 8)

    def objection(self, p: FirekiteParameters, security: float) -> str | None:
        """Short blocks make the attacks that we have run inapplicable, which is no evidence that they are safe."""
        studied = MultiBlock(p, 3).fits if p.matrix == "ring" else p.output_bits > p.m
        return None if studied else "a block is too short for the attacks that we can check"


SPACE = FirekiteSpace()
