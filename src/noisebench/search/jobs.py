"""The workflow's jobs for a question: prune, verify the finalists, and time them beside the published sets."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from noisebench import layout
from noisebench.build import Compiler, Recipe, cached_build
from noisebench.cases import Effort, Experiment, choose
from noisebench.driver import Driver
from noisebench.job import Job
from noisebench.measure import measure
from noisebench.provenance import provenance, require_cpu
from noisebench.records import Machine, Provenance, Record, Verification
from noisebench.sandbox import Sandbox
from noisebench.search.goal import Goal
from noisebench.search.prune import Candidate, Shortlist, assess, prune
from noisebench.verify import verify


class Comparison(BaseModel):
    shortlist: Shortlist
    published_name: str
    published: Candidate


class Shortlists(Record):
    name: str
    question: str
    source_digest: str
    provenance: Provenance
    comparisons: list[Comparison]

    def experiment(self, effort: Effort) -> Experiment:
        cases = [
            one.shortlist.goal.case(candidate.estimate.parameters)
            for one in self.comparisons
            for candidate in [*one.shortlist.finalists, one.published]
        ]
        return Experiment.of(self.name, cases, effort)


class PruneJob(Job):
    stage: Literal["search-prune"] = "search-prune"
    name: str
    question: str
    goals: list[tuple[Goal, str]]
    finalists: int

    def run(self, output: Path) -> None:
        comparisons = [
            Comparison(
                shortlist=prune(goal, self.finalists),
                published_name=name,
                published=assess(goal, goal.manifest.parameters({"set": name})),
            )
            for goal, name in self.goals
        ]
        described = self.model_dump(include={"name", "question", "source_digest"})
        Shortlists(**described, provenance=provenance(None), comparisons=comparisons).save(output)


class _FinalistJob(Job):
    shortlists: Path
    effort: Effort
    planned: list[str]  # the builds in the output folder. One that only a finalist needs is made in the cache.
    sandbox: Sandbox
    machine: Machine

    def driver(self) -> Driver:
        require_cpu(self.machine)

        def locate(recipe: Recipe) -> Path:
            return (
                layout.build_folder(recipe.name) if recipe.name in self.planned else cached_build(recipe, self.sandbox)
            )

        return Driver(self.sandbox, locate, Compiler())

    def experiment(self) -> Experiment:
        return Shortlists.load(self.shortlists).experiment(self.effort)


class VerifyFinalistsJob(_FinalistJob):
    stage: Literal["search-verify"] = "search-verify"

    def run(self, output: Path) -> None:
        subjects = verify(self.driver(), [choose(one) for one in self.experiment().cases])
        Verification(provenance=provenance(self.sandbox), subjects=subjects).save(output)


class MeasureFinalistsJob(_FinalistJob):
    stage: Literal["search-measure"] = "search-measure"
    verification: Path

    def run(self, output: Path) -> None:
        experiment, subjects = self.experiment(), Verification.load(self.verification).subjects
        measure(self.driver(), experiment, [choose(one) for one in experiment.cases], subjects).save(output)
