"""A comparison as Markdown, JUnit and JSON."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from noisebench.exhibits import number
from noisebench.files import write_atomically
from noisebench.gate.rows import Comparison, Kind, Row, Verdict

HEADLINES = {0: "No regression found", 1: "A regression or a change was found", 3: "Inconclusive, or not comparable"}
TITLES: dict[Kind, str] = {
    "time": "Time",
    "instructions": "Instructions",
    "output": "Outputs",
    "cycles": "FPGA cycles",
    "area": "FPGA area",
    "security": "Security today",
}
LONGEST_REASON = 300


def _text(text: str) -> str:
    """Names and messages come from the code under test: they make no markup, link or mention."""
    escaped = re.sub(r"([\\`*_\[\]<>|~&$#!])", r"\\\1", " ".join(text.split()))
    return re.sub(r"@(?=\w)", "@&#8203;", escaped)


def _figure(value: float | str | None) -> str:
    return value if isinstance(value, str) else "" if value is None else number(value, 4)


def _change(row: Row | None) -> str:
    if row is None or row.change is None:
        return ""
    interval = "" if row.change.low is None else f" [{row.change.low:+.1%}, {row.change.high:+.1%}]"
    return f"{row.change.estimate:+.1%}{interval}"


def _table(rows: Iterable[Row], counts: dict[str, Row]) -> Iterator[str]:
    yield "| Figure | Of | BASE | HEAD | Unit | Change | Instructions | Verdict |"
    yield "|---|---|--:|--:|---|--:|--:|---|"
    for row in rows:
        beside = _change(counts.get(row.name)) if row.kind == "time" else ""
        verdict = f"**{row.verdict}**" if row.verdict.is_finding else str(row.verdict)
        verdict += f": {_text(row.reason[:LONGEST_REASON])}" if row.reason else ""
        cells = map(_text, [TITLES[row.kind], row.name, _figure(row.base), _figure(row.head), row.unit])
        yield f"| {' | '.join([*cells, _change(row), beside, verdict])} |"


def _tally(rows: Iterable[Row]) -> str:
    counts = Counter(row.verdict for row in rows)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])


def _by_kind(comparison: Comparison) -> dict[Kind, list[Row]]:
    return {kind: rows for kind in TITLES if (rows := [row for row in comparison.rows if row.kind == kind])}


def markdown(comparison: Comparison, details: bool = True) -> str:
    """What needs attention comes first, and the rest is folded."""
    kinds = _by_kind(comparison)
    counts = {row.name: row for row in kinds.get("instructions", [])}
    lines = [f"## {HEADLINES[comparison.exit_code]}", ""]
    lines += [f"BASE is {_text(comparison.base)}, and HEAD is {_text(comparison.head)}.", ""]
    lines += [f"- {TITLES[kind]}: {_tally(rows)}" for kind, rows in kinds.items()] or ["Nothing was there to compare."]
    if notable := [row for row in comparison.rows if row.verdict != Verdict.OK]:
        lines += ["", *_table(sorted(notable, key=lambda row: list(Verdict).index(row.verdict)), counts)]
    for kind, rows in kinds.items():
        if (fine := [row for row in rows if row.verdict == Verdict.OK]) and (details or kind == "time"):
            table = _table(fine, counts)
            lines += ["", f"<details><summary>{TITLES[kind]}: {len(fine)} ok</summary>", "", *table, "", "</details>"]
    return "\n".join([*lines, *(f"\n{_text(note)}" for note in comparison.notes)]) + "\n"


def _xml_text(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", "", text)


def junit(comparison: Comparison) -> bytes:
    """A finding is a failure. What is open is an error, since a skipped test would pass for a green one."""
    document = JUnitXml("noisebench compare")
    nothing = Row(kind="output", name="all", verdict=Verdict.NOT_COMPARABLE, reason="nothing was there to compare")
    kinds = _by_kind(comparison)
    if all(row.verdict == Verdict.SKIPPED for row in comparison.rows):
        kinds.setdefault("output", []).append(nothing)
    for kind, rows in kinds.items():
        suite = TestSuite(kind)
        for row in rows:
            case = TestCase(_xml_text(row.name), kind)
            figures = f"{_figure(row.base)} to {_figure(row.head)} {row.unit}" if row.unit else ""
            message = _xml_text("; ".join(filter(None, [row.verdict, figures, _change(row), row.reason])))
            if row.verdict in (Verdict.OK, Verdict.IMPROVED):
                case.system_out = message
            else:
                result = Failure if row.verdict.is_finding else Error if row.verdict.is_open else Skipped
                case.result = [result(message)]
            suite.add_testcase(case)
        document.add_testsuite(suite)
    document.update_statistics()  # type: ignore[no-untyped-call]
    return bytes(document.tostring())  # type: ignore[no-untyped-call]


def write_all(comparison: Comparison, folder: Path) -> None:
    write_atomically(folder / "compare.md", markdown(comparison))
    write_atomically(folder / "compare.xml", junit(comparison))
    comparison.save(folder / "compare.json")
