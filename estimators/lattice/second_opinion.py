"""lattice-estimator's figures for our four lattice attacks, each with what is known of a difference."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from noisebench.errors import Failure
from noisebench.estimators.cost import LATTICE_ESTIMATOR, Cost
from noisebench.options import CostModel
from noisebench.sage import LatticeEstimator

from .attacks import LATTICE_ATTACKS, all_costs, lattice_of
from .distributions import Distribution, interval
from .dual import Splits, dual_hybrid
from .instance import UNLIMITED, Inapplicable, Instance
from .reduction import MIN_BLOCK, REDUCTIONS

SEARCH_STEP = 8  # its search for a dual attack's block size may end this far short of its bound
LARGEST_BLOCK = 1754  # that it tries
NOTICEABLE_BITS = 0.5


def _described(distribution: Distribution) -> list[str | int | float]:
    """A constructor in its module ND, and the arguments. What it lacks becomes a Gaussian of the same deviation."""
    values = distribution.values
    if values and distribution.shape == "binomial":
        return ["CenteredBinomial", values // 2]
    if values and distribution == interval(values):
        return ["Uniform", -(values // 2), (values - 1) // 2]
    return ["DiscreteGaussian", 2 ** min(distribution.log2_sigma, 1000)]


def _search_bound(name: str, instance: Instance, details: dict[str, int]) -> str:
    beta = details["beta"]
    wide_secret = instance.error.log2_sigma < instance.secret.log2_sigma
    swapped = name == "dual_hybrid" and wide_secret and instance.m >= 2 * instance.n
    samples = instance.m - instance.n * swapped - details.get("enumerated", 0) - details.get("transformed", 0)
    if beta <= MIN_BLOCK:
        return f"Its block size is on the floor of {MIN_BLOCK}."
    if beta >= LARGEST_BLOCK - SEARCH_STEP:
        return f"Its search for a block size stops at {LARGEST_BLOCK}."
    if name.startswith("dual") and beta >= samples - SEARCH_STEP:
        return "Its search for a block size stops at the number of samples, so this figure is not the attack's best."
    return ""


def _hybrid_differences(instance: Instance, model: CostModel, details: dict[str, int]) -> Iterator[str]:
    if details["m"] > instance.m:
        yield f"It takes {details['m']} samples, where only {instance.m} exist."
    if not details["transformed"]:
        yield "Its search stopped before trying an FFT modulus that suits this secret."
    if details["enumerated"]:
        yield "It counts its guesses as if the secret were Gaussian, where we take the true distribution."
    with suppress(Inapplicable):
        split = Splits.single(details["enumerated"], details["transformed"], details["p"])
        ours = dual_hybrid(lattice_of(instance), REDUCTIONS[model], split)
        yield (
            f"With its split of the secret, and the best block size and number of samples, our formula gives "
            f"{ours.log2_time:.1f}. What we gain on that comes from trying more splits."
        )


def _differences(ours: Cost, answer: dict[str, Any], instance: Instance, model: CostModel) -> Iterator[str]:
    theirs, details = answer["log2_time"], answer["details"]
    if ours.log2_time is None:
        yield f"Ours has no figure: {ours.assumptions}"
        return
    wide_secret = instance.error.log2_sigma < instance.secret.log2_sigma
    if wide_secret and instance.m < 2 * instance.n:
        yield "With fewer than 2n samples, it makes little use of a secret that is small, yet wider than the error."
    if (probed := answer.get("at_our_block_size")) and probed < (theirs or math.inf) - NOTICEABLE_BITS:
        if wide_secret and ours.name == "dual":
            yield "Its dual attack keeps a secret that is wider than the error, where ours takes the normal form."
        else:
            yield "Its search missed the minimum."
        yield f"In normal form and at our block size, {ours.details['beta']}, its own formula gives {probed:.1f}."
    if theirs is not None and details["beta"] > details.get("d", math.inf):
        yield "Its block is larger than its lattice."
    if theirs is not None and ours.name == "dual_hybrid":
        yield from _hybrid_differences(instance, model, details)


def _cost(ours: Cost, answer: dict[str, Any], instance: Instance, model: CostModel, commit: str) -> Cost:
    backend = f"{LATTICE_ESTIMATOR} {commit}"
    cost = Cost(name=ours.name, unit=ours.unit, cost_model=model, backend=backend, source=ours.source)
    if "status" in answer:
        return cost.model_copy(update={"status": answer["status"], "assumptions": answer["reason"]})
    if answer["log2_time"] is None:
        cost.status, opening = "inapplicable", "It returned infinity."
    else:
        details = answer["details"]
        cost.log2_time, cost.details = answer["log2_time"], details | {"cpu_seconds": round(answer["cpu_seconds"], 3)}
        if opening := _search_bound(ours.name, instance, details):
            cost.status = "search-limit"
    cost.assumptions = " ".join([opening, *_differences(ours, answer, instance, model)]).strip()
    return cost


@cache  # it takes up to minutes, and sets that differ in other ways may share an instance
def second_opinion(instance: Instance, model: CostModel, backend: LatticeEstimator) -> list[Cost]:
    ours = [cost for cost in all_costs(instance, model) if cost.name in LATTICE_ATTACKS]
    if instance.is_exact and instance.m < instance.n:
        instance = instance.eliminated()
    arguments = {
        "instance": {"n": instance.n, "q": instance.q, "m": None if instance.m == UNLIMITED else instance.m}
        | {"secret": _described(instance.secret), "error": _described(instance.error)},
        "model": model.value,
        "attacks": {cost.name: cost.details.get("beta") for cost in ours},
        "seconds": backend.seconds,
    }
    try:
        answers = backend.call("noisebench.estimators.lattice.under_sage:estimates", arguments)
    except Failure as failure:
        reason = f"It did not start: {str(failure).splitlines()[-1]}"
        answers = {cost.name: {"status": "failed", "reason": reason} for cost in ours}
    commit = backend.commit
    return [_cost(cost, answers[cost.name], instance, model, commit) for cost in ours]
