"""The job that estimates a batch of sets."""

import inspect
from pathlib import Path
from typing import Literal

from noisebench.evaluate.jobs import SetsJob, Task
from noisebench.evaluate.records import SetEstimate
from noisebench.evaluate.subjects import Subject
from noisebench.files import PACKAGE
from noisebench.fingerprint import python_digest, sha256
from noisebench.options import CostModel
from noisebench.sage import LatticeEstimator
from noisebench.security import estimate, estimate_digest


class EstimateSets(SetsJob):
    stage: Literal["estimate"] = "estimate"
    cost_model: CostModel
    lattice_estimator: LatticeEstimator | None
    commit: str

    @staticmethod
    def digest(subject: Subject, model: CostModel, backend: LatticeEstimator | None) -> str:
        if subject.manifest:
            code = estimate_digest(subject.manifest)
        else:
            code = python_digest(PACKAGE / "security.py", Path(inspect.getfile(subject.kind)))
        second = backend and (backend.source_digest, backend.seconds)
        return sha256(f"{code} {model} {second}")

    def record(self, task: Task) -> SetEstimate:
        found = estimate(self.scheme, task.parameters, self.cost_model, self.lattice_estimator)
        return SetEstimate(source_digest=self.source_digest, commit=self.commit, estimate=found)
