"""A shortlist with its timings: the ranking, and what a reader must be told beside it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from noisebench.parameters import as_words
from noisebench.records import Measurement, Speed, Timings
from noisebench.search.prune import Candidate, Shortlist
from noisebench.security import Estimate
from noisebench.stats import time_ratio

FEW_ATTACKS = 3
UNSTEADY = 1.1  # from one end of a median's interval to the other
UNSTEADY_WARNING = "The times were unsteady, so the ranking is doubtful: run it again on an idle machine."


def _counted(estimate: Estimate) -> list[str]:
    return list(dict.fromkeys(one.name for one in estimate.attacks if one.counts and one.log2_cost is not None))


@dataclass(frozen=True)
class Answer:
    shortlist: Shortlist
    timings: Timings | None  # None if there was no finalist

    def measurement(self, candidate: Candidate) -> Measurement:
        assert self.timings
        key = self.shortlist.goal.case(candidate.estimate.parameters).key
        return next(one for one in self.timings.measurements if one.key == key)

    @cached_property
    def ranking(self) -> list[tuple[Candidate, Measurement]]:
        """The finalists that matched the model and were timed, fastest first."""
        pairs = [(one, self.measurement(one)) for one in self.shortlist.finalists]
        timed = [(measured.time.median, index) for index, (_, measured) in enumerate(pairs) if measured.time]
        return [pairs[index] for _, index in sorted(timed)]

    @property
    def untimed(self) -> list[Measurement]:
        return [measured for measured in map(self.measurement, self.shortlist.finalists) if not measured.time]

    @property
    def is_unsteady(self) -> bool:
        return any(one.time and one.time.high > UNSTEADY * one.time.low for _, one in self.ranking)

    def row(self, candidate: Candidate) -> dict[str, Any]:
        measured, estimate = self.measurement(candidate), candidate.estimate
        speed = self.timings and Speed.of(measured, self.timings)
        assert speed
        return {
            "scheme": estimate.subject,
            **estimate.model_dump(include={"parameters", "security", "cheapest", "complete"}),
            "cost_model": str(estimate.cost_model),
            "attacks": _counted(estimate),
            "speed": speed.median,
            **speed.model_dump(exclude={"median", "built_from", "vs_aes", "clock"}),
            **candidate.sizes.model_dump(),
            "status": measured.status,
        }

    def rows(self) -> list[dict[str, Any]]:
        """`tied` says that this sitting could not tell a set from the fastest."""
        return [
            {"rank": rank, **self.row(one), "tied": rank > 1 and time_ratio(measured, self.ranking[0][1]).low <= 1}
            for rank, (one, measured) in enumerate(self.ranking, 1)
        ]

    @property
    def space(self) -> str:
        return f"Searched {self.shortlist.space}."

    @property
    def account(self) -> str:
        found = self.shortlist
        text = f"Of {found.estimated} sets estimated, {sum(found.too_weak.values())} are below the level."
        text += "".join(f" Left out: {count} where {why}." for why, count in found.left_out.items())
        if found.more_finalists:
            text += f" The {len(found.finalists)} finalists are those of least modelled work; the rest were not timed."
        return text

    @property
    def why_none(self) -> str:
        found = self.shortlist
        if found.finalists:
            return "no finalist could be timed"
        short = found.highest is not None and found.highest < found.goal.security
        highest = f"; the highest level among those estimated is {found.highest:.1f}" if short else ""
        return f"no set was found for {found.goal.conditions}{highest}"

    def _of_the_fastest(self, estimate: Estimate) -> Iterator[str]:
        counted, goal = _counted(estimate), self.shortlist.goal
        if len(counted) <= FEW_ATTACKS:
            yield (
                f'"Every attack we know" is only {len(counted)} for the fastest set ({", ".join(counted)}), so its '
                "level says little."
            )
        if escaped := [name for name in self.shortlist.too_weak if name not in counted]:
            yield (
                f"The fastest set is out of the reach of {', '.join(escaped)}, which ruled out other sets. A search "
                "is drawn to such gaps, and a variant of an attack may close one."
            )
        needy = [(one.log2_cost, one) for one in estimate.attacks if one.conditional and one.log2_cost is not None]
        bits, attack = min(needy, key=lambda pair: pair[0], default=(goal.security, None))
        if attack and bits < goal.security:
            yield f"Not counted: {attack.name}, at 2^{bits:.1f} on the fastest set. It needs: {attack.conditional}."

    @property
    def warnings(self) -> list[str]:
        found = self.shortlist
        warnings = [
            f"{as_words(one.parameters)} is not recommended: {one.status}: {one.reason}." for one in self.untimed
        ]
        if found.out_of_time:
            warnings.append(f"Time ran out after {found.ladders} ladders, so the rest of the space was not searched.")
        warnings += [
            f"{as_words(one.parameters)} ran on a fall-back: {one.fallback}." for _, one in self.ranking if one.fallback
        ]
        if self.is_unsteady:
            warnings.append(UNSTEADY_WARNING)
        if self.ranking:
            warnings += [*self._of_the_fastest(self.ranking[0][0].estimate), *filter(None, [found.caveat])]
        return warnings
