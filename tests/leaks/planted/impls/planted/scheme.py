from noisebench.parameters import Parameters
from noisebench.scheme import Call, Scheme, Workload


class Model:
    def clean(self, secret, divisor):
        return bytes([secret[0] ^ 1])


class Planted(Scheme):
    """It has no leaks.py, so the bytes are secret and the integer is public."""

    parameters = Parameters

    def model(self, p):
        return Model()

    def checks(self, p, rng):
        yield self.workload(p, "clean", rng).timed

    def workload(self, p, operation, rng):
        return Workload([], [Call(operation, rng.randbytes(32), 7, output=1)])

    def run(self, p, request, execute):
        raise NotImplementedError
