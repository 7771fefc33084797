"""`search`: the fastest sets that reach a level."""

import re
import textwrap
from typing import Any

from noisebench.cli.output import messages, print_json, print_table
from noisebench.errors import Failure, InputError, Unavailable
from noisebench.exhibits import number
from noisebench.options import Containers
from noisebench.parameters import as_words, parse_integer, parse_real
from noisebench.search import command
from noisebench.search.goal import Goal

UNITS = {"b": 1, "kb": 10**3, "mb": 10**6, "gb": 10**9, "kib": 2**10, "mib": 2**20, "gib": 2**30}
COLUMNS = [
    "rank",
    "set",
    "security",
    "cheapest attack",
    "median [95%]",
    "unit",
    "vs_chacha20",
    "key",
    "output",
    "memory",
]


def size_in_bytes(option: str, written: str | None) -> int | None:
    """Reads 4096, 2^12, 4KiB and 1.5 MB."""
    if written is None:
        return None
    try:
        if sized := re.fullmatch(rf"(.*\d)\s*({'|'.join(UNITS)})", written.strip().lower()):
            return round(parse_real(sized[1]) * UNITS[sized[2]])
        return parse_integer(written)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{option}: {error}. Write bytes, or a size such as 4KiB or 1.5MB.") from None


def _cells(row: dict[str, Any]) -> list[str]:
    return [
        f"{row['rank']}{' (tied)' * row['tied']}",
        as_words(row["parameters"]),
        f"{row['security']:.1f}",
        row["cheapest"],
        f"{number(row['speed'])} [{number(row['low'])}, {number(row['high'])}]",
        row["unit"],
        number(row["vs_chacha20"]) if row["vs_chacha20"] else "",
        *(str(row[f"{size}_bytes"] or "") for size in COLUMNS[-3:]),
    ]


def search(goal: Goal, containers: Containers, finalists: int, seconds: float, as_json: bool) -> None:
    with messages.status("Searching") as status:
        answer = command.search(goal, containers, finalists, status.update, seconds)
    rows, goal = answer.rows(), answer.shortlist.goal
    notes = [answer.space, answer.account, *(f"Warning: {text}" for text in answer.warnings)]
    if as_json:
        print_json(rows)
        messages.print("\n".join(notes))
    else:
        if rows:
            print(f"{goal.scheme} at {goal.conditions}: {goal.impl} {goal.operation}, measured on {rows[0]['cpu']}")
            print_table(COLUMNS, map(_cells, rows))
            print("\nLevels are modelled, and have no margin. Sizes are the specification's, in bytes.")
        print("\n".join(textwrap.fill(note, 116, subsequent_indent="  ") for note in notes))
    if any(one.status == "failed" for one in answer.untimed):
        raise Failure("a finalist failed its check, and was not timed")
    if answer.shortlist.out_of_time:
        raise Unavailable("the search did not finish: raise --seconds, or fix a parameter with k=v")
    if not rows:
        raise Unavailable(answer.why_none)
