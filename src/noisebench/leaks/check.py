"""Checks builds for leaks, by every method that can run on each."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from noisebench.build import BINARY, Compiler, Recipe
from noisebench.cases import Choice, case, choose
from noisebench.catalog import Manifest
from noisebench.driver import Driver
from noisebench.errors import Failure
from noisebench.leaks.binary import Library
from noisebench.leaks.probe import Probe, probe_recipe
from noisebench.leaks.records import BuildCheck, Division, Finding
from noisebench.leaks.secrets import Exercise
from noisebench.leaks.timing import time_calls
from noisebench.leaks.tracking import CannotTrack, Traced, compare, track, why_not_tracked
from noisebench.parameters import Parameters
from noisebench.sandbox import Sandbox
from noisebench.verify import disagreements

NO_SECRETS = "no input of its workloads is secret"


def forced_builds(
    manifest: Manifest, p: Parameters, impl: str, isas: Iterable[str], compilers: Sequence[Compiler]
) -> Iterator[Choice]:
    """Each instruction set under each compiler. One that cannot run here comes once, with the reason."""
    for isa in isas:
        one = case(manifest.name, impl, manifest.operations[0], p, isa=isa)
        choices = [choose(one, compiler) for compiler in compilers]
        yield from choices if choices[0].recipe else choices[:1]


def _divisions(library: Library, traced: Traced, tracked: bool) -> Iterator[Division]:
    secret = {finding.offset for finding in traced.findings if finding.kind == "division"}
    for offset, place in sorted(library.places(library.divisions).items()):
        if offset in secret:
            operands = "secret"
        elif offset in traced.let_go:
            operands = "public at first"
        elif offset in traced.reached:
            operands = "public" if tracked else "not seen to vary"
        else:
            operands = "not reached" if library.instructions[offset].result else "not judged"
        yield Division.model_validate(dict(place) | {"operands": operands})


@dataclass
class Checker:
    manifest: Manifest
    p: Parameters
    operations: Sequence[str]
    driver: Driver
    tools: Sandbox
    seconds: float  # of the timing test, for each operation
    thorough: bool = True  # else a build is one that the workflow verifies, and it is timed only if it is not tracked
    timed_compiler: Compiler | None = None  # if set, another one's builds are timed only if they are not tracked

    @cached_property
    def exercises(self) -> list[Exercise]:
        every = (Exercise(self.manifest, self.p, operation) for operation in self.operations)
        return [one for one in every if one.calls_with_secrets()]

    def check(self, choice: Choice) -> BuildCheck:
        recipe = choice.recipe
        result = BuildCheck(
            **choice.case.model_dump(include={"scheme", "parameters", "impl"}),
            isa=recipe.isa if recipe else choice.case.isa or "",
            compiler=recipe.compiler.label if recipe else "",
        )
        if not (recipe and self.exercises):
            result.status, result.reason = "skipped", choice.skipped or NO_SECRETS
            return result
        try:
            self._examine(recipe, result)
        except Failure as error:
            result.status, result.reason = "failed", str(error)
        return result

    def _runnable(self, recipe: Recipe) -> list[Exercise]:
        if self.thorough:
            present, ((_, difference),) = disagreements(self.driver, recipe, [(self.p, 1)])
            if difference:
                raise Failure(difference)
        else:
            present = self.driver.operations(recipe, self.p)
        return [one for one in self.exercises if {call.operation for call in one.script} <= present]

    def _examine(self, recipe: Recipe, result: BuildCheck) -> None:
        result.build = self.driver.build_record(recipe)
        if not (exercises := self._runnable(recipe)):
            result.status, result.reason = "skipped", "it has none of the operations that take a secret"
            return
        library = Library(self.driver.locate(recipe).resolve() / BINARY, self.tools)
        probe = Probe(self.driver.locate(probe_recipe()).resolve() / BINARY, library, self.p, self.driver.sandbox)
        result.marks = library.marks
        result.secret_inputs = list(dict.fromkeys(text for one in exercises for text in one.described()))
        try:
            if obstacle := why_not_tracked(recipe.isa):
                raise CannotTrack(obstacle)
            traced, result.tracked = track(probe, exercises), True
        except CannotTrack as cannot:
            traced, result.reason = compare(probe, exercises), str(cannot)
        places = library.places(one.offset for one in traced.findings if one.offset is not None)
        result.findings = [
            one if one.offset is None else one.model_copy(update=dict(places[one.offset])) for one in traced.findings
        ]
        result.divisions = list(_divisions(library, traced, result.tracked))

        always_timed = self.thorough and self.timed_compiler in (None, recipe.compiler)
        for exercise in exercises if always_timed or not result.tracked else []:
            for call, test in time_calls(probe, exercise, self.seconds).items():
                result.timing.append(test)
                if test.leaks:
                    declared = (exercise.operation, call) in traced.declaring
                    result.findings.append(Finding(kind="timing", operation=test.operation, declared=declared))
        if not result.method:
            result.status, result.reason = "skipped", f"{result.reason}, and its workloads have no secret to vary"
