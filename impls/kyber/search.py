"""The sets that `noisebench search` tries for Kyber and ML-KEM."""

from collections.abc import Iterator

from noisebench.search.space import Ladder, Sizes, Space, ladder

from .failure import failure_probability
from .parameters import MAX_K, POLY_BYTES, KyberParameters


class KyberSpace(Space[KyberParameters]):
    description = (
        f"k from 1 to {MAX_K}, eta1 from 1 to 4, eta2 from 1 to 2, and (du, dv) among (10, 3), (10, 4) and (11, 5), "
        "where decryption fails no more often than 2^-level. The key is the public one, and the output is a ciphertext"
    )
    caveat = (
        "Only the three standard sets are Kyber or ML-KEM. The estimate has no primal hybrid, which gains most on "
        "the narrowest secrets, and no attack that seeks out decryption failures."
    )
    operation = "encaps"

    def ladders(self) -> Iterator[Ladder]:
        for eta1 in range(1, 4 + 1):
            for eta2 in (1, 2):
                for du, dv in ((10, 3), (10, 4), (11, 5)):
                    yield ladder("k", range(1, MAX_K + 1), eta1=eta1, eta2=eta2, du=du, dv=dv)

    def work(self, p: KyberParameters, operation: str) -> float:
        """Bytes through Keccak: the matrix, the noise, and the hashes of the key and the ciphertext."""
        return 504 * p.k**2 + 64 * (p.k * p.eta1 + (p.k + 1) * p.eta2) + p.ek_bytes + p.c_bytes

    def sizes(self, p: KyberParameters) -> Sizes:
        memory = p.dk_bytes + p.k**2 * POLY_BYTES + p.c_bytes
        return Sizes(key_bytes=p.ek_bytes, output_bytes=p.c_bytes, memory_bytes=memory)

    def objection(self, p: KyberParameters, security: float) -> str | None:
        too_often = failure_probability(p).ciphertext > -security
        return f"decryption may fail more often than 2^-{security:g}" if too_often else None


SPACE = KyberSpace()
