"""A paper's study from its claims file alone, for those that need no code. docs/schemes.md lists the quantities."""

import glob
import inspect
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from numbers import Real

from noisebench import catalog
from noisebench.cases import Case, Experiment, case
from noisebench.catalog import Manifest
from noisebench.claims import Question, read_claims
from noisebench.errors import InputError, unknown
from noisebench.evidence import Evidence, Timing
from noisebench.options import CostModel, named
from noisebench.outcomes import Context, Measured, Outcome, Recomputed
from noisebench.parameters import Parameters
from noisebench.security import estimate
from noisebench.study import Level, Rules, Study
from noisebench.verify import workload

EXPERIMENT = "claims"
SECURITY = "security"
NUMBER = r"-?\d+(\.\d+)?"
SELECTORS = ("scheme", "impl", "cost_model")  # words of a claim's `parameters` that are no parameters
# Each unit, what it counts, and the figure.
UNITS: dict[str, tuple[str, Callable[[Timing], float]]] = {
    "cycles": ("op", lambda timing: timing.cycles.median),
    "ns": ("op", lambda timing: timing.nanoseconds.median),
    "us": ("op", lambda timing: timing.nanoseconds.median / 1e3),
    "ms": ("op", lambda timing: timing.nanoseconds.median / 1e6),
    "cycles/byte": ("byte", lambda timing: timing.cycles.median),
    "MB/s": ("byte", lambda timing: timing.megabytes_per_second.median),
}


class _Reading:
    """What a claim is about."""

    def __init__(self, paper: str, claim: Question) -> None:
        self.claim, self.words = claim, {name.lower(): value for name, value in claim.given.items()}
        schemes = catalog.paper(paper).schemes
        if not schemes:
            raise InputError(f'no scheme.toml has paper = "{paper}"')
        self.manifest: Manifest = catalog.manifest(self.words.get("scheme", schemes[0].name))
        self.p: Parameters = self.manifest.parameters({k: v for k, v in self.words.items() if k not in SELECTORS})

    @property
    def is_level(self) -> bool:
        return self.claim.kind == "derived" and self.claim.quantity.lower() == SECURITY

    def cost_model(self) -> CostModel:
        return named("cost model", self.words.get("cost_model", CostModel.MATZOV), CostModel)

    def case(self) -> Case:
        usual = "paper" if "paper" in self.manifest.implementations else self.manifest.default_impl
        one = case(self.manifest.name, self.words.get("impl", usual), self.claim.quantity, self.p)
        per = "byte" if workload(one).per_byte else "op"
        if self.claim.unit not in (units := [unit for unit, (counts, _) in UNITS.items() if counts == per]):
            raise unknown(f"unit for {one.operation}", self.claim.unit, units)
        return one

    def value(self) -> int | float:
        known = [name for name, member in inspect.getmembers(type(self.p)) if isinstance(member, property)]
        known = [name for name in [*known, *type(self.p).model_fields] if not name.startswith(("_", "model_"))]
        if self.claim.quantity not in known:
            raise unknown("quantity", self.claim.quantity, [*known, SECURITY])
        value = getattr(self.p, self.claim.quantity)
        if not isinstance(value, Real):
            raise InputError(f"{self.claim.quantity} is not a number")
        return value if isinstance(value, int) else float(value)

    def outcome(self, evidence: Evidence) -> Outcome:
        if self.claim.kind == "measured":
            one = self.case()
            timing = evidence.timing(EXPERIMENT, one)
            clock = timing.cycles_method if "cycles" in self.claim.unit else "wall time"
            return Measured(UNITS[self.claim.unit][1](timing), "factor", f"Measured on {one.impl}, in {clock}.")
        if self.is_level:
            found = estimate(self.manifest.name, self.p.values(), self.cost_model())
            reason = f"Modelled: the cheapest attack is {found.cheapest}. Security today judges the claim."
            return Context(reason + " The estimate is incomplete." * (not found.complete), found.security or "")
        working = f"{type(self.p).__name__}.{self.claim.quantity} at {self.p}."
        return Recomputed(self.value(), "paper-formula", working)


@contextmanager
def _blaming(paper: str, claim: Question) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{catalog.paper(paper).claims_file}, claim {claim.id}: {error}") from None


def plain_study(paper: str, rules: Rules | None = None) -> Study:
    """A claim that one of `rules` matches is left to that rule."""
    own = rules or Rules()

    def is_plain(claim: Question) -> bool:
        return not any(fnmatchcase(claim.name, one) for patterns, _ in own.entries for one in patterns)

    def by_quantity(claim: Question, evidence: Evidence) -> Outcome:
        with _blaming(paper, claim):
            return _Reading(paper, claim).outcome(evidence)

    claims = [claim for claim in read_claims(catalog.paper(paper).claims_file).values() if is_plain(claim)]
    cases, levels = [], []
    for claim in claims:  # now, so that a bad row is refused before anything is built
        with _blaming(paper, claim):
            if not claim.id.startswith(f"{paper}."):
                raise InputError(f"an id must start with the paper's name, as in {paper}.{claim.id}")
            reading = _Reading(paper, claim)
            if not re.fullmatch(rf"{NUMBER}(\.\.{NUMBER})?", claim.value):
                raise InputError(f"the value must be a decimal number or a range such as 20..25, not {claim.value!r}")
            least = float(claim.value.partition("..")[0])
            if claim.kind == "measured":
                if least <= 0:
                    raise InputError("a measured value must be above 0")
                cases.append(reading.case())
            elif reading.is_level:
                if not reading.manifest.rests_on:
                    raise InputError(f"{reading.manifest.name} declares no problem that it rests on")
                levels.append(
                    Level(reading.manifest.name, reading.p.values(), least, claim.where, reading.cost_model())
                )
            else:
                reading.value()
    plain = Rules()
    plain(*(glob.escape(claim.name) for claim in claims))(by_quantity)
    return Study(
        rules=Rules(own, plain),
        experiments=lambda effort: [Experiment.of(EXPERIMENT, cases, effort)] if cases else [],
        exhibits=lambda evidence, verdicts: [],
        levels=lambda claims: levels,
    )
