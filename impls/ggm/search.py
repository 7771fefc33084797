"""The sets that `noisebench search` tries for both GGM variants."""

import math
from collections.abc import Iterator

from noisebench.options import CostModel
from noisebench.search.goal import Goal
from noisebench.search.space import Ladder, Question, Sizes, Space, ladder

from .parameters import LOG_Q, MAX_LOG_B, GgmParameters

MAX_DIMENSION = 2048
LOG_BS = range(MAX_LOG_B, 0, -1)
SIZES = "The key is the root's secret, and the output is one value of the PRF"


class _GgmSpace(Space[GgmParameters]):
    caveat = (
        "The level is that of one LWR instance, with the true rounding noise. The paper's reduction loses a factor of "
        "the tree's depth times the number of queries, which is not taken off. No attack here uses the ring, "
        "or Groebner bases, which gain most on narrow noise with many samples."
    )

    def row_work(self, p: GgmParameters) -> float:
        raise NotImplementedError

    def work(self, p: GgmParameters, operation: str) -> float:
        child = math.ceil(p.secret_bits / (p.degree * p.log_p))  # the rows that hold one
        if operation == "stream":
            return (p.m + child * p.arity / (p.arity - 1)) * self.row_work(p) / p.block_bytes
        return (p.m + child * p.depth) * self.row_work(p)

    def sizes(self, p: GgmParameters) -> Sizes:
        key, matrix = math.ceil(p.secret_bits / 8), p.m * p.n * p.degree * LOG_Q // 8
        return Sizes(
            key_bytes=key, output_bytes=p.block_bytes, memory_bytes=matrix + (p.depth + 1) * key + p.block_bytes
        )


class MlwrSpace(_GgmSpace):
    description = (
        f"ggm-mlwr with d from 64 to 1024, m from 4 to 64 in powers of two, logB from 1 to {MAX_LOG_B}, and n d up to "
        f"{MAX_DIMENSION}. {SIZES}"
    )
    questions = (
        Question(
            "Which GGM sets are fastest at 128 bits with the true rounding noise?",
            [
                (Goal(scheme=scheme, security=128, cost_model=model), published)
                for scheme, published in [("ggm-mlwr", "d256m16n3"), ("ggm-lwr", "m1840n800")]
                for model in (CostModel.MATZOV, CostModel.CORE_SVP_QUANTUM)  # ours, and the paper's
            ],
        ),
    )

    def ladders(self) -> Iterator[Ladder]:
        for d in (512, 1024, 256, 128, 64):
            for m in (16, 32, 8, 64, 4):
                for log_b in LOG_BS:
                    yield ladder("n", range(1, MAX_DIMENSION // d + 1), d=d, m=m, logB=log_b)

    def row_work(self, p: GgmParameters) -> float:
        """n products and one inverse transform, and a share of the n forward ones. Long outputs leave the cache."""
        return p.degree * (p.n + math.log2(p.degree) * (1 + p.n / p.m)) * (1 + p.block_bytes / 2**17)


class LwrSpace(_GgmSpace):
    description = (
        f"ggm-lwr with n from 128 to {MAX_DIMENSION} in steps of 16, logB from 1 to {MAX_LOG_B}, and the least m, in "
        f"steps of 8, that gives a node 2, 4, 8 or 16 children. {SIZES}"
    )

    def ladders(self) -> Iterator[Ladder]:
        for omega in (16, 8, 4, 2):
            for log_b in LOG_BS:
                yield [
                    {"n": n, "m": 8 * math.ceil(omega * n * log_b / (LOG_Q - log_b) / 8), "logB": log_b}
                    for n in range(128, MAX_DIMENSION + 1, 16)
                ]

    def row_work(self, p: GgmParameters) -> float:
        """A larger A lies in a slower cache. With logB of 1 or 2, tables take the place of the multiplications."""
        return p.n * (1 + p.m * p.n / 2**23) * min(1, 0.4 * p.log_b)


MLWR, LWR = MlwrSpace(), LwrSpace()
