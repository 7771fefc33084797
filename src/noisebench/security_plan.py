"""Plans the estimates and the attacks for a paper's schemes."""

import inspect
from collections.abc import Callable, Iterator
from pathlib import Path

from noisebench import catalog
from noisebench.catalog import AttackEntry, Manifest, Paper
from noisebench.claims import read_claims
from noisebench.files import PACKAGE
from noisebench.fingerprint import c_digest, module_file, python_digest, sha256
from noisebench.options import Effort
from noisebench.parameters import Parameters
from noisebench.sage import LatticeEstimator
from noisebench.sandbox import Sandbox
from noisebench.security import estimate_digest
from noisebench.security_jobs import AttackJob, EstimateJob, ExactJob, Instance
from noisebench.security_records import Claimed, SetToEstimate

SWEEP_SECONDS = {"quick": 60, "full": 600}
TARGET_SECONDS = 3600
JOB_CODE = PACKAGE / "security_jobs.py"
Sandboxes = Callable[[str], Sandbox]


def exact_jobs(paper: Paper, sandbox: Sandboxes) -> Iterator[ExactJob]:
    for name, (function, arguments) in paper.study.exact.items():
        digest = python_digest(module_file(function.partition(":")[0]))
        yield ExactJob(
            source_digest=digest, name=name, function=function, arguments=dict(arguments), sandbox=sandbox("sage")
        )


def _sets(paper: Paper, manifest: Manifest, effort: Effort) -> list[SetToEstimate]:
    """lattice-estimator takes up to a minute a set, so at quick effort it sees the main one only."""
    sets: dict[Parameters, SetToEstimate] = {}
    for index, name in enumerate(manifest.named_sets):
        p = manifest.parameters({"set": name})
        sets.setdefault(
            p, SetToEstimate(name=name, parameters=p.values(), second_opinion=effort == "full" or not index)
        )
    for level in paper.study.levels(read_claims(paper.claims_file)):
        if level.scheme == manifest.name:
            p = manifest.parameters(level.parameters)
            claimed = Claimed(bits=level.bits, where=level.where, cost_model=level.cost_model)
            sets.setdefault(p, SetToEstimate(name=str(p), parameters=p.values())).claimed.append(claimed)
    return list(sets.values())


def estimate_jobs(paper: Paper, effort: Effort, backend: LatticeEstimator | None) -> Iterator[EstimateJob]:
    for manifest in paper.schemes:
        if manifest.rests_on:
            yield EstimateJob(
                source_digest=sha256(estimate_digest(manifest, JOB_CODE) + (backend.source_digest if backend else "")),
                scheme=manifest.name,
                sets=_sets(paper, manifest, effort),
                lattice_estimator=backend,
            )


def attacks_on(paper: Paper) -> list[AttackEntry]:
    schemes = {manifest.name for manifest in paper.schemes}
    return [entry for entry in catalog.attacks().values() if schemes & set(entry.schemes)]


def _split(name: str, job: AttackJob, shards: int) -> Iterator[tuple[str, AttackJob]]:
    if shards == 1:
        yield name, job
        return
    for index in range(shards):
        yield f"{name}.{index + 1}-of-{shards}", job.model_copy(update={"shard": (index, shards), "shard_of": name})


def attack_jobs(
    entry: AttackEntry, effort: Effort, sandbox: Sandboxes, shards: int = 1
) -> Iterator[tuple[str, AttackJob]]:
    code = python_digest(JOB_CODE, Path(inspect.getfile(type(entry.attack))))
    digest = sha256(code + entry.definition + (c_digest(entry.folder.glob("*.c")) if "c" in entry.environments else ""))
    instances = [Instance(parameters=p.values(), seeds=seeds) for p, seeds in entry.attack.sweep(effort)]
    sweep = AttackJob(
        stage="sweep",
        source_digest=digest,
        attack=entry.name,
        instances=[*instances, Instance(parameters=instances[0].parameters, control=True)],
        seconds=SWEEP_SECONDS[effort],
        sandboxes=[sandbox(name) for name in entry.environments],
    )
    yield from _split(entry.name, sweep, shards)
    for p in entry.attack.targets(effort):
        changes = {"stage": "target", "instances": [Instance(parameters=p.values())], "seconds": TARGET_SECONDS}
        name = f"{entry.name}.{sha256(str(p))[:8]}"
        yield from _split(name, sweep.model_copy(update=changes), shards if entry.attack.splits else 1)
