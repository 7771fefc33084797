"""Decides which result each set needs, and makes jobs for those that the output folder lacks."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from noisebench.catalog import Manifest
from noisebench.errors import InputError, unknown
from noisebench.evaluate.devices import GpuSets, HardwareSets
from noisebench.evaluate.estimating import EstimateSets
from noisebench.evaluate.jobs import SetsJob, Task
from noisebench.evaluate.records import Options, Result, SetFigures
from noisebench.evaluate.sets import GivenSet
from noisebench.evaluate.subjects import Subject
from noisebench.evaluate.timing import TimeSets
from noisebench.fingerprint import sha256
from noisebench.options import Containers
from noisebench.provenance import commit
from noisebench.sage import LatticeEstimator
from noisebench.sandbox import Sandbox

FOLDERS = {"estimate": "estimates", "measure": "timings", "hardware": "hardware", "gpu": "gpu"}
# The most sets in a job. Those of a timing job share one process, and so its memory.
BATCH = {"estimate": 200, "measure": 24, "hardware": 1, "gpu": 8}


def _identity(one: Result) -> tuple[object, ...]:
    return one.scheme, *one.parameters.items()


@dataclass
class Plan:
    options: Options
    backend: LatticeEstimator | None
    sets: list[Result] = field(default_factory=list)
    published: list[Result] = field(default_factory=list)
    batches: list[SetsJob] = field(default_factory=list)  # one for each stage and scheme, with all its tasks

    @classmethod
    def of(cls, given: Sequence[GivenSet], options: Options, backend: LatticeEstimator | None = None) -> "Plan":
        plan, by_scheme = cls(options, backend), defaultdict(list)
        for one in given:
            described = {"name": one.name, "scheme": one.scheme, "parameters": one.parameters, "swept": one.swept}
            result = Result.model_validate(described | {"place": one.place, "cost_model": options.cost_model})
            plan.sets.append(result)
            if one.fault:
                result.remark("invalid", one.fault)
            else:
                by_scheme[one.scheme].append(result)
        subjects = [Subject.named(scheme) for scheme in by_scheme]
        plan._check_options(subjects)
        for subject in subjects:
            plan._add(subject, by_scheme[subject.name])
        return plan

    def _check_options(self, subjects: Sequence[Subject]) -> None:
        """With schemes mixed, a name that only some of them have is for those."""
        options, manifests = self.options, [subject.manifest for subject in subjects if subject.manifest]
        if options.estimates_only and (options.hardware or options.device or options.impl or options.operation):
            raise InputError("--estimates-only does not go with --hardware, --device, --impl or --operation")
        for kind, asked, known in (
            ("implementation", options.impl, [name for one in manifests for name in one.implementations]),
            ("device", options.device, ["opencl", "cuda"]),
            ("operation", options.operation, [name for one in manifests for name in one.operations + one.components]),
        ):
            if asked and asked not in known:
                raise unknown(kind, asked, dict.fromkeys(known))

    def _published(self, subject: Subject, own: Sequence[Result]) -> list[Result]:
        """Marks the user's sets that are published ones, and returns the other published ones."""
        found: dict[tuple[object, ...], Result] = {}
        for name in subject.manifest.named_sets if subject.manifest and subject.manifest.sets else []:
            values, model = subject.parameters({"set": name}).values(), self.options.cost_model
            one = Result(name=name, scheme=subject.name, parameters=values, published=name, cost_model=model)
            found.setdefault(_identity(one), one)
        for one in own:
            one.published = found[_identity(one)].name if _identity(one) in found else None
        if self.options.estimates_only or not self.options.published:
            return []
        taken = {one.published for one in own}
        return [one for one in found.values() if one.name not in taken]

    def _assign(self, job: SetsJob, results: Sequence[Result], operations: Sequence[str] = ()) -> None:
        for one in results:
            digest = sha256(json.dumps([job.source_digest, one.scheme, one.parameters, operations]))[:20]
            path = Path(FOLDERS[job.stage], f"{digest}.json")
            one.records.append(path)
            job.tasks.append(Task(parameters=one.parameters, operations=list(operations), result=path))
        if not any(job is other for other in self.batches):
            self.batches.append(job)

    def _add(self, subject: Subject, own: Sequence[Result]) -> None:
        options, manifest, published = self.options, subject.manifest, self._published(subject, own)
        self.published += published
        if subject.can_be_estimated:
            job = EstimateSets(
                source_digest=EstimateSets.digest(subject, options.cost_model, self.backend),
                scheme=subject.name,
                cost_model=options.cost_model,
                lattice_estimator=self.backend,
                commit=commit(),
            )
            self._assign(job, [*own, *published])
        else:
            for one in own:
                one.remark("skipped" if options.estimates_only else "ok", "it declares no problem to estimate")
        if not manifest or options.estimates_only:
            return

        for one in own:
            if options.impl and options.impl not in manifest.implementations:
                one.remark("ok", f"{manifest.name} has no {options.impl}, so {manifest.default_impl} was timed")
        impl = options.impl if options.impl in manifest.implementations else manifest.default_impl
        first = options.operation if options.operation in manifest.operations + manifest.components else None
        operations = list(dict.fromkeys([first or manifest.operations[0], *manifest.operations]))
        sandbox = Sandbox.prepare(options.containers)
        digest = TimeSets.digest(manifest, impl, sandbox, options.profile)
        timing = TimeSets(source_digest=digest, scheme=subject.name, impl=impl, sandbox=sandbox)
        obstacles = [(one, subject.parameters(one.parameters).too_slow_to_time()) for one in own]
        for one, obstacle in obstacles:
            if obstacle:
                one.remark("skipped", f"not timed: {obstacle}")
        own = [one for one, obstacle in obstacles if not obstacle]
        self._assign(timing, own, operations)
        self._assign(timing, published, operations[:1])

        self._add_devices(manifest, own, Containers.DOCKER if sandbox.image else Containers.OFF)

    def _add_devices(self, manifest: Manifest, own: Sequence[Result], containers: Containers) -> None:
        options, scheme = self.options, manifest.name
        if options.hardware and manifest.cores:
            Sandbox.prepare(containers, "hardware")  # here, since a cluster's nodes may have no network
            self._assign(HardwareSets(source_digest="", scheme=scheme, containers=containers), own)
        elif options.hardware:
            for one in own:
                one.hardware = SetFigures(skipped=f"{scheme} has no hardware core")
        if options.device and manifest.gpu:
            digest = GpuSets.digest(manifest, options.device, containers, options.profile)
            self._assign(
                GpuSets(source_digest=digest, scheme=scheme, backend=options.device, containers=containers), own
            )
        elif options.device:
            for one in own:
                one.gpu = SetFigures(skipped=f"{scheme} has no GPU kernels")

    def missing(self, out: Path, workers: int) -> Iterator[SetsJob]:
        """Estimates come in batches small enough to keep that many workers busy."""
        for job in self.batches:
            tasks = list({task.result: task for task in job.tasks}.values())
            for task in tasks if not job.source_digest else []:  # with no digest, nothing shows that a result is fresh
                (out / task.result).unlink(missing_ok=True)
            tasks = [task for task in tasks if not (out / task.result).exists()]
            for task in tasks:
                (out / task.failure).unlink(missing_ok=True)
            size = BATCH[job.stage]
            if job.stage == "estimate":
                size = max(1, min(size, len(tasks) // (8 * workers)))
            for start in range(0, len(tasks), size):
                yield job.model_copy(update={"tasks": tasks[start : start + size]})
