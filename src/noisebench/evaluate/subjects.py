"""What a row may name: a scheme, or a problem such as `lwe`, which can only be estimated."""

from collections.abc import Mapping
from dataclasses import dataclass

from noisebench import catalog
from noisebench.catalog import Manifest
from noisebench.errors import unknown
from noisebench.parameters import Parameters


@dataclass(frozen=True)
class Subject:
    name: str
    kind: type[Parameters]
    manifest: Manifest | None  # None for a problem

    @classmethod
    def named(cls, written: str) -> "Subject":
        name = written.lower()
        if name in catalog.problems():
            return cls(name, catalog.problems()[name].kind, None)
        if name not in catalog.schemes():
            raise unknown("scheme", name, names())
        return cls(name, catalog.manifest(name).scheme.parameters, catalog.manifest(name))

    def parameters(self, written: Mapping[str, object]) -> Parameters:
        return self.manifest.parameters(written) if self.manifest else self.kind.read(written)

    @property
    def can_be_estimated(self) -> bool:
        return not self.manifest or bool(self.manifest.rests_on)


def names() -> list[str]:
    return [*catalog.schemes(), *catalog.problems()]
