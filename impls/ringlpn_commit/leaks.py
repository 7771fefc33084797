"""The secrets, for `noisebench leaks`: m, r, and the seed of r and e. The key and y are public."""

from noisebench.leaks.secrets import Secret
from noisebench.scheme import Call

from .parameters import CommitmentParameters


def secrets(p: CommitmentParameters, call: Call) -> list[Secret]:
    if call.operation == "verify":  # another m or r changes the answer, which is public
        return [Secret(0, varied=False), Secret(1, varied=False)]
    return [] if call.operation in ("setup", "load_key") else [Secret(i) for i in range(len(call.inputs))]
