"""Follows secrets through a binary, as valgrind's undefined values, to branches, addresses and divisions."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from noisebench import machine
from noisebench.errors import Failure
from noisebench.files import cache_folder
from noisebench.leaks.probe import Probe, sites
from noisebench.leaks.records import Finding
from noisebench.leaks.secrets import Exercise

KINDS: dict[str, Literal["branch", "address"]] = {"UninitCondition": "branch", "UninitValue": "address"}
OPTIONS = ["--tool=memcheck", "--xml=yes", "--error-limit=no", "--leak-check=no", "--vgdb=no", "--num-callers=40"]
OPTIONS += ["--command-line-only=yes", "--read-inline-info=no", "--default-suppressions=no"]
COMPARED_VARIANTS = 4


class CannotTrack(Exception):
    """Valgrind does not know one of the instructions."""


@dataclass
class Traced:
    findings: list[Finding] = field(default_factory=list)  # with offsets, but not yet with their source
    reached: set[int] = field(default_factory=set)  # offsets of marks and divisions
    let_go: set[int] = field(default_factory=set)
    declaring: set[tuple[str, int]] = field(default_factory=set)  # the (workload, call) that reach a declared leak

    def add(self, finding: Finding) -> None:
        def key(one: Finding) -> object:
            return one.kind, one.offset, one.function

        if all(key(one) != key(finding) for one in self.findings):
            self.findings.append(finding)


def why_not_tracked(isa: str) -> str | None:
    if machine.architecture() != "x86_64":
        return "the probe tracks secrets on x86-64 only"
    return f"valgrind cannot run {feature}" if (feature := machine.beyond_valgrind(isa)) else None


def _complaints(log: Path, probe: Probe, base: int, undeclared_calls: int) -> Iterator[Finding]:
    """What valgrind said inside a call. That of the C library is put down to the instruction that called it."""
    calls, operation = 0, ""
    for element in ElementTree.parse(log).getroot():
        if element.tag == "clientmsg":
            operation = element.findtext("text", "").strip().partition("call ")[2]
            calls += bool(operation)
        elif element.tag == "error" and operation:
            frames = element.findall("stack[1]/frame")
            own = [int(f.findtext("ip", ""), 16) - base for f in frames if f.findtext("obj") == str(probe.library.path)]
            if (kind := element.findtext("kind", "")) not in KINDS:
                where = next(filter(None, (frame.findtext("fn") for frame in frames)), operation)
                raise Failure(f"valgrind lost track in {where}: {element.findtext('what', kind)}")
            yield Finding(
                kind=KINDS[kind],
                operation=operation,
                declared=calls > undeclared_calls,
                offset=own[0] if own else None,
                function="" if own else frames[0].findtext("fn", ""),
            )


def _declared_offsets(probe: Probe) -> set[int | None]:
    return {mark.offset for mark in probe.library.marks if mark.kind == "declared"}


def track(probe: Probe, exercises: Sequence[Exercise]) -> Traced:
    """First with the declared leaks given away, so that what is found is undeclared. What a second pass adds is not."""
    declared_at = _declared_offsets(probe)
    runs = [(one, second) for second in ([False, True] if declared_at else [False]) for one in exercises]
    commands = probe.library.watch_commands()
    commands += [f"{one.command(only_varied=False)}\ntrack 0 {int(not second)}" for one, second in runs]
    with tempfile.TemporaryDirectory(dir=cache_folder()) as scratch:
        log = Path(scratch) / "valgrind.xml"
        try:
            lines = probe.run_in_valgrind(commands, log.parent, [*OPTIONS, f"--xml-file={str(log).replace('%', '%%')}"])
        except Failure as error:
            if "unhandled instruction" in str(error):
                raise CannotTrack("valgrind does not know one of its instructions") from None
            raise
        traced, base = Traced(), int(lines[0].split()[1])
        for finding in _complaints(log, probe, base, sum(len(one.script) for one in exercises)):
            traced.add(finding)
    for (one, second), run in zip(runs, sites(lines), strict=True):
        for site in run:
            traced.reached.add(site.offset)
            if site.offset in declared_at:
                traced.declaring.add((one.operation, site.call))
            if site.let_go and site.call >= 0:  # a state is opened before it has any secret
                traced.let_go.add(site.offset)
            if site.secret:
                operation = one.script[site.call].operation
                traced.add(Finding(kind="division", operation=operation, declared=second, offset=site.offset))
    return traced


def compare(probe: Probe, exercises: Sequence[Exercise]) -> Traced:
    """Without valgrind: a division is on a secret if its results repeat with one secret and change with another."""
    traced, declared_at = Traced(), _declared_offsets(probe)
    if not (probe.library.divisions or declared_at):
        return traced
    for one in exercises:
        others = [0, 0, *range(1, min(COMPARED_VARIANTS, len(one.variants)))]
        commands = [*probe.library.watch_commands(), one.command(only_varied=True), *(f"track {i} 1" for i in others)]
        runs = [{(site.call, site.offset): site.digest for site in run} for run in sites(probe.run(commands))]
        first, again, *varied = runs
        for call, offset in sorted({site for run in runs for site in run}):
            traced.reached.add(offset)
            digest = first.get((call, offset))
            repeats = again.get((call, offset)) == digest
            changes = any(run.get((call, offset)) != digest for run in varied)
            if offset in declared_at:
                traced.declaring.add((one.operation, call))
            elif offset in probe.library.divisions and repeats and changes and call >= 0:
                traced.add(Finding(kind="division", operation=one.script[call].operation, offset=offset))
    return traced
