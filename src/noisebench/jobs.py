"""The workflow's jobs that build, verify, measure, judge and report."""

from pathlib import Path
from typing import Literal

from noisebench import catalog
from noisebench.build import Recipe, build
from noisebench.cases import Choice, Effort, Experiment
from noisebench.chapter import write_chapter
from noisebench.driver import Driver
from noisebench.evidence import Computed
from noisebench.job import Job
from noisebench.measure import measure
from noisebench.provenance import provenance, require_cpu
from noisebench.records import Machine, Timings, Verification
from noisebench.sandbox import Sandbox
from noisebench.security_records import AttackRuns, Estimates
from noisebench.shards import merged
from noisebench.verify import verify


class BuildJob(Job):
    stage: Literal["build"] = "build"
    recipe: Recipe
    sandbox: Sandbox

    def run(self, output: Path) -> None:
        build(self.recipe, output.parent, self.sandbox)


class _MachineJob(Job):
    choices: list[Choice]
    sandbox: Sandbox
    machine: Machine

    def driver(self) -> Driver:
        require_cpu(self.machine)
        return Driver.planned(self.sandbox)


class VerifyJob(_MachineJob):
    stage: Literal["verify"] = "verify"

    def run(self, output: Path) -> None:
        subjects = verify(self.driver(), self.choices)
        for subject in subjects:
            print(subject.status, subject.key, subject.reason)
        Verification(provenance=provenance(self.sandbox), subjects=subjects).save(output)


class MeasureJob(_MachineJob):
    stage: Literal["measure"] = "measure"
    experiment: Experiment
    verification: Path

    def run(self, output: Path) -> None:
        subjects = Verification.load(self.verification).subjects
        measure(self.driver(), self.experiment, self.choices, subjects).save(output)


class ComputeJob(Job):
    stage: Literal["compute"] = "compute"
    paper: str
    name: str
    effort: Effort

    def run(self, output: Path) -> None:
        values = catalog.paper(self.paper).study.computations[self.name](self.effort)
        Computed(name=self.name, source_digest=self.source_digest, provenance=provenance(None), values=values).save(
            output
        )


class JudgeJob(Job):
    stage: Literal["judge"] = "judge"
    paper: str
    effort: Effort
    timings: list[Path]
    computations: list[Path]
    estimates: list[Path]
    attacks: list[Path]
    parts: dict[str, list[Path]]

    def run(self, output: Path) -> None:
        write_chapter(
            catalog.paper(self.paper),
            self.effort,
            {one.experiment: one for one in map(Timings.load, self.timings)},
            {one.name: one for one in map(Computed.load, self.computations)},
            [Estimates.load(path) for path in self.estimates],
            merged(map(AttackRuns.load, self.attacks)),
            self.parts,
        ).save(output)


class ReportJob(Job):
    stage: Literal["report"] = "report"
    papers: list[str]

    def run(self, output: Path) -> None:
        from noisebench.report.draw import draw  # seaborn takes seconds to load

        draw(output.parent, self.papers)
