"""A paper's part of the chapter on security today: claims beside estimates, and the attacks that ran."""

import math
import statistics
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from noisebench import catalog
from noisebench.estimators.cost import Cost
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table
from noisebench.options import CostModel
from noisebench.parameters import as_words
from noisebench.security import Estimate
from noisebench.security_records import AttackRuns, Claimed, EstimatedSet, Estimates, Trial

Row = list[str | int | float]
Status = Literal["holds", "undercut", "broken", "no claim", "unknown"]


class Standing(BaseModel):
    """One claimed level, or a published set that has none, beside what we find."""

    scheme: str
    set: str
    parameters: str
    claimed: Claimed | None
    in_claims_model: float | None
    today: float | None
    cheapest: str | None
    complete: bool
    status: Status


def _standing(scheme: str, one: EstimatedSet, claimed: Claimed | None, broken: bool) -> Standing:
    today = one.estimates[CostModel.MATZOV]
    own = one.estimates[claimed.cost_model] if claimed else today
    status: Status
    if broken:
        status = "broken"
    elif claimed is None:
        status = "no claim"
    elif own.security is not None and own.security < claimed.bits:
        status = "undercut"
    else:
        status = "holds" if own.complete and own.security is not None else "unknown"
    return Standing(
        scheme=scheme,
        set=one.name,
        parameters=as_words(one.parameters),
        claimed=claimed,
        in_claims_model=own.security if claimed else None,
        today=today.security,
        cheapest=today.cheapest,
        complete=today.complete and own.complete,
        status=status,
    )


def standings(estimates: Sequence[Estimates], runs: Sequence[AttackRuns]) -> list[Standing]:
    broken = [trial.breaks for run in runs for trial in run.trials if trial.breaks]
    return [
        _standing(record.scheme, one, claimed, (record.scheme, one.parameters) in broken)
        for record in estimates
        for one in record.sets
        for claimed in one.claimed or (None,)
    ]


def bits(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"


def _cost_row(cost: Cost) -> Row:
    notes = [f"Needs: {cost.conditional}" if cost.conditional else "", cost.assumptions, f"Source: {cost.source}"]
    return [
        f"{cost.name} ({cost.problem})",
        cost.standing,
        *map(bits, (cost.log2_time, cost.log2_memory, cost.log2_samples)),
        f"{cost.converted_unit}; {cost.cost_model}; {cost.backend}",
        " ".join(f"{note.rstrip('.')}." for note in notes if note),
    ]


def _second_opinion(scheme: str, found: Sequence[tuple[str, Estimate]]) -> Iterator[Note]:
    asked = [(name, one) for name, one in found if one.lattice_estimator and one.has_second_opinion]
    if asked:
        sets = defaultdict(list)  # several may rest on one instance
        for name, one in asked:
            for text in one.disagreements:
                sets[text.rstrip(".")].append(name)
        flagged = [f"\n[{', '.join(names)}] {text}." for text, names in sets.items()]
        outcome = f"Disagreements over 1 bit:{''.join(flagged)}" if flagged else "It agrees with ours within 1 bit."
        commit = asked[0][1].lattice_estimator
        text = f"lattice-estimator ({commit}) was run on {len(asked)} of {len(found)} sets. {outcome}"
        yield Note(label=f"Second opinion on {scheme}", text=text)


def estimate_exhibits(record: Estimates) -> Iterator[Exhibit]:
    found = [(one.name, one.estimates[CostModel.MATZOV]) for one in record.sets]
    main = found[0][1]
    yield Table(
        name=f"{record.scheme}-attacks",
        label=f"Estimated attacks on {record.scheme}",
        caption=f"Modelled, at {as_words(main.parameters)}; figures are log2, memory in bits. Conditional attacks do "
        f"not count. {'. '.join(remark.rstrip('.') for remark in main.remarks)}.",
        columns=["Attack", "Status", "Time", "Memory", "Samples", "Unit, model, backend", "Assumptions and source"],
        rows=[_cost_row(cost) for cost in main.attacks],
    )
    yield from _second_opinion(record.scheme, found)


def _log2_mean(logs: Sequence[float]) -> tuple[float, float | None, float | None]:
    """Log2 of the mean of 2^x, with a 95% interval from its standard error where that stays above zero."""
    top = max(logs)
    scaled = [2 ** (one - top) for one in logs]
    mean = statistics.fmean(scaled)
    margin = 1.96 * statistics.stdev(scaled) / math.sqrt(len(scaled)) if len(scaled) > 1 else mean
    if margin >= mean:
        return top + math.log2(mean), None, None
    return top + math.log2(mean), top + math.log2(mean - margin), top + math.log2(mean + margin)


def _by_instance(trials: Sequence[Trial]) -> list[list[Trial]]:
    groups = defaultdict(list)
    for trial in trials:
        groups[as_words(trial.parameters), trial.control].append(trial)
    return list(groups.values())


def _means(group: Sequence[Trial]) -> tuple[list[float], list[float]]:
    """Measured and predicted log2 costs. A run that failed also counts, or the dear instances would drop out."""
    finished = [trial.attempt for trial in group if trial.attempt.status == "finished"]
    measured = [one.log2_trials for one in finished if one.log2_trials is not None]
    predicted = [t.attempt.predicted_log2_trials for t in group if t.attempt.predicted_log2_trials is not None]
    return measured, predicted


def _run_row(group: Sequence[Trial]) -> Row:
    unfinished = sorted({trial.attempt.status for trial in group} - {"finished"})
    successes = f"{sum(trial.attempt.success for trial in group)} of {len(group)}"
    return [
        as_words(group[0].parameters) + " (control)" * group[0].control,
        " ".join([successes, *(f"({status})" for status in unfinished)]),
        *("" if group[0].control or not logs else f"{_log2_mean(logs)[0]:.2f}" for logs in _means(group)),
        f"{statistics.fmean(trial.attempt.cpu_seconds for trial in group):.2f}",
    ]


def attack_exhibits(name: str, runs: Sequence[AttackRuns]) -> Iterator[Exhibit]:
    """The first run is the sweep, and the others are the large instances."""
    entry = catalog.attack(name)
    attack, points, gaps = entry.attack, [], []
    for group in _by_instance([trial for trial in runs[0].trials if not trial.control]):
        size, (measured, predicted) = group[0].parameters[attack.size], _means(group)
        if measured:
            mean, low, high = _log2_mean(measured)
            points.append(Point(x=size, y=mean, low=low, high=high, series="measured"))
        if predicted:
            points.append(Point(x=size, y=_log2_mean(predicted)[0], series="predicted"))
        if measured and predicted:
            gaps.append(abs(points[-1].y - points[-2].y))
    gap = f"The measured mean is {statistics.fmean(gaps):.2f} bits from the prediction, on average." if gaps else ""
    yield Figure(
        kind="lines",
        name=name,
        label=f"Attack {name}",
        caption=f"{entry.title.rstrip('.')}. Measured, with 95% intervals. {gap} {attack.explanation}".strip(),
        x_label=attack.size,
        y_label=textwrap.fill(f"log2 of the {attack.trial}", 36),
        points=points,
    )
    yield Table(
        name=f"{name}-runs",
        label=f"Runs of {name}",
        caption=f"A single run's cost is largely luck. Control, on which it must fail: {attack.control}",
        columns=["Instance", "Succeeded", "Measured, log2", "Predicted, log2", "CPU seconds a run"],
        rows=[_run_row(group) for run in runs for group in _by_instance(run.trials)],
    )


def failed_controls(runs: Sequence[AttackRuns]) -> list[str]:
    succeeded = (run for run in runs if any(trial.control and trial.attempt.success for trial in run.trials))
    return [f"the attack {run.attack} succeeded on its control, so its successes show nothing" for run in succeeded]
