"""Compares a rule's outcome with the published value. Every tolerance is here; docs/verdicts.md explains them."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from pydantic import BaseModel

from noisebench.claims import Claim
from noisebench.exhibits import number
from noisebench.outcomes import Context, Measured, Outcome, Recomputed, Skipped, Trend, Underspecified

FACTOR = 1.5
POINTS = 10
PERCENT = 10

Kind = Literal["reproduced", "consistent", "erratum", "inconsistent", "differs", "underspecified", "context", "skipped"]


class Verdict(BaseModel):
    claim: Claim
    verdict: Kind
    ours: str
    basis: str
    reason: str
    gist: str = ""  # of a disagreement, for the first page
    rule: str = ""  # the function that judged it
    evidence: list[tuple[str, str]] = []  # (experiment, case)

    @property
    def cell(self) -> str:
        """For a table: our value, and the published one beside it unless they agree."""
        if self.verdict == "reproduced":
            return self.ours
        return f"{self.ours or self.verdict} (published: {self.claim.value})"


def _decimals(printed: str) -> int:
    return len(printed.partition(".")[2])


def _last_place(printed: str, approximate: bool) -> Fraction:
    zeros = len(printed) - len(printed.rstrip("0")) if approximate and "." not in printed else 0
    return Fraction(10) ** (zeros - _decimals(printed))


def _matches(outcome: Recomputed, printed: str) -> bool:
    if isinstance(outcome.value, str):
        return outcome.value == printed
    if not math.isfinite(outcome.value):
        return False
    ours = Fraction(str(outcome.value))
    if ".." in printed:
        least, most = map(Fraction, printed.split(".."))
        return least <= ours <= most
    excess, place = ours - Fraction(printed), _last_place(printed, outcome.approximate)
    slack = Fraction(str(outcome.input_rounding))
    excess -= max(-slack, min(excess, slack))
    return {
        "rounded": abs(excess) <= place / 2,
        "floor": 0 <= excess < place,
        "ceil": -place < excess <= 0,
        "at_least": excess >= 0,
        "at_most": excess <= 0,
    }[outcome.printed_as]


def _shown(value: int | float | str, printed: str = "") -> str:
    """A float gets one more decimal than was printed, so that its rounding can be seen."""
    if isinstance(value, float) and printed:
        return f"{value:.{_decimals(printed.split('..')[0]) + 1}f}"
    return value if isinstance(value, str) else number(value)


def _judge_recomputed(claim: Claim, outcome: Recomputed) -> tuple[Kind, str]:
    if _matches(outcome, claim.value):
        return "reproduced", outcome.working
    # A corrected bound is pinned as a value: as a bound, it would pass any third value on its side.
    pinned = replace(outcome, printed_as="rounded") if outcome.printed_as in ("at_least", "at_most") else outcome
    if outcome.corrected and _matches(pinned, outcome.corrected):
        return "erratum", f"{outcome.working} The value should read {outcome.corrected}. {outcome.cause}".strip()
    return "differs", outcome.working


def _judge_measured(claim: Claim, outcome: Measured) -> tuple[Kind, str]:
    bounds = [float(bound) for bound in claim.value.split("..")]
    published = min(max(outcome.value, bounds[0]), bounds[-1])
    if outcome.tolerance == "points":
        agrees = abs(outcome.value - published) <= POINTS
        gap = f"{outcome.value - published:+.1f} points from the published share (allowed: {POINTS})"
    else:
        ratio = (100 + outcome.value) / (100 + published) if outcome.gain else outcome.value / published
        if outcome.tolerance == "percent":
            agrees, allowed = abs(ratio - 1) <= PERCENT / 100, f"{PERCENT}%"
        else:
            agrees, allowed = 1 / FACTOR <= ratio <= FACTOR, f"a factor of {FACTOR}"
        if outcome.gain:  # a loss never agrees with a gain, however near
            agrees, allowed = agrees and outcome.value * published > 0, f"{allowed}, in the same direction"
        gap = f"{ratio:.2f} times the published {'speed-up' if outcome.gain else 'figure'} (allowed: {allowed})"
    return "consistent" if agrees else "inconsistent", f"Ours is {gap}."


def judge(claim: Claim, outcome: Outcome) -> Verdict:
    kind: Kind
    gist = ""
    match outcome:
        case Recomputed():
            kind, reason = _judge_recomputed(claim, outcome)
            ours, basis = _shown(outcome.value, outcome.corrected or claim.value), str(outcome.basis)
            gist = {"erratum": outcome.cause, "differs": "No known cause."}.get(kind, "")
        case Measured():
            kind, gist = _judge_measured(claim, outcome)
            reason = f"{gist} {outcome.method}"
            ours, basis = _shown(outcome.value), "measured"
        case Trend():
            kind = "consistent" if outcome.holds else "inconsistent"
            reason, ours, basis = outcome.method, outcome.ours, "measured"
            gist = "The stated trend does not show in our results." * (not outcome.holds)
        case Underspecified():
            kind, reason, ours, basis = "underspecified", outcome.reason, _shown(outcome.ours), ""
        case Context():
            kind, reason, ours, basis = "context", outcome.reason, _shown(outcome.ours), ""
        case Skipped():
            kind, reason, ours, basis = "skipped", outcome.reason, "", ""
    return Verdict(claim=claim, verdict=kind, ours=ours, basis=basis, reason=reason, gist=gist)
