"""Constructions 1 and 2 in plain Python. A has shape (m, n, d) and a secret (n, d); for plain LWR, d is 1."""

from hashlib import shake_128

import numpy as np
from numpy.typing import NDArray

from noisebench.scheme import Rejected

from .parameters import INPUT_BITS, LOG_Q, GgmParameters

Array = NDArray[np.int64]


def words(data: bytes) -> Array:
    return np.frombuffer(data, "<i2").astype(np.int64)


def as_bytes(values: Array) -> bytes:
    return values.astype("<u2").tobytes()


def to_bits(values: Array, width: int) -> Array:
    """One bit string, each value's least significant bit first."""
    return (values.reshape(-1, 1) >> np.arange(width) & 1).ravel()


def from_bits(bits: Array, width: int) -> Array:
    return bits.reshape(-1, width) @ (1 << np.arange(width))


def modulo_q(values: Array) -> Array:
    return values % (1 << LOG_Q)


def ring_product(a: Array, b: Array) -> Array:
    """In Z_q[X]/(X^d + 1)."""
    product = np.convolve(a.astype(float), b.astype(float)).astype(np.int64)  # exact: no sum reaches 2^53
    low, high = np.append(product, 0).reshape(2, -1)
    return modulo_q(low - high)


def small(p: GgmParameters, u: Array) -> Array:
    """The secret that n d values from 0 to B - 1 stand for."""
    half = 1 << (p.log_b - 1)
    signed = u - half + (u >= half) if p.secret == "zero-free" else u - half
    return signed.reshape(p.n, p.degree)


def expand_matrix(p: GgmParameters, rho: bytes) -> Array:
    """One SHAKE128 stream for each polynomial, or for each row of plain LWR."""
    width = 1 if p.authors_layout else 2
    columns, length = (p.n, p.degree) if p.degree > 1 else (1, p.n)
    seeds = (
        rho + i.to_bytes(width, "little") + j.to_bytes(width, "little") for i in range(p.m) for j in range(columns)
    )
    return words(b"".join(shake_128(seed).digest(2 * length) for seed in seeds)).reshape(p.m, p.n, p.degree)


def root_secret(p: GgmParameters, key: bytes) -> Array:
    """Reformat(Random(k))."""
    bits = to_bits(words(shake_128(key).digest(2 * -(-p.secret_bits // 16))), 16)
    u = from_bits(bits[: p.secret_bits], p.log_b)
    # The authors cut 16 words at a time into their first nibbles, then their second ones, and so on.
    return small(p, u.reshape(-1, 16, 4).transpose(0, 2, 1) if p.authors_layout else u)


def authors_next_secret(p: GgmParameters, t: Array) -> Array:
    """Polynomial j is nibble j + 1 of the coefficients of one row."""
    return small(p, np.stack([t >> shift & 15 for shift in (4, 8, 12)]))


def authors_output(t: Array) -> bytes:
    """Of each 64 coefficients, the first 16 are cut into three nibbles, which fill the gaps in the other 48."""
    groups = t.reshape(-1, 4, 16)
    return as_bytes(np.stack([groups[:, u] & 0xFFF0 | groups[:, 0] >> 4 * u & 15 for u in (1, 2, 3)], axis=1))


def counter_of(p: GgmParameters, x: bytes) -> int:
    """The number of x's leaf. The digits of x are read from its low end, and the first one is the most significant."""
    bits = f"{int.from_bytes(x, 'little'):0{INPUT_BITS}b}"[::-1]
    return int("".join(bits[start : start + p.log_omega][::-1] for start in range(0, INPUT_BITS, p.log_omega)), 2)


def input_of(p: GgmParameters, counter: int) -> bytes:
    """The inverse of `counter_of`."""
    digits = path_of(p, counter)
    return sum(c << level * p.log_omega for level, c in enumerate(digits)).to_bytes(INPUT_BITS // 8, "little")


def path_of(p: GgmParameters, counter: int) -> tuple[int, ...]:
    """The digits, from the root down. The last one is short if log omega does not divide 128."""
    bits = f"{counter:0{INPUT_BITS}b}"
    return tuple(int(bits[start : start + p.log_omega], 2) for start in range(0, INPUT_BITS, p.log_omega))


class GgmModel:
    def __init__(self, p: GgmParameters) -> None:
        self.p = p
        self.a = np.zeros((p.m, p.n, p.degree), np.int64)
        self.root = np.zeros((p.n, p.degree), np.int64)
        self._restart()

    def _restart(self) -> None:
        self.nodes: dict[tuple[int, ...], Array] = {(): self.root}
        self.counter, self.unused = 0, b""

    def setup(self, rho: bytes) -> None:
        self.a = expand_matrix(self.p, rho)
        self._restart()

    def load_matrix(self, coefficients: bytes) -> None:
        self.a = words(coefficients).reshape(self.a.shape)
        self._restart()

    def load_key(self, key: bytes) -> None:
        self.root = root_secret(self.p, key)
        self._restart()

    def _product(self, rows: Array, s: Array) -> Array:
        if self.p.degree == 1:
            return modulo_q(rows[:, :, 0] @ s)
        return modulo_q(np.array([sum(map(ring_product, row, s)) for row in rows]))

    def _rounded_bits(self, rows: Array, s: Array) -> Array:
        return to_bits(self._product(rows, s) >> self.p.log_b, self.p.log_p)

    def _child(self, s: Array, c: int) -> Array:
        p = self.p
        if p.authors_layout:
            return authors_next_secret(p, self._product(self.a[c : c + 1], s)[0])
        row_bits = p.degree * p.log_p
        first, skip = divmod(c * (p.output_bits // p.arity), row_bits)
        bits = self._rounded_bits(self.a[first : first + -(-(skip + p.secret_bits) // row_bits)], s)
        return small(p, from_bits(bits[skip : skip + p.secret_bits], p.log_b))

    def _node(self, path: tuple[int, ...]) -> Array:
        if path not in self.nodes:
            self.nodes[path] = self._child(self._node(path[:-1]), path[-1])
        return self.nodes[path]

    def _next_leaf(self) -> bytes:
        path = path_of(self.p, self.counter)
        self.counter += 1
        return as_bytes(self._child(self._node(path[:-1]), path[-1]))

    def row(self, s: bytes, i: int) -> bytes:
        """A_i s, not rounded."""
        return as_bytes(self._product(self.a[i : i + 1], words(s).reshape(self.root.shape)))

    def output(self, s: bytes) -> bytes:
        """The paper's "outputting": all of A s, rounded."""
        secret = words(s).reshape(self.root.shape)
        if self.p.authors_layout:
            return authors_output(self._product(self.a, secret))
        return np.packbits(self._rounded_bits(self.a, secret), bitorder="little").tobytes()[: self.p.block_bytes]

    def seek(self, x: bytes) -> None:
        self._restart()
        self.counter = counter_of(self.p, x)

    def walk(self, x: bytes) -> bytes:
        """The paper's "main loop": the secret at the leaf x. The counter is left at the next leaf."""
        self.seek(x)
        return self._next_leaf()

    def evaluate(self, x: bytes) -> bytes:
        return self.output(self.walk(x))

    def stream(self, size: int) -> bytes:
        """Counter mode. A call that would pass the last leaf is refused, and changes nothing."""
        blocks = max(0, -((len(self.unused) - size) // self.p.block_bytes))
        if self.counter + blocks > 2**INPUT_BITS:
            raise Rejected
        made = self.unused + b"".join(self.output(self._next_leaf()) for _ in range(blocks))
        self.unused = made[size:]
        return made[:size]
