"""The records of estimates, and of attacks that ran."""

from pydantic import BaseModel

from noisebench.estimators.attack import Attempt
from noisebench.options import CostModel
from noisebench.parameters import Value
from noisebench.records import Provenance, Record
from noisebench.security import Estimate


class Claimed(BaseModel):
    bits: float
    where: str
    cost_model: CostModel


class SetToEstimate(BaseModel):
    name: str
    parameters: dict[str, Value]
    claimed: list[Claimed] = []
    second_opinion: bool = False


class EstimatedSet(SetToEstimate):
    estimates: dict[CostModel, Estimate]  # with MATZOV costs, and in the model of each claim


class Estimates(Record):
    scheme: str
    source_digest: str
    commit: str
    sets: list[EstimatedSet]


class Trial(BaseModel):
    parameters: dict[str, Value]
    seed: int
    control: bool
    attempt: Attempt
    breaks: tuple[str, dict[str, Value]] | None  # the scheme and the set, if it succeeded on one


class AttackRuns(Record):
    attack: str
    source_digest: str
    provenance: Provenance
    trials: list[Trial]
    shard_of: str = ""  # the name of the whole job, if this is a part of it
