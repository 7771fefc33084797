"""`run` and `stream`: an implementation's output."""

import signal
import sys
from pathlib import Path
from random import Random

from noisebench import catalog
from noisebench.build import Recipe
from noisebench.cases import case, choose
from noisebench.catalog import Manifest
from noisebench.cli.output import messages, print_json
from noisebench.driver import Driver, case_commands, checked, open_command
from noisebench.errors import Failure, InputError, Unavailable
from noisebench.parameters import Parameters, parse_integer, parse_words
from noisebench.request import Request
from noisebench.sandbox import Sandbox
from noisebench.scheme import Script
from noisebench.verify import disagreements


def _verified(manifest: Manifest, p: Parameters, impl: str, isa: str | None) -> tuple[Driver, Recipe, set[str]]:
    choice = choose(case(manifest.name, impl, manifest.operations[0], p.to_run(), isa=isa))
    if choice.recipe is None:
        raise Unavailable(f"{manifest.name} {impl}: {choice.skipped}")
    if choice.fallback:
        messages.print(f"note: running {choice.recipe.impl}/{choice.recipe.isa} ({choice.fallback})")
    driver = Driver.cached(Sandbox.prepare())
    present, ((_, difference),) = disagreements(driver, choice.recipe, [(p, 1)])
    if difference:
        raise Failure(f"{choice.recipe.name} failed its check: {difference}")
    return driver, choice.recipe, present


def _parameters(manifest: Manifest, words: list[str], request: Request) -> Parameters:
    """A test vector often carries its own parameters. They count, unless the command line contradicts them."""
    kind, written = manifest.scheme.parameters, parse_words(words)
    for name in request.nulls & set(kind.names()):
        request.refuse(name, "is null: give a value, or leave it out to take that of the main set")
    in_file = manifest.scheme.parameters_in(request, written)
    for name, value in in_file.items():
        try:
            read = kind.read_value(name, value)
        except InputError as error:
            raise InputError(f"{request.source}: field {error}") from None
        if name in written and kind.read_value(name, written[name]) != read:
            request.refuse(name, f"is {value}, but the command line says {written[name]}")
    return manifest.parameters(in_file | written)


def run(scheme: str, words: list[str], input_file: Path, impl: str | None, isa: str | None) -> None:
    manifest, request = catalog.manifest(scheme), Request.read(input_file)
    p = _parameters(manifest, words, request)
    kind = impl or manifest.default_impl
    ran = {"impl": kind}

    def execute(script: Script) -> list[bytes | None]:
        if kind == "model":
            return manifest.scheme.execute_model(p, script)
        driver, recipe, present = _verified(manifest, p, kind, isa)
        if absent := {call.operation for call in script} - present:
            raise InputError(f"{manifest.name} {kind} has no operation {', '.join(sorted(absent))}")
        ran.update(impl=recipe.impl, isa=recipe.isa)
        return driver.execute(recipe, [(p, 1, script)])[0]

    answer = manifest.scheme.run(p, request, execute)
    if request.unused:
        messages.print(f"note: {request.source}: not used: {', '.join(sorted(request.unused))}")
    print_json({"scheme": manifest.name, "parameters": p.values(), **ran, **answer})


def stream(scheme: str, words: list[str], size: str, seed: int, impl: str | None) -> None:
    manifest = catalog.manifest(scheme)
    p = manifest.parameters(parse_words(words))
    try:
        count = parse_integer(size)
    except ValueError as error:
        raise InputError(f"--bytes: {error}") from None
    if not 0 <= count < 2**64:
        raise InputError(f"--bytes: must be from 0 to 2^64 - 1, not {size}")
    if "stream" not in manifest.operations:
        raise InputError(f"{manifest.name} has no bulk output; its operations are {', '.join(manifest.operations)}")
    if sys.stdout.isatty():
        raise InputError("the output is raw bytes: send it to a file or a pipe")
    driver, recipe, _ = _verified(manifest, p, impl or manifest.default_impl, None)
    load = manifest.scheme.workload(p, "stream", Random(seed))
    script = "\n".join([open_command(0, p), *case_commands(load), f"emit {count}"])
    done = driver.sandbox.run(driver.invocation([recipe])[0], script, stdout=sys.stdout.buffer)
    if done.returncode != -signal.SIGPIPE:  # a test suite closes the pipe when it has seen enough
        checked(done)
