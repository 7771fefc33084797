"""`estimate` and `attack`."""

from dataclasses import replace
from pathlib import Path

from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from noisebench import catalog, security
from noisebench.cli.output import messages, print_json, print_table
from noisebench.errors import Failure, InputError, Unavailable
from noisebench.estimators.attack import Setting
from noisebench.estimators.cost import Cost
from noisebench.options import CostModel
from noisebench.parameters import as_words, parse_words
from noisebench.sage import LatticeEstimator
from noisebench.security_exhibits import bits


def _row(cost: Cost) -> list[str]:
    figures = map(bits, (cost.log2_time, cost.log2_memory, cost.log2_samples))
    return [cost.problem, cost.name, cost.standing, *figures, cost.converted_unit, cost.backend]


def estimate(
    subject: str, words: list[str], model: CostModel, named: Path | None, seconds: float, verbose: bool, as_json: bool
) -> None:
    backend = LatticeEstimator.find(named)
    found = security.estimate(subject, parse_words(words), model, backend and replace(backend, seconds=seconds))
    if as_json:
        print_json(found.model_dump())
    else:
        print(f"{found.subject} {as_words(found.parameters)}", *found.remarks, "", sep="\n")
        columns = ["problem", "attack", "status", "log2 time", "memory", "samples", "unit", "backend"]
        print_table(columns, map(_row, found.attacks))
        print()
        for needs in dict.fromkeys(cost.conditional for cost in found.attacks if cost.conditional):
            print(f"Conditional, and not counted: {needs}")
        for cost in found.attacks:
            if verbose or cost.status not in ("ok", "inapplicable"):
                print(f"{cost.name} ({cost.problem}; {cost.source}): {cost.assumptions} {as_words(cost.details)}")
        for disagreement in found.disagreements:
            print(f"Disagreement over {security.DISAGREEMENT_BITS} bit: {disagreement}")
        level = (
            "no attack gave a figure" if found.security is None else f"{found.security:.1f} bits, by {found.cheapest}"
        )
        print(f"Security today: {level} (cost model: {model}{'' if found.complete else '; INCOMPLETE'})")
    if not found.complete:
        raise Unavailable("an attack failed, timed out or ended on a search limit, so the true minimum may be lower")


def attack(name: str, words: list[str], setting: Setting, as_json: bool) -> None:
    entry = catalog.attack(name)
    p = entry.attack.parameters.read(parse_words(words))
    if setting.keystream and (setting.control or not entry.attack.reads_keystream):
        raise InputError(
            f"{entry.name} {'--control ' * setting.control}makes its own instance, and takes no --keystream"
        )
    columns = BarColumn(), TextColumn("{task.percentage:.0f}% of the predicted work"), TimeElapsedColumn()
    with Progress(*columns, console=messages, transient=True, refresh_per_second=2) as bar:
        task = bar.add_task("", total=1)
        attempt = entry.attack.mount(p, replace(setting, progress=lambda share: bar.update(task, completed=share)))

    described = {"attack": entry.name, "parameters": p.values(), "seed": setting.seed, "control": setting.control}
    if as_json:
        print_json(described | attempt.model_dump(exclude=set() if attempt.key else {"key"}))
    else:
        outcome = "succeeded" if attempt.success else "failed" if attempt.status == "finished" else attempt.status
        print(f"{entry.name} {p}{', control' * setting.control}: {outcome}, in {attempt.cpu_seconds:.1f} CPU seconds")
        measured, predicted = (bits(value) or "none" for value in (attempt.log2_trials, attempt.predicted_log2_trials))
        print(f"log2 of the {entry.attack.trial}: {measured} (predicted: {predicted})")
        for field, value in (attempt.details | ({"key": attempt.key} if attempt.key else {})).items():
            print(f"{field}: {value}")
    if setting.control and attempt.success:
        raise Failure("the attack succeeded on its control, so its successes show nothing")
    if not (setting.control or attempt.success):
        raise Unavailable("the attack did not succeed, which is no evidence of security")
