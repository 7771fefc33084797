"""Choices that the command line and the workflow share."""

from enum import StrEnum
from typing import Literal, TypeVar

from noisebench.errors import unknown

Effort = Literal["quick", "full"]
Option = TypeVar("Option", bound=StrEnum)
ATTACK_SECONDS = 120.0  # of CPU time, for each of lattice-estimator's attacks


class Containers(StrEnum):
    AUTO = "auto"
    DOCKER = "docker"
    OFF = "off"


class CostModel(StrEnum):
    """For lattice reduction. Attacks of other kinds are in bit operations under each."""

    CORE_SVP = "core-svp"
    CORE_SVP_QUANTUM = "core-svp-quantum"
    MATZOV = "matzov"


class PartName(StrEnum):
    HARDWARE = "hardware"
    GPU = "gpu"
    LEAKS = "leaks"
    SEARCH = "search"


def named(kind: str, name: str, options: type[Option]) -> Option:
    """For a name that does not come from the command line, which checks its own."""
    try:
        return options(str(name).lower())
    except ValueError:
        raise unknown(kind, str(name), options) from None
