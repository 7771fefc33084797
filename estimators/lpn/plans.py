"""An attack at one choice of its parameters, the limits that it must keep to, and the search for the best choice."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, product
from operator import add
from typing import Literal

from noisebench.estimators.cost import OURS, Cost
from noisebench.parameters import Value

Access = Literal["free", "logarithmic", "cube-root", "square-root"]
Point = tuple[int, ...]
SEARCH_SECONDS = 10  # of CPU time, for one descent
ROUNDING = 1e-9


@dataclass
class Plan:
    """Every figure is a log2. Time is in bit operations with free access to memory, and memory is in bits."""

    time: float
    memory: float
    samples: float
    details: dict[str, Value] = field(default_factory=dict)
    cut_short: bool = False  # the search that found it ran out of time


@dataclass(frozen=True)
class Limits:
    samples: int | None = None
    memory: int | None = None
    access: Access = "free"

    def charged(self, plan: Plan) -> float:
        """Every operation pays for one access to the whole memory, which overstates the charge."""
        if self.access == "free":
            return plan.time
        memory = max(plan.memory, 1)
        charges = {"logarithmic": math.log2(memory), "cube-root": memory / 3, "square-root": memory / 2}
        return plan.time + charges[self.access]

    def exceeded(self, plan: Plan) -> Iterator[tuple[str, float, float]]:
        """What the plan needs too much of, with the log2 of its need and of the limit."""
        for what, need, limit in (
            ("samples", plan.samples, self.samples),
            ("bits of memory", plan.memory, self.memory),
        ):
            if limit is not None and need > math.log2(limit) + ROUNDING:
                yield what, need, math.log2(limit)

    def rank(self, plan: Plan | None) -> tuple[float, float]:
        """Plans within the limits come first, by their time. The rest follow, by how far they are outside."""
        if plan is None:
            return math.inf, math.inf
        excess = 0.0
        if self.samples or self.memory:
            for _, need, limit in self.exceeded(plan):
                excess += need - limit
        return excess, self.charged(plan)

    def best(self, plans: Iterable[Plan | None]) -> Plan | None:
        found = [plan for plan in plans if plan]
        if best := min(found, key=self.rank, default=None):
            best.cut_short = any(plan.cut_short for plan in found)
        return best


@cache
def _directions(size: int) -> list[Point]:
    return [
        tuple(signs[axes.index(axis)] if axis in axes else 0 for axis in range(size))
        for count in (1, 2)
        for axes, signs in product(combinations(range(size), count), product((1, -1), repeat=count))
    ]


def descend(plan_at: Callable[..., Plan | None], point: Point, limits: Limits) -> Plan | None:
    """A local search: it changes one or two coordinates at a time, in strides that double while they help."""
    deadline, best = time.process_time() + SEARCH_SECONDS, limits.rank(found := plan_at(*point))
    seen, settled = {point}, False  # none of those seen is better than the best
    while not settled and time.process_time() < deadline:
        settled = True
        for stride in _directions(len(point)):
            while (moved := tuple(map(add, point, stride))) not in seen and time.process_time() < deadline:
                seen.add(moved)
                if (plan := plan_at(*moved)) is None or (rank := limits.rank(plan)) >= best:
                    break
                found, best, point, stride, settled = plan, rank, moved, tuple(map(add, stride, stride)), False
    if found:
        found.cut_short = time.process_time() >= deadline
    return found


@dataclass(frozen=True)
class Method:
    name: str
    source: str
    assumptions: str
    backend: str = OURS

    def without_figure(self, status: Literal["inapplicable", "failed"], reason: str) -> Cost:
        described = {"name": self.name, "source": self.source, "backend": self.backend}
        return Cost.model_validate(
            described | {"status": status, "assumptions": reason, "cost_model": "bit operations"}
        )

    def cost(self, plan: Plan | None, limits: Limits, suffix: str = "") -> Cost:
        if plan is None:
            return self.without_figure("inapplicable", "No choice of its parameters fits this instance.")
        needs = (f"2^{need:.1f} {what}, where 2^{limit:.1f} exist" for what, need, limit in limits.exceeded(plan))
        return Cost(
            name=self.name + suffix,
            status="search-limit" if plan.cut_short else "ok",
            log2_time=limits.charged(plan),
            log2_memory=plan.memory,
            log2_samples=plan.samples,
            cost_model=f"bit operations, {limits.access} memory access",
            backend=self.backend,
            source=self.source,
            assumptions=self.assumptions + " The search for its parameters ran out of time." * plan.cut_short,
            conditional="; ".join(needs),
            details=plan.details,
        )
