"""Compares two revisions in one sitting."""

import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from noisebench import machine
from noisebench.driver import Driver
from noisebench.errors import Unavailable, unknown
from noisebench.files import cache_folder
from noisebench.gate import judge
from noisebench.gate.counts import count_instructions
from noisebench.gate.duel import Arena, Duel, settle
from noisebench.gate.figures import Benchmark, Core, Security
from noisebench.gate.inference import FAMILY_RISK
from noisebench.gate.revisions import Repository, Tree
from noisebench.gate.rows import Comparison, Kind, Row, Verdict, paired
from noisebench.sandbox import Sandbox

Benchmarks = dict[str, Benchmark]
# The CPU features to hide, for the builds that are timed and for those that are counted.
VIEWS: dict[Kind, str] = {"time": "", "instructions": ",".join(machine.BEYOND_VALGRIND)}


@dataclass(frozen=True)
class Scope:
    """What to compare. An empty list means everything."""

    schemes: list[str] = field(default_factory=list)
    impls: list[str] = field(default_factory=list)
    operations: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)

    def check(self, trees: Iterable[Tree]) -> None:
        asked = {"scheme": self.schemes, "implementation": self.impls, "operation": self.operations}
        answers = [Tree(one.label, one.folder, one.original).ask("names") for one in trees if any(asked.values())]
        for kind, names in asked.items():
            known = dict.fromkeys(name for answer in answers for name in answer[kind])
            for name in (name for name in names if name not in known):
                raise unknown(kind, name, known)


def benchmarks(tree: Tree, scope: Scope, views: Iterable[Kind]) -> dict[str, Benchmarks]:
    hidden = {view: VIEWS[view] for view in views}
    answer = tree.ask("benchmarks", impls=scope.impls, operations=scope.operations, hidden=hidden)
    return {view: {name: Benchmark(**fields) for name, fields in found.items()} for view, found in answer.items()}


def _comparable(base: Benchmarks, head: Benchmarks) -> list[str]:
    return [name for name in base if name in head and not judge.obstacle(base[name], head[name])]


def _where_sources_differ(
    trees: tuple[Tree, Tree], kind: Kind, question: str, rows: Callable[[str, Any, Any], list[Row]], **arguments: object
) -> list[Row]:
    try:
        base, head = (tree.ask(f"{question}_digests", **arguments) for tree in trees)
        wanted = [name for name in base if name in head and base[name] != head[name]]
        answers = [tree.ask(question, wanted=wanted, **arguments) for tree in trees if wanted]
    except Unavailable as error:
        return [Row(kind=kind, name="all", verdict=Verdict.NOT_COMPARABLE, reason=str(error))]

    def either(name: str, *_digests: str) -> list[Row]:
        return rows(name, *(one[name] for one in answers)) if name in wanted else [judge.untouched(kind, name)]

    return list(paired(kind, base, head, either))


def _security(name: str, base: Mapping[str, Any], head: Mapping[str, Any]) -> list[Row]:
    return judge.security_row(name, Security(**base), Security(**head))


def _cores(name: str, base: list[dict[str, Any]], head: list[dict[str, Any]]) -> list[Row]:
    return judge.core_rows(name, Core.of(base), Core.of(head))


def _instruction_rows(names: list[str], base: Benchmarks, head: Benchmarks, faster: set[str]) -> list[Row]:
    rows = [judge.instruction_row(name, base[name], head[name], Verdict.SKIPPED) for name in names]
    for row in rows:
        if row.verdict == Verdict.REGRESSED and row.name in faster:
            row.verdict, row.reason = Verdict.OK, "more instructions, in less time"
    return rows


def _software(
    trees: tuple[Tree, Tree], scope: Scope, tolerance: float, seconds: float, progress: Callable[[str], None]
) -> list[Row]:
    views: list[Kind] = [view for view in VIEWS if view not in scope.without] or ["time"]
    sides = []
    for tree in trees:
        progress(f"Building and verifying {tree.label}")
        sides.append(benchmarks(tree, scope, views))
    base, head = (side[views[0]] for side in sides)
    rows, names = judge.output_rows(base, head), _comparable(base, head)
    idle = [name for name in names if head[name].secondary and base[name].code == head[name].code]
    rows += [judge.untouched(kind, name, "binary") for kind in VIEWS if kind not in scope.without for name in idle]
    names = [name for name in names if name not in idle]
    driver, faster = Driver.cached(Sandbox.prepare()), set()
    if "time" not in scope.without:
        duels = [Duel(name, base[name], head[name], base[name].code == head[name].code) for name in names]
        times = settle(duels, Arena(driver), tolerance, seconds, progress=progress)
        faster = {row.name for row in times if row.change and row.change.high is not None and row.change.high < 0}
        rows += times
    if "instructions" not in scope.without:
        progress("Counting instructions")
        before, after = (side["instructions"] for side in sides)
        count_instructions(driver, [before[name] for name in names], [after[name] for name in names])
        # A gain in the timed build says nothing for a build on another instruction set.
        rows += _instruction_rows(names, before, after, {name for name in faster if after[name].isa == head[name].isa})
    return rows


def compare_revisions(
    repository: Repository,
    revisions: tuple[str, str | None],
    scope: Scope,
    tolerance: float,
    seconds: float,
    progress: Callable[[str], None],
) -> Comparison:
    with tempfile.TemporaryDirectory(dir=cache_folder(), prefix="revisions-") as scratch:
        base, head = trees = (
            repository.copy(revisions[0], Path(scratch, "base"), tuple(scope.schemes)),
            repository.copy(revisions[1], Path(scratch, "head"), tuple(scope.schemes)),
        )
        scope.check(trees)
        rows = _software(trees, scope, tolerance, seconds, progress)
        if "security" not in scope.without:
            progress("Estimating security, where its sources changed")
            rows += _where_sources_differ(trees, "security", "security", _security)
        if "cycles" not in scope.without:
            progress("Running the FPGA cores whose sources changed")
            rows += _where_sources_differ(trees, "cycles", "cores", _cores, area="area" not in scope.without)
    left_out = set(scope.without) | ({"area"} if "cycles" in scope.without else set())
    rows += [
        Row.model_validate({"kind": kind, "name": "all", "verdict": Verdict.SKIPPED, "reason": "left out by --without"})
        for kind in sorted(left_out)
    ]
    timing = (
        f"Times were measured on {machine.cpu_model()}, with both builds by turns in each of many processes. "
        f"All intervals hold together with {1 - FAMILY_RISK:.0%} confidence. A time has regressed if its interval lies "
        f"above {tolerance:+.1%}, and is ok if it lies below {2 * tolerance:+.1%}."
    )
    return Comparison(base=base.label, head=head.label, notes=[timing] * ("time" not in left_out), rows=rows)
