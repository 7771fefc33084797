from noisebench.study import Rules, Study

from . import efficiency_rules, exact_checks, on_device, parameter_rules
from .covering_attack import cheapest_attacks
from .exhibits import exhibits
from .experiments import experiments

STUDY = Study(
    Rules(parameter_rules.rules, efficiency_rules.rules, on_device.rules),
    experiments,
    exhibits,
    {"attacks": cheapest_attacks},
    exact=exact_checks.EXACT,
    levels=parameter_rules.levels,
)
