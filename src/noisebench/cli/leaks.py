"""`leaks`: checks each build of an implementation."""

from collections import Counter
from collections.abc import Iterator, Sequence

from noisebench import catalog, machine
from noisebench.build import MATRIX, Compiler
from noisebench.cases import case
from noisebench.cli.output import messages, print_json, print_table
from noisebench.driver import Driver
from noisebench.errors import Failure, InputError, Unavailable, unknown
from noisebench.exhibits import number
from noisebench.leaks.check import NO_SECRETS, Checker, forced_builds
from noisebench.leaks.probe import ENVIRONMENT
from noisebench.leaks.records import BuildCheck, Leaks
from noisebench.leaks.wording import found, marked, overall
from noisebench.options import Containers
from noisebench.parameters import as_words, parse_words
from noisebench.provenance import provenance
from noisebench.sandbox import Sandbox

LEVELS = ["0", "1", "2", "3", "s"]


def _compilers(names: list[str], levels: list[str]) -> list[Compiler]:
    known = list(dict.fromkeys(one.name for one in MATRIX))
    for name in names:
        if name.lower() not in known:
            raise unknown("compiler", name, known)
    flags = [f"-O{level.removeprefix('-').removeprefix('O')}" for level in levels]
    for level, flag in zip(levels, flags, strict=True):
        if flag[2:] not in LEVELS:
            raise unknown("optimisation level", level, LEVELS)
    return [
        Compiler(name=name, optimisation=flag)
        for name in known
        if not names or name in map(str.lower, names)
        for flag in dict.fromkeys(flags or (one.optimisation for one in MATRIX))
    ]


def _row(one: BuildCheck) -> list[str]:
    counts = Counter(division.operands for division in one.divisions)
    divisions = ", ".join(f"{count} {operands}" for operands, count in counts.items()) or "none" * bool(one.method)
    largest = number(max(abs(test.statistic) for test in one.timing), 2) if one.timing else ""
    return [one.impl, one.isa, one.compiler, one.verdict, one.method, divisions, largest, found(one)]


def _places(checks: Sequence[BuildCheck]) -> Iterator[list[str]]:
    """A row for each line of source, with the builds in which it leaks."""
    builds: dict[tuple[str, ...], dict[str, dict[str, None]]] = {}
    for check in checks:
        for one in check.findings:
            key = (check.impl, one.kind, "yes" if one.declared else "no", one.where or one.operation)
            builds.setdefault(key, {}).setdefault(check.isa, {})[check.compiler] = None
    for place, isas in builds.items():
        yield [*place, "; ".join(f"{isa}: {', '.join(compilers)}" for isa, compilers in isas.items())]


def _show(checks: Sequence[BuildCheck]) -> None:
    print(f"{checks[0].scheme} {as_words(checks[0].parameters)}, on {machine.cpu_model()}")
    print_table(["impl", "isa", "compiler", "result", "method", "divisions", "|t|", "where"], map(_row, checks))
    if places := list(_places(checks)):
        print()
        print_table(["impl", "kind", "marked as declared", "place", "builds"], places)
    print()
    for line in dict.fromkeys(f"Secret: {text}" for one in checks for text in one.secret_inputs):
        print(line)
    for line in marked(checks):
        print(line)
    for impl in dict.fromkeys(one.impl for one in checks):
        implementation = catalog.manifest(checks[0].scheme).implementation(impl)
        if implementation.leaks:
            print(f"The manifest says of {impl}: {implementation.leaks}")
        if implementation.libraries:
            print(f"{impl} calls a library, whose public values have no marks and whose divisions are not read")
        print(f"{impl}: {overall([one for one in checks if one.impl == impl])}")


def leaks(
    scheme: str,
    words: list[str],
    impls: list[str],
    isas: list[str],
    compilers: list[str],
    levels: list[str],
    operations: list[str],
    seconds: float,
    containers: Containers,
    as_json: bool,
) -> None:
    manifest = catalog.manifest(scheme)
    p, matrix = manifest.parameters(parse_words(words)).to_run(), _compilers(compilers, levels)
    if not 0 < seconds <= 3600:
        raise InputError(f"--seconds must be above 0 and at most 3600, not {seconds}")
    choices = [
        choice
        for impl in dict.fromkeys(impls or [manifest.default_impl])
        for choice in forced_builds(
            manifest, p, impl, dict.fromkeys(isas or manifest.implementation(impl).isas), matrix
        )
    ]
    operations = [case(scheme, manifest.default_impl, name, p).operation for name in operations or manifest.operations]
    driver, tools = Driver.cached(Sandbox.prepare(containers)), Sandbox.prepare(containers, ENVIRONMENT)
    checker = Checker(manifest, p, operations, driver, tools, seconds)
    if not checker.exercises:
        raise Unavailable(f"{manifest.name}: {NO_SECRETS}, so there is nothing to check")
    checks = []
    with messages.status("") as status:
        for done, choice in enumerate(choices):
            status.update(f"Checking build {done + 1} of {len(choices)}")
            checks.append(checker.check(choice))

    if as_json:
        print_json(Leaks(provenance=provenance(tools), checks=checks).model_dump())
    else:
        _show(checks)
    verdicts = Counter(one.verdict for one in checks)
    if bad := [f"{name}: {verdicts[name]}" for name in ("leak found", "declared leak", "failed") if verdicts[name]]:
        raise Failure(f"of {len(checks) - verdicts['skipped']} builds, {'; '.join(bad)}")
    if not verdicts["no leak found"]:
        raise Unavailable("nothing that was asked for can be checked here")
