"""The secrets, for `noisebench leaks`: the key, a state, a message and the vector v. The nonce is public."""

from noisebench.leaks.secrets import Secret
from noisebench.scheme import Call

from .parameters import FirekiteParameters


def secrets(p: FirekiteParameters, call: Call) -> list[Secret]:
    return [Secret(0)] if call.operation in ("load_key", "load_state", "encrypt", "product") else []
