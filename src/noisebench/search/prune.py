"""From a space to its finalists, by estimates alone: the lowest rung of each ladder that reaches the level."""

import math
import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache

from pydantic import BaseModel

from noisebench.errors import InputError
from noisebench.parameters import Parameters, Value
from noisebench.search.goal import Goal
from noisebench.search.space import Ladder, Sizes, space_of
from noisebench.security import Estimate, combine

MAX_FINALISTS = 256
INCOMPLETE = "the estimate is incomplete"
Progress = Callable[[str], None]


class Candidate(BaseModel):
    estimate: Estimate
    sizes: Sizes


class Shortlist(BaseModel):
    goal: Goal
    space: str
    caveat: str
    finalists: list[Candidate]  # least modelled work first
    ladders: int
    estimated: int
    left_out: dict[str, int]  # sets, by the reason
    too_weak: dict[str, int]  # sets below the level, by their cheapest attack
    highest: float | None  # of all the complete estimates
    more_finalists: bool  # whether rungs were passed over for their modelled work
    out_of_time: bool


class _OutOfTime(Exception):
    pass


def first_true(count: int, holds: Callable[[int], bool], guess: int) -> int:
    """The least index at which a rising predicate holds, or `count`. Strides double outward from the guess."""
    low, high, index, stride = 0, count, min(guess, count - 1), 1
    while low <= index < high:
        if holds(index):
            high, index = index, index - stride
        else:
            low, index = index + 1, index + stride
        stride *= 2
    return bisect_left(range(count), True, low, high, key=holds)


def assess(goal: Goal, p: Parameters) -> Candidate:
    estimate = combine(goal.scheme, p.values(), goal.manifest.assumptions(p), goal.cost_model)
    return Candidate(estimate=estimate, sizes=space_of(goal.manifest).sizes(p))


class _Pruning:
    def __init__(self, goal: Goal, wanted: int, seconds: float, progress: Progress) -> None:
        self.manifest, self.space = goal.manifest, space_of(goal.manifest)
        self.goal, self.wanted, self.progress = goal.checked(self.space.operation), wanted, progress
        self.deadline = time.monotonic() + seconds
        self.assessed: dict[Parameters, Candidate] = {}
        self.left_out: dict[Parameters, str] = {}
        self.found: dict[Parameters, float] = {}  # with its work
        self.height, self.passed_over, self.any_valid = 0, False, False
        self.first_fault = ""
        self.read = cache(self._read)  # fixed parameters make many rungs the same
        declared = self.space.sizes(self.manifest.parameters())
        for size in self.goal.limits:
            if getattr(declared, size) is None:
                raise InputError(f"{goal.scheme} does not declare its {size.replace('_', ' ')}, so they take no limit")

    def _read(self, words: tuple[tuple[str, Value], ...]) -> Parameters | None:
        try:
            return self.manifest.parameters(dict(words))
        except InputError as fault:
            self.first_fault = self.first_fault or f". The first: {fault}"
            return None

    def rungs(self, ladder: Ladder) -> Iterator[Parameters]:
        """Those that are valid, within the limits, and of less work than the last of a full list of finalists."""
        bound = sorted(self.found.values())[self.wanted - 1] if len(self.found) >= self.wanted else math.inf
        for words in dict.fromkeys(tuple({**rung, **self.goal.fixed}.items()) for rung in ladder):
            if (p := self.read(words)) is None:
                continue
            self.any_valid = True
            if self.work(p) >= bound:
                self.passed_over = True
                return
            if over := [size for size, most in self.goal.limits.items() if getattr(self.space.sizes(p), size) > most]:
                self.left_out[p] = f"the limit on {over[0].replace('_', ' ')} is exceeded"
            elif p.too_slow_to_time():
                self.left_out[p] = "the set is too slow to time"
            else:
                yield p

    def work(self, p: Parameters) -> float:
        return self.space.work(p, self.goal.operation or "")

    def reaches(self, p: Parameters) -> bool:
        """An incomplete estimate is still an upper bound, so it can rule a set out, and the lower rungs with it."""
        if p not in self.assessed:
            if time.monotonic() > self.deadline:
                raise _OutOfTime
            self.progress(f"Estimating {p}")
            self.assessed[p] = assess(self.goal, p)
        security = self.assessed[p].estimate.security
        return security is None or security >= self.goal.security

    def climb(self, ladder: Ladder) -> None:
        rungs = list(dict.fromkeys(self.rungs(ladder)))
        if not rungs:
            return
        self.height = first_true(len(rungs), lambda index: self.reaches(rungs[index]), self.height)
        for p in rungs[self.height :]:
            if objection := self.space.objection(p, self.goal.security):
                self.left_out[p] = objection
            elif self.reaches(p):
                estimate = self.assessed[p].estimate
                if estimate.complete and estimate.security is not None:
                    self.found[p] = self.work(p)
                    return
                self.left_out[p] = "no attack gives a figure" if estimate.complete else INCOMPLETE


def prune(goal: Goal, finalists: int, seconds: float = math.inf, progress: Progress = lambda text: None) -> Shortlist:
    if not 1 <= finalists <= MAX_FINALISTS:
        raise InputError(f"the number of finalists must be from 1 to {MAX_FINALISTS}, not {finalists}")
    state, ladders, out_of_time = _Pruning(goal, finalists, seconds, progress), 0, False
    try:
        for ladder in state.space.ladders():
            state.climb(ladder)
            ladders += 1
    except _OutOfTime:
        out_of_time = True
    if not state.any_valid:
        raise InputError(f"no set of the search space is valid{state.first_fault}")
    estimates = [one.estimate for one in state.assessed.values()]
    return Shortlist(
        goal=state.goal,
        space=state.space.description,
        caveat=state.space.caveat,
        finalists=[state.assessed[p] for p in sorted(state.found, key=state.found.__getitem__)[:finalists]],
        ladders=ladders,
        estimated=len(estimates),
        left_out=Counter(state.left_out.values()),
        too_weak=Counter(str(one.estimate.cheapest) for p, one in state.assessed.items() if not state.reaches(p)),
        highest=max((one.security for one in estimates if one.complete and one.security is not None), default=None),
        more_finalists=state.passed_over or len(state.found) > finalists,
        out_of_time=out_of_time,
    )
