"""Security today: the cheapest attack that fits the threat model, over all the problems that a set rests on."""

import inspect
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import BaseModel

from noisebench import catalog
from noisebench.errors import InputError, unknown
from noisebench.estimators.cost import LATTICE_ESTIMATOR, Assumption, Cost
from noisebench.fingerprint import python_digest
from noisebench.options import CostModel
from noisebench.parameters import Value
from noisebench.sage import LatticeEstimator

DISAGREEMENT_BITS = 1


class Estimate(BaseModel):
    subject: str  # a scheme or a problem
    parameters: dict[str, Value]
    cost_model: CostModel
    security: float | None  # None if no attack gave a figure
    cheapest: str | None
    complete: bool
    attacks: list[Cost]
    remarks: list[str]
    disagreements: list[str]  # with lattice-estimator
    lattice_estimator: str | None  # its commit, or None if it was absent

    @property
    def has_second_opinion(self) -> bool:
        return any(cost.backend.startswith(LATTICE_ESTIMATOR) for cost in self.attacks)


def _disagreements(attacks: list[Cost]) -> Iterable[str]:
    theirs = {(one.problem, one.name): one for one in attacks if one.backend.startswith(LATTICE_ESTIMATOR)}
    for ours in attacks:
        other = theirs.get((ours.problem, ours.name), ours)
        if other is ours or ours.log2_time is other.log2_time is None:
            continue
        if (
            ours.log2_time is None
            or other.log2_time is None
            or abs(ours.log2_time - other.log2_time) > DISAGREEMENT_BITS
        ):
            a, b = (one.status if one.log2_time is None else f"{one.log2_time:.1f}" for one in (ours, other))
            yield f"{ours.name} on {ours.problem}: ours {a}, lattice-estimator {b}. {other.assumptions}".strip()


def combine(
    subject: str,
    parameters: dict[str, Value],
    assumptions: Iterable[Assumption],
    model: CostModel,
    backend: LatticeEstimator | None = None,
) -> Estimate:
    attacks, remarks = [], []
    for assumption in assumptions:
        problem = assumption.problem
        for cost in problem.costs(model) + (problem.second_opinion(model, backend) if backend else []):
            conditional = "; ".join(filter(None, [assumption.conditional, cost.conditional]))
            attacks.append(cost.model_copy(update={"problem": assumption.label, "conditional": conditional}))
        remarks += [f"{assumption.label}: {remark}" for remark in [str(problem), *problem.remarks()]]
    counted = [cost for cost in attacks if cost.counts]
    figures = [(cost.log2_cost, cost.name) for cost in counted if cost.log2_cost is not None]
    security, cheapest = min(figures, default=(None, None))
    return Estimate(
        subject=subject,
        parameters=parameters,
        cost_model=model,
        security=security,
        cheapest=cheapest,
        complete=all(cost.status in ("ok", "inapplicable") for cost in counted),
        attacks=attacks,
        remarks=remarks,
        disagreements=list(_disagreements(attacks)),
        lattice_estimator=backend.commit if backend else None,
    )


def estimate(
    subject: str,
    written: Mapping[str, object] | None = None,
    model: CostModel = CostModel.MATZOV,
    backend: LatticeEstimator | None = None,
) -> Estimate:
    """`subject` is a scheme, whose main set fills in the parameters, or a problem such as `lwe`."""
    name = subject.lower()
    if name in catalog.problems():
        problem = catalog.problems()[name].kind.read(written or {})
        return combine(name, problem.values(), [Assumption(name, problem)], model, backend)
    if name not in catalog.schemes():
        raise unknown("scheme or problem", subject, [*catalog.schemes(), *catalog.problems()])
    manifest = catalog.manifest(name)
    if not manifest.rests_on:
        raise InputError(f"{name} declares no problem that it rests on, so there is nothing to estimate")
    p = manifest.parameters(written)
    return combine(name, p.values(), manifest.assumptions(p), model, backend)


def estimate_digest(manifest: catalog.Manifest, *more_code: Path) -> str:
    """Of all that a scheme's estimate depends on, besides the set and the cost model."""
    own = Path(inspect.getfile(manifest.scheme.parameters)), catalog.source_file(manifest.folder, manifest.rests_on)
    return f"{python_digest(Path(__file__), *own, *more_code)} {manifest.rests_on}"
