"""What an attack that really runs is. Its folder's attack.toml declares it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, Literal, TypeVar

from pydantic import BaseModel

from noisebench.options import Containers, Effort
from noisebench.parameters import Parameters, Value


@dataclass(frozen=True)
class Setting:
    seed: int = 0  # decides the instance, and every choice of the attack
    control: bool = False  # use an instance on which the attack must fail
    keystream: Path | None = None  # attack this file instead of a generated instance
    seconds: float = 600  # the budget, in wall time
    cores: int = 1
    containers: Containers = Containers.OFF  # for Sandbox.prepare and Sage.prepare
    progress: Callable[[float], None] = lambda share: None  # takes the share of the predicted work that is done
    shard: tuple[int, int] = 0, 1  # (i, n): do only the i-th of n shares of the search, if the attack `splits`
    called_off: Callable[[], bool] = lambda: False  # whether another shard has succeeded


class Attempt(BaseModel):
    """One run. Neither a timeout nor a numerical failure is evidence of security."""

    success: bool  # checked against the hidden secret, or against data that the attack did not use
    status: Literal["finished", "timeout", "numerical-failure"] = "finished"
    log2_trials: float | None  # the work done, in the attack's `trial`
    predicted_log2_trials: float | None
    cpu_seconds: float  # with that of its child processes
    key: str | None = None  # hex
    details: dict[str, Value] = {}


P = TypeVar("P", bound=Parameters)


class Attack(ABC, Generic[P]):
    parameters: type[P]  # every field has a default, and the defaults are broken in a second or two
    trial: str  # what is counted, in the plural: "eliminations"
    size: str  # the parameter that the figure has on its x axis
    control: str  # one sentence: the instance on which it must fail
    explanation: str = ""  # for the report: how it is predicted, and why the measurement departs from that if it does
    reads_keystream = False
    splits = False  # whether it heeds `Setting.shard`

    @abstractmethod
    def mount(self, p: P, setting: Setting) -> Attempt:
        """Makes an instance, hands its public part alone to the attacking code, and judges the answer."""

    @abstractmethod
    def sweep(self, effort: Effort) -> Iterable[tuple[P, int]]:
        """Four sizes or more, each with its number of seeds. The control runs once, on the first."""

    def targets(self, effort: Effort) -> Iterable[P]:
        """Larger instances, each attacked once."""
        return []

    def breaks(self, p: P) -> tuple[str, Parameters] | None:
        """The scheme and the parameter set that a success on `p` breaks, within the scheme's threat model."""
        return None
