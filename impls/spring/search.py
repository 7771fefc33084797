"""The sets that `noisebench search` tries for the SPRING variants."""

from collections.abc import Iterator

from noisebench.search.space import Ladder, Sizes, Space, ladder

from .parameters import N, Q, RsParameters, SpringParameters

SCHEDULES = ("generator", "circular", "bootstrap", "full")  # by the length of the key


class SpringSpace(Space[SpringParameters]):
    description = "k = 64 and 128: this variant has no other parameter. The output is one product's block"
    caveat = (
        "SPRING has no reduction at these sizes and has had little cryptanalysis. Most attacks that count are generic, "
        "so a figure of hundreds of bits shows only that we know no better attack."
    )

    def ladders(self) -> Iterator[Ladder]:
        return ([{"k": k}] for k in (64, 128))

    def sizes(self, p: SpringParameters) -> Sizes:
        """A unit is N nonzero values modulo 257, so N bytes. Modulo 514 it has N more bits."""
        unit = N if p.modulus == Q else N + N // 8
        key = (1 + p.k) * unit
        return Sizes(key_bytes=p.short_key_bytes or key, output_bytes=p.block_bytes, memory_bytes=key + unit)


class RsSpace(SpringSpace):
    description = (
        "every p and d, each with the shortest key schedule that reaches the level, at k = 64 and with unbiased "
        "rounding. The output is one product's block"
    )

    def ladders(self) -> Iterator[Ladder]:
        return (ladder("schedule", SCHEDULES, p=p, d=d) for p in (16, 8, 4, 2) for d in (16, 8, 1))

    def work(self, p: SpringParameters, operation: str) -> float:
        assert isinstance(p, RsParameters)
        return 1 / (p.block_bytes * (1 - 1 / Q) ** p.d)


RS, BCH_CRT = RsSpace(), SpringSpace()
