"""Turns the papers that were asked for into jobs, each with its description and its inputs."""

import inspect
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, field_validator

from noisebench import catalog, layout, reference
from noisebench.build import BINARY, RECORD, Compiler, Recipe, driver_recipe
from noisebench.cases import Effort, Experiment, choose
from noisebench.catalog import Paper
from noisebench.files import PACKAGE
from noisebench.fingerprint import digest_files, module_file, python_digest, sha256
from noisebench.job import Job, write_jobs
from noisebench.jobs import BuildJob, ComputeJob, JudgeJob, MeasureJob, ReportJob, VerifyJob
from noisebench.options import Containers, PartName
from noisebench.parts import MODULES, Part, parts
from noisebench.provenance import this_machine
from noisebench.sage import LatticeEstimator
from noisebench.sandbox import Sandbox
from noisebench.security_plan import attack_jobs, attacks_on, estimate_jobs, exact_jobs
from noisebench.standard import standard_experiments


class Settings(BaseModel):
    """The workflow's configuration."""

    model_config = ConfigDict(extra="forbid")

    papers: list[str] = []  # all of them, if empty
    effort: Effort = "quick"
    containers: Containers = Containers.AUTO
    out: Path = layout.DEFAULT_OUT
    lattice_estimator: Path | None = None
    without: list[PartName] = []
    shards: int = Field(default=1, ge=1)  # the jobs that each attack is split into

    @field_validator("papers", "without", mode="before")
    @classmethod
    def _split(cls, papers: object) -> object:
        return papers.split(",") if isinstance(papers, str) else papers

    @field_validator("containers", mode="before")
    @classmethod
    def _off(cls, containers: object) -> object:
        return Containers.OFF if containers is False else containers  # YAML reads `off` as false

    def chosen_papers(self) -> list[Paper]:
        asked = {catalog.paper(name).name for name in self.papers}
        return [paper for name, paper in catalog.papers().items() if name in asked or not asked]

    def chosen_parts(self) -> dict[str, Part]:
        return parts(name.value for name in PartName if name not in self.without)


class Plan:
    def __init__(self, settings: Settings) -> None:
        self.settings, self.parts = settings, settings.chosen_parts()
        self.effort, papers = settings.effort, settings.chosen_papers()
        self.sandbox_for = cache(partial(Sandbox.prepare, settings.containers))
        self.sandbox, self.machine = self.sandbox_for("c"), this_machine()
        self.lattice_estimator = LatticeEstimator.find(settings.lattice_estimator, settings.containers)
        self.jobs: dict[Path, tuple[Job, list[Path]]] = {}
        for paper in papers:
            self._add_paper(paper)
        data = digest_files([*(PACKAGE / "report" / "templates").iterdir(), *reference.chapter_files()])
        digest = sha256(python_digest(PACKAGE / "report" / "draw.py") + data)
        report = ReportJob(source_digest=digest, papers=[paper.name for paper in papers])
        self.add(report, [], [layout.chapter(paper.name) for paper in papers])

    def write_jobs(self, out: Path) -> None:
        write_jobs(out, self.jobs)

    def add(self, job: Job, names: list[str], inputs: Iterable[Path] = ()) -> None:
        self.jobs[layout.job(job.stage, *names)] = job, list(inputs)

    def _add_result(self, job: Job, *names: str) -> Path:
        self.add(job, list(names))
        return layout.result(job.stage, *names)

    def add_build(self, recipe: Recipe) -> list[Path]:
        job = BuildJob(source_digest=recipe.identity(self.sandbox), recipe=recipe, sandbox=self.sandbox)
        self.add(job, [recipe.name])
        return [layout.build_folder(recipe.name) / file for file in (RECORD, BINARY)]

    def _add_experiment(self, paper: Paper, experiment: Experiment) -> None:
        names, choices = [paper.name, experiment.name], [choose(one) for one in experiment.cases]
        recipes = {choice.recipe.name: choice.recipe for choice in choices if choice.recipe}
        binaries = [file for one in [driver_recipe(Compiler()), *recipes.values()] for file in self.add_build(one)]
        models = {catalog.manifest(one.scheme).model_file for one in experiment.cases}
        verify = VerifyJob(
            source_digest=python_digest(PACKAGE / "verify.py", *models),
            choices=choices,
            sandbox=self.sandbox,
            machine=self.machine,
        )
        self.add(verify, names, binaries)
        measure = MeasureJob(
            source_digest=python_digest(PACKAGE / "measure.py", *models),
            choices=choices,
            sandbox=self.sandbox,
            machine=self.machine,
            experiment=experiment,
            verification=layout.verification(*names),
        )
        self.add(measure, names, [measure.verification, *binaries])

    def _add_paper(self, paper: Paper) -> None:
        experiments = [*standard_experiments(paper, self.effort), *paper.study.experiments(self.effort)]
        for experiment in experiments:
            self._add_experiment(paper, experiment)
        for name, compute in paper.study.computations.items():
            digest = python_digest(Path(inspect.getfile(compute)))
            job = ComputeJob(source_digest=digest, paper=paper.name, name=name, effort=self.effort)
            self.add(job, [paper.name, name])

        folders = {paper.folder, *(manifest.folder for manifest in paper.schemes)}
        data = [path for folder in folders for path in folder.iterdir() if path.suffix in (".toml", ".csv")]
        code = python_digest(
            PACKAGE / "chapter.py",
            *paper.folder.glob("*.py"),
            *(module_file(MODULES[PartName(name)]) for name in self.parts),
        )
        judge = JudgeJob(
            source_digest=sha256(code + digest_files([paper.claims_file, *data])),
            paper=paper.name,
            effort=self.effort,
            timings=[layout.timings(paper.name, experiment.name) for experiment in experiments],
            computations=[layout.computation(paper.name, name) for name in paper.study.computations]
            + [self._add_result(job, paper.name, job.name) for job in exact_jobs(paper, self.sandbox_for)],
            estimates=[
                self._add_result(job, job.scheme) for job in estimate_jobs(paper, self.effort, self.lattice_estimator)
            ],
            attacks=[
                self._add_result(job, name)
                for entry in attacks_on(paper)
                for name, job in attack_jobs(entry, self.effort, self.sandbox_for, self.settings.shards)
            ],
            parts={name: part.plan(self, paper) for name, part in self.parts.items()},
        )
        results = [judge.timings, judge.computations, judge.estimates, judge.attacks, *judge.parts.values()]
        self.add(judge, [paper.name], [path for paths in results for path in paths])
