"""The secrets, for `noisebench leaks`: the key and a node's secret. The matrix and the input x are public."""

from noisebench.leaks.secrets import Secret
from noisebench.scheme import Call

from .parameters import GgmParameters


def secrets(p: GgmParameters, call: Call) -> list[Secret]:
    return [Secret(0)] if call.operation in ("load_key", "output", "row") else []
