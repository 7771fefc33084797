"""What a rule answers about a claim. A rule never sees the published value: `verdicts.judge` compares the two."""

from dataclasses import dataclass
from typing import Literal

Basis = Literal["paper-formula", "fitted", "arithmetic"]


@dataclass(frozen=True)
class Recomputed:
    """`reproduced` if it matches the printed value, `erratum` if it matches `corrected`, and else `differs`."""

    value: int | float | str
    basis: Basis
    working: str  # the formula with its numbers, in one or two sentences
    # How the paper got from the exact value to the printed one. With a bound, ours must be at least, or at most, that.
    printed_as: Literal["rounded", "floor", "ceil", "at_least", "at_most"] = "rounded"
    approximate: bool = False  # the paper says "about", so the trailing zeros of a whole number are not significant
    input_rounding: float = 0  # how far the rounding of the printed figures that it is made from can move the value
    corrected: str = ""  # for a known erratum: the right value, at its own precision
    cause: str = ""  # and the likely slip


@dataclass(frozen=True)
class Measured:
    """A measurement of the `paper` implementation, in the claim's unit."""

    value: float
    # Cycles and ratios agree within a factor of 1.5, shares within 10 points, simulated cycles within 10%.
    tolerance: Literal["factor", "points", "percent"]
    method: str
    gain: bool = False  # both values are percentages gained, so the ratios 1 + gain/100 are compared


@dataclass(frozen=True)
class Trend:
    """Whether a plot's stated direction shows in our measurements."""

    holds: bool
    ours: str
    method: str


@dataclass(frozen=True)
class Underspecified:
    reason: str  # what is missing, and the reading under which `ours` was got
    ours: int | float | str = ""


@dataclass(frozen=True)
class Context:
    reason: str
    ours: int | float | str = ""


@dataclass(frozen=True)
class Skipped:
    reason: str  # what it needs


Outcome = Recomputed | Measured | Trend | Underspecified | Context | Skipped
