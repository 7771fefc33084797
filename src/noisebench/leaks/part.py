"""The leak checks of `reproduce`, and the words in which the report gives them."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from noisebench import catalog
from noisebench.build import MATRIX, Compiler, driver_recipe
from noisebench.cases import Choice, case, choose
from noisebench.catalog import Manifest, Paper
from noisebench.driver import Driver
from noisebench.evidence import Evidence
from noisebench.exhibits import Exhibit, Table
from noisebench.fingerprint import python_digest
from noisebench.job import Job
from noisebench.leaks.check import Checker, forced_builds
from noisebench.leaks.probe import ENVIRONMENT, probe_recipe
from noisebench.leaks.records import Leaks
from noisebench.leaks.secrets import Exercise, secrets_file
from noisebench.leaks.wording import found, load_checks, marked
from noisebench.options import Effort
from noisebench.parts import Part
from noisebench.provenance import provenance, require_cpu
from noisebench.records import Machine
from noisebench.sandbox import Sandbox

if TYPE_CHECKING:
    from noisebench.plan import Plan

SECONDS = {"quick": 0.3, "full": 2.0}


class LeaksJob(Job):
    stage: Literal["leaks"] = "leaks"
    scheme: str
    effort: Effort
    choices: list[Choice]
    sandbox: Sandbox
    tools: Sandbox
    machine: Machine

    def run(self, output: Path) -> None:
        require_cpu(self.machine)
        manifest, driver = catalog.manifest(self.scheme), Driver.planned(self.sandbox)
        full, p = self.effort == "full", manifest.parameters()
        checker = Checker(manifest, p, manifest.operations, driver, self.tools, SECONDS[self.effort], thorough=full)
        checker.timed_compiler = Compiler()
        Leaks(provenance=provenance(self.tools), checks=list(map(checker.check, self.choices))).save(output)


def _has_secrets(manifest: Manifest) -> bool:
    exercises = (Exercise(manifest, manifest.parameters(), operation) for operation in manifest.operations)
    return bool(secrets_file(manifest)) or any(one.calls_with_secrets() for one in exercises)


def _choices(manifest: Manifest, effort: Effort) -> Iterator[Choice]:
    """Somebody else's library has no marks on its public values, so it is left out."""
    for kind, implementation in manifest.implementations.items():
        if implementation.libraries:
            continue
        if effort == "full" and kind == "fast":
            yield from forced_builds(manifest, manifest.parameters(), kind, implementation.isas, MATRIX)
        else:
            timed = choose(case(manifest.name, kind, manifest.operations[0]))
            falls_back = timed.recipe and timed.recipe.impl != kind
            yield Choice(case=timed.case, skipped=f"falls back to ref: {timed.fallback}") if falls_back else timed


class LeaksPart(Part):
    def plan(self, plan: "Plan", paper: Paper) -> list[Path]:
        results = []
        for manifest in filter(_has_secrets, paper.schemes):
            choices = list(_choices(manifest, plan.effort))
            recipes = [probe_recipe(), driver_recipe(Compiler()), *(one.recipe for one in choices if one.recipe)]
            code = [Path(__file__), manifest.model_file, secrets_file(manifest)]
            job = LeaksJob(
                source_digest=python_digest(*filter(None, code)),
                scheme=manifest.name,
                effort=plan.effort,
                choices=choices,
                sandbox=plan.sandbox,
                tools=plan.sandbox_for(ENVIRONMENT),
                machine=plan.machine,
            )
            plan.add(job, [manifest.name], [file for recipe in recipes for file in plan.add_build(recipe)])
            results.append(Path("leaks", f"{manifest.name}.json"))
        return results

    def exhibits(self, paper: Paper, evidence: Evidence) -> Iterable[Exhibit]:
        for manifest in paper.schemes:
            if checks := load_checks(evidence.files("leaks"), manifest.name):
                yield Table(
                    name=f"{manifest.name}-leaks",
                    label=f"Leak checks of {manifest.name}",
                    caption=" ".join([CAPTION, *(f"{line}." for line in marked(checks))]),
                    columns=["Implementation", "Built for", "Compiler", "Method", "Result", "Where"],
                    rows=[[one.impl, one.isa, one.compiler, one.method, one.verdict, found(one)] for one in checks],
                )

    def failed_checks(self, evidence: Evidence) -> Iterable[str]:
        """Only what every run would find, in code that is meant to be constant-time: a CPU too can make time vary."""
        for one in load_checks(evidence.files("leaks")):
            name = f"{one.scheme} {one.impl} ({one.isa}, {one.compiler})"
            promised = one.impl == "fast" or not catalog.manifest(one.scheme).implementation(one.impl).leaks
            if one.status == "failed":
                yield f"{name} could not be checked for leaks: {one.reason}"
            elif promised and any(not finding.declared and finding.kind != "timing" for finding in one.findings):
                yield f"{name} has a leak that it does not declare: {found(one)}"


CAPTION = "Measured on the main set. A check can find a leak, and cannot show that there is none."
PART = LeaksPart()
