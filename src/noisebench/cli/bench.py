"""`bench`: one scheme's speed, beside the baselines."""

from noisebench import catalog
from noisebench.build import MATRIX, Compiler
from noisebench.cases import Case, Choice, Experiment, case, choose
from noisebench.catalog import Manifest
from noisebench.cli.output import messages, print_json, print_table
from noisebench.driver import Driver
from noisebench.errors import Failure, InputError, Unavailable
from noisebench.exhibits import number, with_interval
from noisebench.measure import measure
from noisebench.options import Containers
from noisebench.parameters import Parameters, as_words, parse_words
from noisebench.records import Measurement, Speed, Timings
from noisebench.sandbox import Sandbox
from noisebench.verify import verify

ROUNDS = 401


def bench_cases(
    manifest: Manifest, p: Parameters, impls: list[str], operations: list[str], isa: str | None, threads: int
) -> list[Case]:
    able = [
        kind
        for kind, implementation in manifest.implementations.items()
        if (threads == 1 or implementation.threads) and isa in (None, *implementation.isas)
    ]
    if not (impls or able):
        raise InputError(f"no implementation of {manifest.name} takes this --isa and --threads: see `noisebench list`")
    return [
        case(manifest.name, impl, operation, p, threads=threads, isa=isa)
        for operation in operations or manifest.operations
        for impl in impls or able
    ]


def _compiler(choice: Choice) -> str:
    return choice.recipe.compiler.label if choice.recipe else ""


def _by_compiler(cases: list[Case], asked: list[str], compilers: bool) -> list[list[Choice]]:
    """Each case under the default compiler, and then our own code, if asked for, under each of the others."""
    own = [
        one
        for one in cases
        if one.key in asked
        and not catalog.manifest(one.scheme).implementation(one.impl).libraries
        and choose(one).recipe
    ]
    others = [compiler for compiler in MATRIX if compilers and compiler != Compiler()]
    return [[choose(one) for one in cases], *([choose(one, compiler) for one in own] for compiler in others)]


def _as_fields(one: Measurement, compiler: str, timings: Timings) -> dict[str, object]:
    speed = Speed.of(one, timings)
    assert speed
    return {
        **one.model_dump(include={"scheme", "parameters", "threads"}),
        **speed.model_dump(),
        "compiler": compiler,
        **timings.provenance.model_dump(include={"environment", "image"}),
    }


def _as_row(one: Measurement, compiler: str, timings: Timings) -> list[str]:
    assert one.build and one.time
    isa = one.build.isa if one.build.impl == one.impl else f"{one.build.isa} ({one.build.impl})"
    ratios = [number(ratio.median) if ratio else "" for ratio in (one.vs_chacha20, one.vs_aes)]
    unit = f"{timings.clock.unit}/{one.per}"
    return [one.operation, one.impl, isa, compiler, with_interval(one.time), unit, *ratios]


def bench(
    scheme: str,
    words: list[str],
    impls: list[str],
    operations: list[str],
    isa: str | None,
    threads: int,
    containers: Containers,
    as_json: bool,
    compilers: bool = False,
) -> None:
    manifest = catalog.manifest(scheme)
    cases = bench_cases(manifest, manifest.parameters(parse_words(words)).to_run(), impls, operations, isa, threads)
    asked = [one.key for one in cases]
    experiment = Experiment.of("bench", cases, rounds=ROUNDS)
    groups = _by_compiler(experiment.cases, asked, compilers)
    choices = [choice for group in groups for choice in group]
    driver = Driver.cached(Sandbox.prepare(containers))
    with messages.status("Building and verifying") as status:
        subjects = [subject for group in groups for subject in verify(driver, group)]
        status.update("Measuring")
        timings = measure(driver, experiment, choices, subjects)

    results = list(zip(timings.measurements, map(_compiler, choices), strict=True))
    for one, compiler in results:
        if one.status != "ok" or one.fallback:
            what = "fall-back" if one.status == "ok" else one.status
            by = f" ({compiler})" if compilers and compiler else ""
            messages.print(f"{what}: {one.scheme} {one.impl} {one.operation}{by}: {one.reason or one.fallback}")
    timed = [(one, compiler) for one, compiler in results if one.key in asked and one.status == "ok"]
    timed.sort(key=lambda result: asked.index(result[0].key))
    if as_json:
        print_json([_as_fields(one, compiler, timings) for one, compiler in timed])
    elif timed:
        where = "in Docker" if timings.provenance.image else "with no container"
        print(f"{cases[0].scheme} {as_words(cases[0].parameters)}, on {timings.provenance.machine.cpu}, {where}")
        columns = ["operation", "impl", "isa", "compiler", "median [95%]", "unit", "vs_chacha20", "vs_aes"]
        print_table(columns, (_as_row(one, compiler, timings) for one, compiler in timed))
    if any(one.status == "failed" for one in timings.measurements):
        raise Failure("an implementation failed its check, and was not timed")
    if not timed:
        raise Unavailable("nothing that was asked for can run here")
