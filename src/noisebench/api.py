"""The stable Python interface. Every function returns a pandas frame and prints no table. See docs/api.md.

Parameters are keyword arguments, written as on the command line or as numbers. Bad input raises `InputError`.
"""

import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from noisebench import catalog, layout, security
from noisebench.cases import Experiment
from noisebench.chapter import load_chapters
from noisebench.cli.bench import ROUNDS, bench_cases
from noisebench.errors import Failure, InputError, NoisebenchError, Unavailable
from noisebench.evaluate import run
from noisebench.evaluate.flat import flat_rows
from noisebench.evaluate.records import EVALUATION, Evaluation, Options
from noisebench.evaluate.sets import expand, read_sets
from noisebench.measure import verify_and_measure
from noisebench.options import Containers, CostModel, named
from noisebench.records import Speed, Timings
from noisebench.sandbox import Sandbox
from noisebench.tabular import Row, tidy

__all__ = [
    "Failure",
    "InputError",
    "NoisebenchError",
    "Unavailable",
    "bench",
    "claims",
    "estimate",
    "evaluate",
    "results",
    "search",
    "timings",
]

Folder = str | Path
Sets = str | Path | pd.DataFrame | Iterable[Mapping[str, object]]


def _with_parameters(row: Mapping[str, Any]) -> dict[str, Any]:
    """A column for each parameter, in the place of `parameters`."""
    flat: dict[str, Any] = {}
    for field, value in row.items():
        if field == "parameters":
            flat |= {f"parameter_{name}" if name in row else name: one for name, one in value.items()}
        else:
            flat[field] = value
    return flat


def _frame(rows: Iterable[Mapping[str, Any]], columns: list[str] | None = None) -> pd.DataFrame:
    """Integers stay exact: a column of them with gaps does not turn into floats."""
    frame = pd.DataFrame(list(rows), columns=columns, dtype=object)
    for name in frame:
        present = frame[name].dropna()
        if len(present) and all(type(value) is int for value in present):
            if all(abs(value) < 2**63 for value in present):
                frame[name] = frame[name].astype("int64" if len(present) == len(frame) else "Int64")
        else:
            frame[name] = frame[name].infer_objects()
    return frame


def estimate(subject: str, /, *, cost_model: str = "matzov", **parameters: object) -> pd.DataFrame:
    """A row for each attack on a scheme or a problem. `security` and `complete` are the same in every row."""
    found = security.estimate(subject, parameters, named("cost model", cost_model, CostModel))
    whole = {"security": found.security, "complete": found.complete}
    frame = _frame(
        cost.model_dump() | {"log2_cost": cost.log2_cost, "counts": cost.counts} | whole for cost in found.attacks
    )
    frame.attrs.update(found.model_dump(mode="json", include={"parameters", "cheapest", "remarks"}))
    return frame


def _timing_rows(timings: Timings) -> list[dict[str, Any]]:
    rows = []
    for one in timings.measurements:
        speed = Speed.of(one, timings)
        figures = speed.model_dump() if speed else dict.fromkeys(Speed.model_fields)
        asked = one.model_dump(include={"scheme", "parameters", "impl", "operation", "threads", "status", "reason"})
        rows.append(_with_parameters(asked | figures | asked))
    return rows


def bench(
    scheme: str,
    /,
    *,
    impl: str | None = None,
    operation: str | None = None,
    containers: str = "auto",
    **parameters: object,
) -> pd.DataFrame:
    """A row for each implementation and operation, or for those that are named. Look at `status` first."""
    manifest = catalog.manifest(scheme)
    p = manifest.parameters(parameters).to_run()
    cases = bench_cases(manifest, p, [impl] if impl else [], [operation] if operation else [], None, 1)
    sandbox = Sandbox.prepare(named("choice of containers", containers, Containers))
    return _frame(_timing_rows(verify_and_measure(Experiment.of("bench", cases, rounds=ROUNDS), sandbox))[: len(cases)])


def _cell(value: object) -> str:
    if isinstance(value, range) and value.step > 0 and value:
        return f"{value.start}..{value[-1]}:{value.step}"
    if isinstance(value, Iterable) and not isinstance(value, str):
        return f"[{', '.join(map(_cell, value))}]"
    if value is None or value is pd.NA or value != value:
        return ""
    return tidy(
        f"{value:.17g}" if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else str(value)
    )


def _cells(values: Mapping[Any, object]) -> dict[str, str]:
    return {str(name).strip().lower(): cell for name, value in values.items() if (cell := _cell(value))}


def _evaluation_frame(evaluation: Evaluation, published: bool) -> pd.DataFrame:
    columns, rows = flat_rows([*evaluation.sets, *(evaluation.published if published else [])])
    frame = _frame(rows, columns).astype(dict.fromkeys(["security", "speed", "low", "high", "vs_chacha20"], float))
    for device in ("hardware", "gpu"):
        figures = [(one.name, getattr(one, device)) for one in evaluation.sets if getattr(one, device)]
        frame.attrs[device] = [{"name": name} | row for name, found in figures for row in found.rows]
    return frame


def evaluate(
    sets: Sets,
    /,
    *,
    out: Folder | None = None,
    cost_model: str = "matzov",
    estimates_only: bool = False,
    published: bool = False,
    impl: str | None = None,
    operation: str | None = None,
    hardware: bool = False,
    device: str | None = None,
    containers: str = "auto",
    profile: str | None = None,
    **parameters: object,
) -> pd.DataFrame:
    """A row for each set of a file, a frame, a list of mappings, or a scheme with `parameters`.

    A list or a range makes a sweep. With `out`, results are kept and reused there, and the report is written.
    """
    if isinstance(sets, str | Path):
        given = read_sets(sets, _cells(parameters))
    else:
        records: Iterable[Mapping[Any, object]] = sets.to_dict("records") if isinstance(sets, pd.DataFrame) else sets
        given = expand((Row(f"row {number}", _cells(one)) for number, one in enumerate(records, 1)), _cells(parameters))
    if profile and out is None:
        raise InputError("a profile needs `out`, in a place that every node can reach")
    options = Options(
        cost_model=named("cost model", cost_model, CostModel),
        estimates_only=estimates_only,
        published=published,
        impl=impl,
        operation=operation,
        hardware=hardware,
        device=device,
        containers=named("choice of containers", containers, Containers),
        profile=profile,
    )
    with tempfile.TemporaryDirectory() as scratch:
        frame = _evaluation_frame(run.evaluate(given, Path(out or scratch), options, report=bool(out)), published)
    return frame if out else frame.drop(columns="records")


def search(
    scheme: str,
    security: float,
    /,
    *,
    cost_model: str = "matzov",
    max_key_bytes: int | None = None,
    max_output_bytes: int | None = None,
    max_memory_bytes: int | None = None,
    impl: str | None = None,
    operation: str | None = None,
    containers: str = "auto",
    **fixed: object,
) -> pd.DataFrame:
    """The fastest sets that reach the level, fastest first. Parameters that are given are held fixed."""
    from noisebench.search import command
    from noisebench.search.goal import Goal

    goal = Goal(
        scheme=scheme,
        security=security,
        cost_model=named("cost model", cost_model, CostModel),
        fixed=fixed,
        max_key_bytes=max_key_bytes,
        max_output_bytes=max_output_bytes,
        max_memory_bytes=max_memory_bytes,
        impl=impl,
        operation=operation,
    )
    answer = command.search(goal, named("choice of containers", containers, Containers))
    rows = answer.rows()
    frame = _frame(map(_with_parameters, rows), None if rows else ["rank", "scheme", "security", "speed"])
    frame.attrs.update(space=answer.space, warnings=answer.warnings)
    return frame


def claims(folder: Folder = layout.DEFAULT_OUT, /) -> pd.DataFrame:
    """A row for each published claim, with its verdict, from a folder of `reproduce`."""
    return _frame(
        {"paper": chapter.paper, "id": one.claim.id, "published": one.claim.value}
        | one.model_dump(include={"ours", "verdict", "basis", "reason"})
        | one.claim.model_dump(include={"unit", "where", "quantity", "parameters"})
        for chapter in load_chapters(Path(folder))
        for one in chapter.verdicts
    )


def timings(folder: Folder = layout.DEFAULT_OUT, /) -> pd.DataFrame:
    """A row for each CPU timing in a folder of `reproduce` or `evaluate`, with its raw samples."""
    if (Path(folder) / EVALUATION).is_file():  # it may also hold timings of sets that were taken out since
        found = Evaluation.load(Path(folder) / EVALUATION)
        files = {path for one in found.sets + found.published if one.timings for path in one.records}
        paths = sorted(Path(folder) / path for path in files if path.parts[0] == "timings")
    else:
        paths = sorted(Path(folder).glob("timings/*/*.json"))
    if not paths:
        raise InputError(f"{folder} holds no timings")
    return _frame(
        row | {"work": one.work, "samples": one.samples, "record": str(path.relative_to(folder))}
        for path, record in ((path, Timings.load(path)) for path in paths)
        for row, one in zip(_timing_rows(record), record.measurements, strict=True)
    )


def results(folder: Folder = layout.DEFAULT_OUT / "evaluate", /) -> pd.DataFrame:
    """The frame of `evaluate`, published sets included, from a folder that it wrote."""
    return _evaluation_frame(Evaluation.load(Path(folder) / EVALUATION), published=True)
