"""The secrets, for `noisebench leaks`."""

from noisebench.leaks.secrets import Secret
from noisebench.scheme import Call

from .parameters import POLY_BYTES, SEED_BYTES, KyberParameters


def secrets(p: KyberParameters, call: Call) -> list[Secret]:
    return {
        "keygen": [Secret(0, varied=False), Secret(1)],  # d also gives rho, whose matrix takes a varying time to sample
        "encaps": [Secret(1)],
        "decaps": [Secret(0, stop=p.k * POLY_BYTES), Secret(0, start=-SEED_BYTES)],  # dk is s, ek, H(ek) and z
        "load": [Secret(0)],
    }.get(call.operation, [])
