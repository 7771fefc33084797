"""The `search` part of `reproduce`: the questions that a paper's schemes declare."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from noisebench import catalog
from noisebench.build import Compiler, driver_recipe
from noisebench.cases import baselines, case, choose
from noisebench.catalog import Paper
from noisebench.evidence import Evidence
from noisebench.exhibits import Exhibit
from noisebench.fingerprint import python_digest, sha256
from noisebench.options import PartName
from noisebench.parts import Part
from noisebench.records import Timings
from noisebench.search import jobs
from noisebench.search.exhibits import question_exhibits
from noisebench.search.space import Question, space_of
from noisebench.security import estimate_digest

if TYPE_CHECKING:
    from noisebench.plan import Plan

FINALISTS = {"quick": 4, "full": 16}


def _add_question(plan: "Plan", name: str, question: Question) -> list[Path]:
    shortlists, verification, timings = (
        Path("searches", name, f"{file}.json") for file in ("shortlists", "verification", "timings")
    )
    goals = [(goal.checked(space_of(goal.manifest).operation), published) for goal, published in question.goals]
    manifests = {goal.scheme: goal.manifest for goal, _ in goals}.values()
    models = [one.model_file for one in manifests]
    spaces = [catalog.source_file(one.folder, one.search) for one in manifests if one.search]
    declared = repr([(estimate_digest(one), one.search, one.named_sets) for one in manifests])
    prune = jobs.PruneJob(
        source_digest=sha256(python_digest(Path(jobs.__file__), *models, *spaces) + declared),
        name=name,
        question=question.text,
        goals=goals,
        finalists=FINALISTS[plan.effort],
    )
    plan.add(prune, [name])

    # The finalists are not known yet, so these are the builds of the main sets, and of what they can fall back to.
    cases = [goal.case({}) for goal, _ in goals]
    cases += [case(one.name, "ref", one.operations[0]) for one in manifests if "ref" in one.implementations]
    recipes = [driver_recipe(Compiler()), *filter(None, (choose(one).recipe for one in [*cases, *baselines()]))]
    builds = list(dict.fromkeys(file for recipe in recipes for file in plan.add_build(recipe)))
    verify = jobs.VerifyFinalistsJob(
        source_digest=python_digest(Path(jobs.__file__), *models),
        shortlists=shortlists,
        effort=plan.effort,
        planned=sorted({recipe.name for recipe in recipes}),
        sandbox=plan.sandbox,
        machine=plan.machine,
    )
    plan.add(verify, [name], [shortlists, *builds])
    measure = jobs.MeasureFinalistsJob(**verify.model_dump(exclude={"stage"}), verification=verification)
    plan.add(measure, [name], [shortlists, verification, *builds])
    return [shortlists, timings]


def _results(evidence: Evidence) -> Iterator[tuple[jobs.Shortlists, Timings]]:
    files = evidence.files(PartName.SEARCH)
    return zip(map(jobs.Shortlists.load, files[::2]), map(Timings.load, files[1::2]), strict=True)


class SearchPart(Part):
    def plan(self, plan: "Plan", paper: Paper) -> list[Path]:
        return [
            file
            for manifest in paper.schemes
            for number, question in enumerate(space_of(manifest).questions, 1)
            for file in _add_question(plan, f"{manifest.name}.{number}", question)
        ]

    def exhibits(self, paper: Paper, evidence: Evidence) -> Iterator[Exhibit]:
        for shortlists, timings in _results(evidence):
            yield from question_exhibits(shortlists, timings)

    def failed_checks(self, evidence: Evidence) -> Iterator[str]:
        for _, timings in _results(evidence):
            yield from (
                f"{one.key} was not timed: {one.reason}" for one in timings.measurements if one.status == "failed"
            )


PART = SearchPart()
