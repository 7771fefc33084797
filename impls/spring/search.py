"""The sets that `noisebench search spring-rs` tries."""

from collections.abc import Iterator

from noisebench.search.space import Ladder, Sizes, Space, ladder

from .parameters import N, Q, RsParameters

SCHEDULES = ("generator", "circular", "bootstrap", "full")  # by the length of the key


class RsSpace(Space[RsParameters]):
    description = (
        "every p and d, each with the shortest key schedule that reaches the level, at k = 64 and with unbiased "
        "rounding. The output is one product's block"
    )
    caveat = (
        "SPRING has no reduction at these sizes and has had little cryptanalysis. The attacks that count are generic "
        "ones, so a figure of hundreds of bits shows only that we know no better attack."
    )

    def ladders(self) -> Iterator[Ladder]:
        return (ladder("schedule", SCHEDULES, p=p, d=d) for p in (16, 8, 4, 2) for d in (16, 8, 1))

    def work(self, p: RsParameters, operation: str) -> float:
        return 1 / (p.block_bytes * (1 - 1 / Q) ** p.d)

    def sizes(self, p: RsParameters) -> Sizes:
        """A unit is N nonzero values modulo 257, so N bytes."""
        expanded = (1 + p.k) * N
        return Sizes(key_bytes=p.short_key_bytes or expanded, output_bytes=p.block_bytes, memory_bytes=expanded + N)


RS = RsSpace()
