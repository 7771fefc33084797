"""The workflow's jobs that estimate attacks, mount them, or need SageMath."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from noisebench import catalog, machine
from noisebench.estimators.attack import Setting
from noisebench.evidence import Computed
from noisebench.job import Job
from noisebench.options import Containers, CostModel
from noisebench.parameters import Value
from noisebench.provenance import commit, provenance
from noisebench.sage import LatticeEstimator, Sage
from noisebench.sandbox import Sandbox
from noisebench.security import estimate
from noisebench.security_records import AttackRuns, EstimatedSet, Estimates, SetToEstimate, Trial


class ExactJob(Job):
    stage: Literal["exact"] = "exact"
    name: str
    function: str
    arguments: dict[str, Any]
    sandbox: Sandbox

    def run(self, output: Path) -> None:
        values, made = Sage(self.sandbox).call(self.function, self.arguments), provenance(self.sandbox)
        Computed(name=self.name, source_digest=self.source_digest, provenance=made, values=values).save(output)


class EstimateJob(Job):
    stage: Literal["estimate"] = "estimate"
    scheme: str
    sets: list[SetToEstimate]
    lattice_estimator: LatticeEstimator | None

    def run(self, output: Path) -> None:
        sets = []
        for one in self.sets:
            backend = self.lattice_estimator if one.second_opinion else None
            estimates = {CostModel.MATZOV: estimate(self.scheme, one.parameters, CostModel.MATZOV, backend)}
            for model in {claimed.cost_model for claimed in one.claimed} - set(estimates):
                estimates[model] = estimate(self.scheme, one.parameters, model)
            sets.append(EstimatedSet(**dict(one), estimates=estimates))
        Estimates(scheme=self.scheme, source_digest=self.source_digest, commit=commit(), sets=sets).save(output)


class Instance(BaseModel):
    parameters: dict[str, Value]
    seeds: int = 1
    control: bool = False


class AttackJob(Job):
    stage: Literal["sweep", "target"]
    attack: str
    instances: list[Instance]
    seconds: float  # for each attempt
    sandboxes: list[Sandbox]
    shard: tuple[int, int] = 0, 1
    shard_of: str = ""

    def _another_shard_succeeded(self, output: Path) -> bool:
        siblings = map(AttackRuns.load, output.parent.glob(f"{self.shard_of}.*-of-{self.shard[1]}.json"))
        return any(one.source_digest == self.source_digest and one.trials[0].attempt.success for one in siblings)

    def run(self, output: Path) -> None:
        attack, trials = catalog.attack(self.attack).attack, []
        containers = Containers.DOCKER if any(one.image for one in self.sandboxes) else Containers.OFF
        setting = Setting(seconds=self.seconds, containers=containers)
        attempts = [(instance, seed) for instance in self.instances for seed in range(instance.seeds)]
        if self.stage == "target":
            called_off = partial(self._another_shard_succeeded, output)
            setting = replace(setting, cores=len(machine.usable_cpus()), shard=self.shard, called_off=called_off)
        else:
            attempts = attempts[self.shard[0] :: self.shard[1]]
        for instance, seed in attempts:
            p = attack.parameters.read(instance.parameters)
            attempt = attack.mount(p, replace(setting, seed=seed, control=instance.control))
            broken = attack.breaks(p) if attempt.success and not instance.control else None
            breaks = (broken[0], broken[1].values()) if broken else None
            trials.append(
                Trial(parameters=p.values(), seed=seed, control=instance.control, attempt=attempt, breaks=breaks)
            )
        made = provenance(self.sandboxes[0] if self.sandboxes else None)
        AttackRuns(
            attack=self.attack, source_digest=self.source_digest, provenance=made, trials=trials, shard_of=self.shard_of
        ).save(output)
