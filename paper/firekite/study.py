from collections.abc import Iterable, Mapping

from noisebench.claims import Claim
from noisebench.study import Level, Rules, Study

from . import derived_rules, fpga, measured_rules
from .exhibits import exhibits
from .experiments import experiments


def levels(claims: Mapping[str, Claim]) -> Iterable[Level]:
    """Tables 1 and 2, and the FPGA's set."""
    stated = [claim for claim in claims.values() if claim.name.endswith(".sec")]
    return [Level("firekite", claim.given, float(claim.value), claim.where) for claim in stated]


STUDY = Study(Rules(derived_rules.rules, measured_rules.rules, fpga.rules), experiments, exhibits, levels=levels)
