"""The sets that `noisebench search ringlpn-commit` tries."""

from collections.abc import Iterator

from noisebench.search.goal import Goal
from noisebench.search.space import Ladder, Question, Sizes, Space, ladder

from .parameters import CommitmentParameters

BINDING_BITS = 40  # the paper's statistical level


class CommitmentSpace(Space[CommitmentParameters]):
    description = (
        "n from 384 to 4096 in steps of 128, and beta from 4 to 24, at lambda = 40 unless it is given. The noise rate "
        "follows from these. The key is the public one, and the output is a commitment"
    )
    caveat = (
        "The level is that of hiding, against plain decoding of a commitment's N samples. No attack here uses the "
        "ring: shifts might gain log2(n)/2 bits. Binding is statistical, and holds for all but 2^-lambda of the keys."
    )
    questions = (
        Question(
            "How much cheaper can the commitment be at 128 bits, given that an attacker has only N samples?",
            [(Goal(scheme="ringlpn-commit", security=128), "recommended")],
        ),
    )

    def ladders(self) -> Iterator[Ladder]:
        return (ladder("beta", range(4, 24 + 1), n=n) for n in range(384, 4096 + 1, 128))

    def work(self, p: CommitmentParameters, operation: str) -> float:
        products = (p.beta + 1) * (p.n / 128) ** 1.585
        return float(products + (10 * p.length / 128 if operation in ("commit", "sample") else 0))

    def sizes(self, p: CommitmentParameters) -> Sizes:
        key, opening = 2 * p.commitment_bytes, 2 * p.element_bytes
        return Sizes(key_bytes=key, output_bytes=p.commitment_bytes, memory_bytes=key + opening + p.commitment_bytes)

    def objection(self, p: CommitmentParameters, security: float) -> str | None:
        return f"binding may fail for over 2^-{BINDING_BITS} of the keys" if p.binding_log2 > -BINDING_BITS else None


SPACE = CommitmentSpace()
