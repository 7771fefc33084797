"""What a search is asked for."""

from pydantic import BaseModel, ConfigDict

from noisebench import catalog
from noisebench.cases import Case, case
from noisebench.catalog import Manifest
from noisebench.errors import InputError
from noisebench.options import CostModel
from noisebench.parameters import Parameters, Value, as_words

MAX_SECURITY = 1024


class Goal(BaseModel):
    model_config = ConfigDict(extra="forbid")

    scheme: str
    security: float
    cost_model: CostModel = CostModel.MATZOV
    fixed: dict[str, Value] = {}  # these take the place of the space's own values
    max_key_bytes: int | None = None
    max_output_bytes: int | None = None
    max_memory_bytes: int | None = None
    impl: str | None = None  # by default, the scheme's tuned one
    operation: str | None = None  # by default, the one that its space names

    @property
    def manifest(self) -> Manifest:
        return catalog.manifest(self.scheme)

    @property
    def limits(self) -> dict[str, int]:
        """By the field of `Sizes` that each one bounds."""
        given = {
            "key_bytes": self.max_key_bytes,
            "output_bytes": self.max_output_bytes,
            "memory_bytes": self.max_memory_bytes,
        }
        return {size: most for size, most in given.items() if most is not None}

    def checked(self, usual_operation: str) -> "Goal":
        """With every name in its proper form, and the defaults filled in."""
        manifest = self.manifest
        if not manifest.rests_on:
            raise InputError(f"{manifest.name} declares no problem that it rests on, so no set of it has a level")
        if not 1 <= self.security <= MAX_SECURITY:
            raise InputError(f"the security level must be from 1 to {MAX_SECURITY} bits, not {self.security:g}")
        for size, most in self.limits.items():
            if most < 1:
                raise InputError(f"the limit on {size.replace('_', ' ')} must be at least 1, not {most}")
        filled = {
            "scheme": manifest.name,
            "fixed": dict(manifest.scheme.parameters.read_value(*word) for word in self.fixed.items()),
            "impl": self.impl or manifest.default_impl,
            "operation": self.operation or usual_operation or manifest.operations[0],
        }
        goal = self.model_copy(update=filled)
        goal.case(manifest.parameters())
        return goal

    def case(self, parameters: Parameters | dict[str, Value]) -> Case:
        assert self.impl and self.operation
        return case(self.scheme, self.impl, self.operation, parameters)

    @property
    def conditions(self) -> str:
        limits = [f"{size.replace('_', ' ')} at most {most}" for size, most in self.limits.items()]
        return ", ".join(filter(None, [f"{self.security:g} bits ({self.cost_model})", as_words(self.fixed), *limits]))
