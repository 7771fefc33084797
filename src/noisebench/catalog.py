"""Finds schemes and papers by their manifests. It imports their code only on demand, so listing them is quick."""

import importlib
import inspect
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from noisebench import registry
from noisebench.errors import InputError, unknown
from noisebench.files import ROOT
from noisebench.machine import ISAS
from noisebench.tabular import read_named_sets

if TYPE_CHECKING:
    from noisebench.estimators.attack import Attack
    from noisebench.estimators.cost import Assumption, Problem
    from noisebench.parameters import Parameters
    from noisebench.scheme import Scheme
    from noisebench.study import Study

PACKAGES = ("impls", "estimators", "paper", "hardware")
Entry = TypeVar("Entry")


def roots() -> list[Path]:
    """Folders that hold impls/ and paper/: ours, those in NOISEBENCH_PATH, and the registered ones."""
    named = [Path(other) for other in os.environ.get("NOISEBENCH_PATH", "").split(os.pathsep) if other]
    registered = [folder for folder in registry.registered() if not registry.why_unused(folder)]
    return list(dict.fromkeys([ROOT, *(folder.resolve() for folder in named + registered)]))


def search_path() -> str:
    """NOISEBENCH_PATH for a child process, which may start in another folder."""
    return os.pathsep.join(map(str, roots()[1:]))


def _no_module(folder: Path, reference: str) -> InputError:
    return InputError(f"{folder}: the manifest names {reference}, and there is no {reference.partition(':')[0]}.py")


def source_file(folder: Path, reference: str) -> Path:
    """The file that `load` would import."""
    stem = folder.joinpath(*reference.partition(":")[0].split("."))
    for path in (stem / "__init__.py", stem.with_suffix(".py")):
        if path.is_file():
            return path
    raise _no_module(folder, reference)


def load(folder: Path, reference: str) -> Any:
    """The object that `module:name` names in a scheme's or a paper's folder."""
    _make_importable(folder.parent.parent)
    module, _, name = reference.partition(":")
    dotted = f"noisebench.{folder.parent.name}.{folder.name}.{module}"
    try:
        imported = importlib.import_module(dotted)
    except ModuleNotFoundError as error:
        if not (error.name and f"{dotted}.".startswith(f"{error.name}.")):
            raise
        raise _no_module(folder, reference) from None
    except SyntaxError as error:
        raise InputError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    if not hasattr(imported, name):
        raise InputError(f"{folder}: the manifest names {reference}, and {module}.py defines no {name!r}")
    return getattr(imported, name)


@cache
def _make_importable(root: Path) -> None:
    """All at once, since a user's scheme may import their own estimator, and their paper both."""
    for name in PACKAGES if root != ROOT else ():
        importlib.import_module(f"noisebench.{name}").__path__.append(str(root / name))


@dataclass(frozen=True)
class Implementation:
    sources: list[str]  # relative to the scheme's folder
    isas: list[str] = field(default_factory=lambda: ["portable"])  # best first
    isa_sources: dict[str, list[str]] = field(default_factory=dict)  # more sources, by instruction set
    compile_time: list[str] = field(default_factory=list)  # parameters and derived values, as NB_PARAM_NAME
    defines: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    libraries: list[str] = field(default_factory=list)
    threads: bool = False
    method: str = ""  # one line for the report
    leaks: str = ""  # what it is known to leak; empty if it is meant to be constant-time

    def __post_init__(self) -> None:
        for isa in [*self.isas, *self.isa_sources]:
            if isa not in ISAS:
                raise unknown("instruction set", isa, ISAS)


@dataclass(frozen=True)
class Manifest:
    name: str
    folder: Path
    title: str
    definition: str  # module:class, a subclass of Scheme
    operations: list[str]  # what `bench` times
    implementations: dict[str, Implementation]
    components: list[str] = field(default_factory=list)  # timed only when asked for
    paper: str = ""  # whose claims and figures it serves; baselines have none
    sets: str = ""  # a table of named parameter sets, the main one first
    rests_on: str = ""  # module:function, from a parameter set to the hard problems that it rests on
    cores: list[str] = field(default_factory=list)  # its hardware cores
    gpu: str = ""  # module:name, its GPU kernels
    search: str = ""  # module:name, the sets that `search` tries

    @cached_property
    def scheme(self) -> "Scheme[Any]":
        scheme: Scheme[Any] = load(self.folder, self.definition)()
        return scheme

    @property
    def model_file(self) -> Path:
        return Path(inspect.getfile(type(self.scheme)))

    @cached_property
    def named_sets(self) -> dict[str, dict[str, str]]:
        if not self.sets:
            return {"main": {}}
        return read_named_sets(self.folder / self.sets)

    @property
    def main_set(self) -> dict[str, str]:
        return next(iter(self.named_sets.values()))

    def parameters(self, written: Mapping[str, object] | None = None) -> "Parameters":
        """The main set, or the one that `set=NAME` picks, with the given values in place of its own."""
        given = {name.strip().lower(): value for name, value in (written or {}).items()}
        name = str(given.pop("set", next(iter(self.named_sets))))
        if name not in self.named_sets:
            raise unknown("parameter set", name, self.named_sets)
        base = {key.lower(): value for key, value in self.named_sets[name].items()}
        parameters: Parameters = self.scheme.parameters.read(base | given)
        return parameters

    def assumptions(self, p: "Parameters") -> "list[Assumption]":
        return list(load(self.folder, self.rests_on)(p))

    def implementation(self, kind: str) -> Implementation:
        if kind not in self.implementations:
            raise unknown(f"{self.name} implementation", kind, self.implementations)
        return self.implementations[kind]

    @property
    def default_impl(self) -> str:
        return "fast" if "fast" in self.implementations else next(iter(self.implementations))


@dataclass(frozen=True)
class Paper:
    name: str
    folder: Path
    title: str
    short_title: str
    authors: str
    definition: str  # module:name, a Study

    @cached_property
    def study(self) -> "Study":
        study: Study = load(self.folder, self.definition)
        return study

    @property
    def claims_file(self) -> Path:
        return self.folder.parent / "claims" / f"{self.name}.csv"

    @property
    def schemes(self) -> list[Manifest]:
        return [manifest for manifest in schemes().values() if manifest.paper == self.name]


@dataclass(frozen=True)
class ProblemEntry:
    name: str
    folder: Path
    title: str
    definition: str  # module:class, a subclass of Problem

    @cached_property
    def kind(self) -> "type[Problem]":
        kind: type[Problem] = load(self.folder, self.definition)
        return kind


@dataclass(frozen=True)
class AttackEntry:
    name: str
    folder: Path
    title: str
    definition: str  # module:class, a subclass of Attack
    schemes: list[str]  # `reproduce` runs it with their papers
    environments: list[str] = field(default_factory=list)  # the tools that it needs: "c", "sage"

    @cached_property
    def attack(self) -> "Attack[Any]":
        attack: Attack[Any] = load(self.folder, self.definition)()
        return attack


def tables(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))


def _read_problems(path: Path) -> list[ProblemEntry]:
    return [ProblemEntry(name, path.parent, **table) for name, table in tables(path).items()]


def _read_attacks(path: Path) -> list[AttackEntry]:
    return [AttackEntry(name, path.parent, **table) for name, table in tables(path).items()]


def _read_manifests(path: Path) -> list[Manifest]:
    manifests = []
    for name, table in tables(path).items():
        kinds = {kind: Implementation(**entry) for kind, entry in table.pop("implementations", {}).items()}
        manifests.append(Manifest(name, path.parent, implementations=kinds, **table))
    return manifests


def _read_paper(path: Path) -> list[Paper]:
    return [Paper(path.parent.name, path.parent, **tables(path))]


def _entries(path: Path, read: Any, found: dict[str, Any], earlier_roots: tuple[Path, ...]) -> dict[str, Any]:
    try:
        entries = read(path)
    except (TypeError, ValueError, AttributeError, OSError, InputError) as error:
        raise InputError(f"{path}: {error}") from None
    for entry in entries:
        if entry.name in found and found[entry.name].folder != entry.folder:
            raise InputError(f"{path}: {entry.name} is already defined in {found[entry.name].folder}")
    for root in earlier_roots:  # the two folders would be one Python package
        if any((other := root / path.parent.parent.name / path.parent.name).glob("*.py")):
            raise InputError(f"{path}: the name of its folder is taken by {other}")
    return {entry.name: entry for entry in entries}


@cache
def collect(pattern: str, read: Any, folders: tuple[Path, ...]) -> dict[str, Any]:
    """A bad manifest in a registered folder is passed over: a half-written scheme must not stop every command."""
    found: dict[str, Any] = {}
    for index, root in enumerate(folders):
        for path in sorted(root.glob(pattern)):
            try:
                found |= _entries(path, read, found, folders[:index])
            except InputError as error:
                if root not in registry.registered():
                    raise
                registry.warn_once(f"passed over: {error}")
    return found


def schemes() -> dict[str, Manifest]:
    return collect("impls/*/scheme.toml", _read_manifests, tuple(roots()))


def papers() -> dict[str, Paper]:
    return collect("paper/*/paper.toml", _read_paper, tuple(roots()))


def problems() -> dict[str, ProblemEntry]:
    return collect("estimators/*/problem.toml", _read_problems, tuple(roots()))


def attacks() -> dict[str, AttackEntry]:
    return collect("estimators/*/attack.toml", _read_attacks, tuple(roots()))


def _named(kind: str, name: str, entries: Mapping[str, Entry]) -> Entry:
    if name.lower() not in entries:
        raise unknown(kind, name, entries)
    return entries[name.lower()]


def attack(name: str) -> AttackEntry:
    return _named("attack", name, attacks())


def manifest(name: str) -> Manifest:
    known = schemes()
    if name.lower() not in known:
        lost = [
            f" {one} is registered, but: {why}." for one in registry.registered() if (why := registry.why_unused(one))
        ]
        raise InputError(f"{unknown('scheme', name, known)}{''.join(lost)}")
    return known[name.lower()]


def paper(name: str) -> Paper:
    return _named("paper", name, papers())
