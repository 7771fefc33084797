"""The experiments and tables that every scheme of a paper gets, on its main set."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from noisebench.cases import Case, Effort, Experiment, case
from noisebench.catalog import Manifest, Paper
from noisebench.exhibits import Table, number, with_interval
from noisebench.leaks.wording import load_checks, overall
from noisebench.records import Measurement, Timings


def _cases(manifest: Manifest, operations: list[str]) -> list[Case]:
    return [case(manifest.name, impl, operation) for operation in operations for impl in manifest.implementations]


def standard_experiments(paper: Paper, effort: Effort) -> Iterator[Experiment]:
    for manifest in paper.schemes:
        yield Experiment.of(f"{manifest.name}.main", _cases(manifest, manifest.operations), effort)
    tuned = [case(one.name, one.default_impl, one.operations[0]) for one in paper.schemes]
    published = [case(one.name, "paper", one.operations[0]) for one in paper.schemes if "paper" in one.implementations]
    if tuned:
        cases = list({one.key: one for one in published + tuned}.values())
        yield Experiment(name="commands", cases=cases, rounds=7 if effort == "quick" else 31, whole_commands=True)


def _built_as(one: Measurement) -> str:
    if one.build is None:
        return ""
    return one.build.isa if one.build.impl == one.impl else f"falls back to {one.build.impl}"


def _speed_row(one: Measurement, unit: str) -> list[str | int | float]:
    start: list[str | int | float] = [one.operation, one.impl, _built_as(one)]
    if not (one.time and one.vs_chacha20 and one.vs_aes):
        return [*start, f"{one.status}: {one.reason}", "", "", ""]
    return [*start, with_interval(one.time), f"{unit}/{one.per}", one.vs_chacha20.median, one.vs_aes.median]


def standard_tables(paper: Paper, timings: Mapping[str, Timings], leaks: Sequence[Path] = ()) -> Iterator[Table]:
    for manifest in paper.schemes:
        main = timings[f"{manifest.name}.main"]
        checks = load_checks(leaks, manifest.name)
        yield Table(
            name=f"{manifest.name}-implementations",
            label=f"Our implementations of {manifest.name}",
            caption="Published speeds are judged against the one that follows the paper's method.",
            columns=["Implementation", "Method", "Known leaks", "Leak check"],
            rows=[
                [kind, one.method, one.leaks or "none declared", overall([c for c in checks if c.impl == kind])]
                for kind, one in manifest.implementations.items()
            ],
        )
        yield Table(
            name=f"{manifest.name}-speed",
            label=f"Speed of {manifest.name}",
            caption=f"Measured on one core, at {manifest.parameters()}. The last columns are our time over that of "
            "OpenSSL for one byte, interleaved in the same process: lower is faster.",
            columns=["Operation", "Implementation", "Built for", "Median [95%]", "Unit", "vs ChaCha20", "vs AES-CTR"],
            rows=[_speed_row(one, main.clock.unit) for one in main.measurements if one.scheme == manifest.name],
        )
    if "commands" in timings:
        yield Table(
            name="commands",
            label="Whole commands",
            caption="Measured by hyperfine, on the main set: process start, key set-up and the work.",
            columns=["Scheme", "Implementation", "Work", "Milliseconds [95%]"],
            rows=[
                [
                    one.scheme,
                    one.impl,
                    f"{one.operation}, {number(one.work)} {'bytes' if one.per == 'byte' else 'times'}",
                    with_interval(one.time * (1e3 * one.work)) if one.time else f"{one.status}: {one.reason}",
                ]
                for one in timings["commands"].measurements
            ],
        )
