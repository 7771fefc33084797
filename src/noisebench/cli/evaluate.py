"""`evaluate`, and `report` on its folder."""

import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from noisebench.cli.output import messages, print_table
from noisebench.cli.workflow import exclusive
from noisebench.errors import Failure, InputError, Unavailable
from noisebench.evaluate import exhibits, run
from noisebench.evaluate.records import EVALUATION, Evaluation, Options, Result
from noisebench.evaluate.sets import GivenSet
from noisebench.exhibits import number, with_interval
from noisebench.parameters import as_words
from noisebench.sage import LatticeEstimator

PROGRESS_SECONDS = 5.0
MAX_MESSAGES = 20


def _cells(one: Result) -> dict[str, str]:
    return {
        "set": one.name,
        "scheme": one.scheme,
        "parameters": as_words(one.parameters)[:200],
        "security": exhibits.security_text(one),
        "cheapest attack": one.cheapest or "",
        "time [95%]": f"{with_interval(one.timings[0])} {one.unit}" if one.speed else "",
        "vs_chacha20": number(one.vs_chacha20) if one.vs_chacha20 else "",
        "status": ", ".join([one.status, *["front"] * one.pareto, *["drop"] * bool(one.drops)]),
    }


def _print_tables(evaluation: Evaluation) -> None:
    rows = [_cells(one) for one in exhibits.shown(evaluation.sets)]
    columns = [column for column in rows[0] if any(row[column] for row in rows)]
    print_table(columns, ([row[column] for column in columns] for row in rows))
    if len(rows) < len(evaluation.sets):
        print(f"and {len(evaluation.sets) - len(rows)} more, in evaluation.csv")
    for table in exhibits.devices(evaluation):
        print()
        if table.kind == "table":
            print_table(table.columns, table.cells, table.label)
        elif table.kind == "note":
            print(f"{table.label}: {table.text}")


def _messages(evaluation: Evaluation) -> Iterator[str]:
    for one in sorted(evaluation.sets + evaluation.published, key=lambda one: one.status == "ok"):
        if one.reason and (one.place or one.status == "failed"):
            where = f"{one.place or 'published'} ({one.name})"
            yield f"{'note' if one.status == 'ok' else one.status}: {where}: {one.reason[:600]}"
    for one in evaluation.sets:
        if one.drops:
            yield f"drop in cost: {one.scheme} {as_words(one.parameters)}: {exhibits.drop_text(one)}"
    yield from (f"warning: {note.label}. {note.text}" for note in exhibits.drift(evaluation))


def close(evaluation: Evaluation, out: Path, as_json: bool) -> None:
    if as_json:  # a set at a time, since there may be 100,000
        for index, one in enumerate(evaluation.sets):
            sys.stdout.write(f"{',' if index else '['}\n{one.model_dump_json()}")
        print("\n]")
    else:
        _print_tables(evaluation)
        print(f"\n{exhibits.headline(evaluation)} Security is in bits (cost model: {evaluation.options.cost_model}).")
        print(f"Report: {out / 'report.html'} (and report.pdf, evaluation.csv, macros.tex, tables/, figures/)")
    lines = list(_messages(evaluation))
    for line in lines[:MAX_MESSAGES]:
        messages.print(line)
    if len(lines) > MAX_MESSAGES:
        messages.print(f"and {len(lines) - MAX_MESSAGES} more, in evaluation.csv")
    statuses = [one.status for one in evaluation.sets] + [
        r.status for r in evaluation.published if r.status == "failed"
    ]
    for status, error, verb in (
        ("failed", Failure, "failed"),
        ("invalid", InputError, "could not be read, or broke a rule"),
        ("incomplete", Unavailable, "lacked a complete estimate"),
        ("skipped", Unavailable, "could not be evaluated here"),
    ):
        if status in statuses:
            raise error(f"{statuses.count(status)} of the sets {verb}")


def evaluate(
    given: Sequence[GivenSet], out: Path, options: Options, named: Path | None, seconds: float, as_json: bool
) -> None:
    backend = LatticeEstimator.find(named) if named else None  # it takes up to a minute a set, so only when asked
    started = time.monotonic()
    last = -PROGRESS_SECONDS

    def progress(text: str) -> None:
        """Plain lines: a live display has a thread, which would run beside the timings."""
        nonlocal last
        if (now := time.monotonic() - started) >= last + PROGRESS_SECONDS or not text.startswith("Estimated"):
            messages.print(f"[{now:.0f} s] {text}")
            last = now

    evaluation = run.evaluate(given, out, options, backend and replace(backend, seconds=seconds), progress)
    messages.print(f"Results made: {evaluation.computed}." if evaluation.computed else "Nothing had to run again.")
    close(evaluation, out.resolve(), as_json)


def holds_evaluation(out: Path) -> bool:
    return (out / EVALUATION).is_file()


def report(out: Path, as_json: bool) -> None:
    """Draws the report again from evaluation.json alone."""
    evaluation = Evaluation.load(out / EVALUATION)
    from noisebench.evaluate.report import draw

    with exclusive(out):
        draw(evaluation, out)
    close(evaluation, out.resolve(), as_json)
