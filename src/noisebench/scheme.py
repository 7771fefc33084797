"""What a scheme's folder defines in Python. See docs/schemes.md.

The model and every C implementation are the same kind of machine: a state that is opened with a parameter set, and
then takes calls. So one script of calls can be run on both, and their answers compared.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Generic, TypeVar

from noisebench.errors import Failure
from noisebench.parameters import Parameters
from noisebench.request import Request

STREAM_BYTES = 16384


class Rejected(Exception):
    """Raised by a model where C returns NB_REJECTED."""


def as_bytes(item: bytes | int) -> bytes:
    """One of a call's inputs, as C gets it."""
    return item.to_bytes(8, "little") if isinstance(item, int) else item


class Call:
    """An operation, its inputs, and the number of bytes that it must return."""

    def __init__(self, operation: str, *inputs: bytes | int, output: int = 0) -> None:
        self.operation, self.inputs, self.output = operation, inputs, output

    @classmethod
    def stream(cls, size: int) -> "Call":
        return cls("stream", size, output=size)


Script = Sequence[Call]
# Runs a script on a fresh state. An answer is the call's output, or None if the call was rejected.
Execute = Callable[[Script], list[bytes | None]]


@dataclass(frozen=True)
class Workload:
    """What is timed: after `prepare`, the calls of `timed` in a loop, each counting as one operation.

    Give `timed` many inputs where the time depends on them, or the branch predictor learns the few there are.
    """

    prepare: Script
    timed: Script
    per_byte: bool = False  # count bytes of output instead of calls

    @classmethod
    def stream(cls, prepare: Script, size: int = STREAM_BYTES) -> "Workload":
        return cls(prepare, [Call.stream(size)], per_byte=True)

    @property
    def work(self) -> int:
        return sum(call.output for call in self.timed) if self.per_byte else len(self.timed)


P = TypeVar("P", bound=Parameters)


class Scheme(ABC, Generic[P]):
    parameters: type[P]

    @abstractmethod
    def model(self, p: P) -> object:
        """A fresh state with one method for each operation: it takes the call's inputs and returns bytes or None."""

    @abstractmethod
    def checks(self, p: P, rng: Random) -> Iterable[Script]:
        """Scripts on which an implementation must agree with the model before it is timed.

        Each runs on a fresh state. One that uses an operation which the implementation lacks is left out, and no
        operation is timed unless a script that ran has used it.
        """

    @abstractmethod
    def workload(self, p: P, operation: str, rng: Random) -> Workload:
        """The benchmark for one of the manifest's operations. That of `stream` also serves `noisebench stream`."""

    @abstractmethod
    def run(self, p: P, request: Request, execute: Execute) -> dict[str, object]:
        """The answer of `noisebench run`, with at least `output`. Bytes are printed as hex."""

    def parameters_in(self, request: Request, written: Mapping[str, str]) -> dict[str, object]:
        """The parameters that the input of `noisebench run` gives. `written` are those of the command line."""
        return {name: request.get(name) for name in self.parameters.names() if name in request}

    def unsupported(self, p: P, impl: str, isa: str) -> str | None:
        """Why this build cannot take these parameters, if so. The next instruction set is tried, and then `ref`."""
        return None

    def execute_model(self, p: P, script: Script) -> list[bytes | None]:
        state = self.model(p)
        answers: list[bytes | None] = []
        for call in script:
            try:
                answer = getattr(state, call.operation)(*call.inputs) or b""
            except Rejected:
                answers.append(None)
                continue
            if len(answer) != call.output:
                raise Failure(f"the model's {call.operation} gave {len(answer)} bytes, not {call.output}")
            answers.append(answer)
        return answers
