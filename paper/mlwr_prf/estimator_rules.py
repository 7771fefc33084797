"""The security levels of Tables 2 and 4: as the paper computed them, and as they stand today."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from noisebench import catalog, security
from noisebench.claims import Claim, Question
from noisebench.estimators.lattice.kyber_script import quantum_security
from noisebench.evidence import Evidence
from noisebench.exhibits import Exhibit, Note, Table
from noisebench.impls.ggm.parameters import LOG_Q, GgmParameters
from noisebench.impls.ggm.security import assumptions
from noisebench.options import CostModel, Effort
from noisebench.outcomes import Outcome, Recomputed
from noisebench.paper.exhibiting import Row
from noisebench.study import Level, Rules

from .derived_rules import TARGET_BITS, parameters
from .experiments import MLWR, published_sets

RANGES = ("zero-free", "consecutive")
MODELS = (CostModel.CORE_SVP_QUANTUM, CostModel.MATZOV)

rules = Rules()


def script_variance(log_b: int) -> int:
    """That of the zero-free secret, which the authors' script divides as Python 2 does, and uses for the error too."""
    half = 1 << (log_b - 1)
    return sum(i * i for i in range(-half, half + 1)) // (2 * half)


@rules("t[24].*.sec")
def security_level(claim: Question, _: Evidence) -> Outcome:
    p = parameters(claim)
    variance = script_variance(p.log_b)
    best = quantum_security(p.n * p.degree, 1 << LOG_Q, p.m * p.degree, math.sqrt(variance))
    working = (
        f"The model of the script that the paper cites: LWE in dimension {p.n * p.degree}, with variance {variance} "
        f"for secret and error. The {best.attack} attack, with block size {best.beta} and {best.samples} samples, "
        f"costs {best.bits:.2f} bits, rounded down. The rounding error's true variance is {(4**p.log_b - 1) / 12:g}."
    )
    return Recomputed(math.floor(best.bits), "paper-formula", working)


def _claim_id(scheme: str, name: str) -> str:
    return f"mlwr_prf.t{2 if scheme == MLWR else 4}.{name}.sec"


def levels(claims: Mapping[str, Claim]) -> Iterator[Level]:
    for scheme, name in published_sets():
        claim = claims[_claim_id(scheme, name)]
        yield Level(scheme, {"set": name}, float(claim.value), claim.where, CostModel.CORE_SVP_QUANTUM)


def _estimate(scheme: str, name: str, secret: str, model: CostModel) -> dict[str, Any]:
    p = catalog.manifest(scheme).parameters({"set": name, "secret": secret})
    assert isinstance(p, GgmParameters)
    found = security.combine(scheme, p.values(), assumptions(p), model)
    figures = [cost.log2_cost for cost in found.attacks if cost.log2_cost and not cost.name.startswith("dual")]
    return found.model_dump(include={"security", "cheapest", "complete"}) | {"without_dual": min(figures)}


def security_today(_: Effort) -> dict[str, Any]:
    return {
        name: {secret: {model: _estimate(scheme, name, secret, model) for model in MODELS} for secret in RANGES}
        for scheme, name in published_sets()
    }


def _cell(estimate: Mapping[str, Any]) -> str:
    return f"{estimate['security']:.1f}{'' if estimate['complete'] else ' (incomplete)'}"


def security_exhibits(evidence: Evidence) -> Iterator[Exhibit]:
    today = evidence.computed("security_today")
    rows: list[Row] = []
    for scheme, name in published_sets():
        estimates = [today[name][secret][model] for model in MODELS for secret in RANGES]
        attacks = ", ".join(sorted({estimate["cheapest"] for estimate in estimates}))
        rows.append([name, evidence.claims[_claim_id(scheme, name)].value, *map(_cell, estimates), attacks])
    yield Table(
        name="security-today",
        label="Security today, under both secret ranges",
        caption="Modelled: log2 of the cost of the cheapest attack on one output, with the true rounding error and the "
        "samples that exist. The paper does not give the secret's range. Its authors' code takes -B/2..B/2 without 0 "
        "(zero-free); B consecutive values are the other reading. The paper claims quantum core-SVP; MATZOV counts "
        "classical gates. The dual hybrid's cost rests on a heuristic that favours the attacker.",
        columns=[
            "Set",
            "Claimed",
            *(f"{model}, {secret}" for model in ("Quantum", "MATZOV") for secret in RANGES),
            "By",
        ],
        rows=rows,
    )

    def short(secret: str) -> str:
        quantum = {name: ranges[secret][CostModel.CORE_SVP_QUANTUM] for name, ranges in today.items()}
        below = [
            f"{name} at {_cell(one)} [{one['without_dual']:.1f}]"
            for name, one in quantum.items()
            if one["security"] < TARGET_BITS
        ]
        return ", ".join(below) or "none"

    yield Note(
        label="security today",
        text="Ours differ from the printed levels in three ways: they take the true rounding error, where the authors' "
        "script takes the secret's deviation for it; they trade the secret for errors where that helps; and they "
        "include MATZOV's dual hybrid, which is later than the paper and whose heuristic is disputed. These sets are "
        f"then below {TARGET_BITS} bits of quantum core-SVP; in brackets is the level without any dual attack. With "
        f"the zero-free secret: {short('zero-free')}. With B consecutive values: {short('consecutive')}. For logB = 1, "
        "which the authors did not implement, a zero-free secret is odd throughout, so A s mod 2 is public: that is "
        "the one bit that rounding hides, and no noise is left.",
    )
