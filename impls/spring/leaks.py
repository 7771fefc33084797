"""The secret, for `noisebench leaks`: the key. The input x, the counter and the IV are public."""

from noisebench.leaks.secrets import Secret
from noisebench.scheme import Call

from .parameters import SpringParameters


def secrets(p: SpringParameters, call: Call) -> list[Secret]:
    return [Secret(0)] if call.operation == "setup" else []
