"""What is to be timed, and which build will do it on this machine."""

from collections.abc import Iterable, Mapping

from pydantic import BaseModel

from noisebench import catalog, machine
from noisebench.build import Compiler, Recipe, implementation_recipe
from noisebench.errors import InputError, unknown
from noisebench.options import Effort as Effort
from noisebench.parameters import Parameters, Value, as_words


class Case(BaseModel):
    scheme: str
    parameters: dict[str, Value]
    impl: str
    operation: str
    threads: int = 1
    isa: str | None = None  # None for the best one that this CPU has

    @property
    def key(self) -> str:
        impl = f"{self.impl}/{self.isa}" if self.isa else self.impl
        threads = f"threads={self.threads}" if self.threads > 1 else ""
        return " ".join(filter(None, [self.scheme, as_words(self.parameters), impl, self.operation, threads]))

    def typed_parameters(self) -> Parameters:
        return catalog.manifest(self.scheme).parameters(self.parameters)


def case(
    scheme: str,
    impl: str,
    operation: str = "stream",
    parameters: Parameters | Mapping[str, object] | None = None,
    *,
    threads: int = 1,
    isa: str | None = None,
) -> Case:
    """A checked case. Parameters that are left out come from the scheme's main set."""
    manifest = catalog.manifest(scheme)
    implementation = manifest.implementation(impl)
    if operation not in (operations := manifest.operations + manifest.components):
        raise unknown(f"{scheme} operation", operation, operations)
    if isa is not None and isa not in implementation.isas:
        raise unknown(f"instruction set of {scheme} {impl}", isa, implementation.isas)
    if threads > 1 and not implementation.threads:
        raise InputError(f"{scheme} {impl} runs on one thread only")
    p = parameters if isinstance(parameters, Parameters) else manifest.parameters(parameters)
    return Case(scheme=manifest.name, parameters=p.values(), impl=impl, operation=operation, threads=threads, isa=isa)


def baselines() -> list[Case]:
    """The two that `vs_chacha20` and `vs_aes` divide by."""
    return [case("chacha20", "openssl"), case("aes-128-ctr", "openssl")]


class Experiment(BaseModel):
    """Cases that are timed together, interleaved in one process, beside the baselines."""

    name: str
    cases: list[Case]
    rounds: int = 101
    sample_microseconds: int = 400
    whole_commands: bool = False  # time each case as a command of its own, with hyperfine
    profile_samples: int = 0  # if set, each case on one thread is also profiled, after the timing

    @classmethod
    def of(cls, name: str, cases: Iterable[Case], effort: Effort = "quick", rounds: int = 0) -> "Experiment":
        distinct = {one.key: one for one in [*cases, *baselines()]}
        return cls(name=name, cases=list(distinct.values()), rounds=rounds or (101 if effort == "quick" else 1001))


class Choice(BaseModel):
    """A case with its build, or with the reason why it has none here."""

    case: Case
    recipe: Recipe | None = None
    fallback: str = ""
    skipped: str = ""


def choose(one: Case, compiler: Compiler | None = None) -> Choice:
    """The best instruction set that this CPU has and that takes the parameters, and failing that, `ref`."""
    if one.threads > (cores := len(machine.usable_cpus())):
        return Choice(case=one, skipped=f"needs {one.threads} cores, and this machine has {cores}")
    manifest, p = catalog.manifest(one.scheme), one.typed_parameters()
    obstacles, unsupported = [], []
    for isa in [one.isa] if one.isa else manifest.implementation(one.impl).isas:
        if obstacle := machine.why_not(isa):
            obstacles.append(obstacle)
        elif obstacle := manifest.scheme.unsupported(p, one.impl, isa):
            unsupported.append(f"{one.impl}/{isa}: {obstacle}")
        else:
            recipe = implementation_recipe(manifest, one.impl, isa, p, compiler or Compiler())
            return Choice(case=one, recipe=recipe, fallback=unsupported[-1] if unsupported else "")
    reason = (unsupported or [text for text in obstacles if "lacks" in text] or obstacles)[-1]
    # Only our own tuned code gives way to `ref`: under any other name, its time would pass for that of another method.
    if one.impl.startswith("fast") and not one.isa and one.threads == 1 and "ref" in manifest.implementations:
        return Choice(case=one, recipe=choose(one.model_copy(update={"impl": "ref"}), compiler).recipe, fallback=reason)
    return Choice(case=one, skipped=reason)
