"""The secrets, for `noisebench leaks`: m, and the seed of r."""

from noisebench.leaks.secrets import Secret
from noisebench.parameters import Parameters
from noisebench.scheme import Call


def secrets(p: Parameters, call: Call) -> list[Secret]:
    return [Secret(0), Secret(1)] if call.operation == "commit" else []
