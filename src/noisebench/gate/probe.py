"""Answers one question about a revision, in a process where `noisebench` is that revision's package.

It is run as a file, and imports nothing of the gate, so that it serves revisions from before any change to the gate.
It reads {"question", "folder", "schemes", "arguments", "answer"} on standard input, and writes JSON to that last file.
"""

import json
import math
import os
import struct
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from noisebench import catalog, provision
from noisebench.cases import Case, Choice, case, choose
from noisebench.catalog import Manifest
from noisebench.driver import Driver, case_commands, open_command
from noisebench.errors import Failure, NoisebenchError
from noisebench.files import PACKAGE, ROOT
from noisebench.fingerprint import python_digest, sha256
from noisebench.sandbox import Sandbox
from noisebench.scheme import STREAM_BYTES, Workload
from noisebench.verify import verify, workload

Answer = dict[str, Any]
PT_LOAD = 1
COUNTED_CALLS = 20
DIGITS = 16  # of a digest


def _name(one: Case) -> str:
    return f"{one.scheme} {one.impl} {one.operation}"


def _loaded_digest(library: Path) -> str:
    """Of what an ELF64 file puts into memory, after its header. Paths and line numbers are no part of that."""
    image = library.read_bytes()
    table, entry_size, entries = struct.unpack_from("<Q14xHH", image, 32)
    segments = [struct.unpack_from("<I4xQ16xQ", image, table + index * entry_size) for index in range(entries)]
    return sha256(b"".join(image[max(start, 64) : start + size] for kind, start, size in segments if kind == PT_LOAD))


def _passes_to_count(one: Case, load: Workload) -> int:
    """Enough to meet work that only one call in many does. What is slow under valgrind gets a single pass."""
    slow = one.impl == "ref" or one.operation == "setup" or (load.per_byte and load.work > 2 * STREAM_BYTES)
    return 1 if slow else math.ceil(COUNTED_CALLS / len(load.timed))


def _prepared(driver: Driver, choices: list[Choice], secondary: bool) -> Iterator[Answer]:
    """Builds one implementation, checks it against this revision's model, and runs each workload once."""
    for choice, subject in zip(choices, verify(driver, choices), strict=True):
        if subject.status != "ok" or not (choice.recipe and subject.build):
            yield {"status": subject.status, "reason": subject.reason}
            continue
        p, load = choice.case.typed_parameters(), workload(choice.case)
        (answers,) = driver.execute(choice.recipe, [(p, 1, [*load.prepare, *load.timed])])
        output, commands = b"".join(answer or b"" for answer in answers), case_commands(load)
        library = driver.invocation([choice.recipe])[0][-1]
        yield {
            "isa": subject.build.isa,
            "workload": sha256("\n".join([choice.case.key, *commands]))[:DIGITS],
            "output": sha256(output)[:DIGITS] if output else "",
            "work": load.work,
            "per": "byte" if load.per_byte else "op",
            "passes": _passes_to_count(choice.case, load),
            "library": library,
            "code": _loaded_digest(Path(library)),
            "secondary": secondary,
            "parameters": open_command(0, p).removeprefix("open 0 1 "),
            "commands": commands,
        }


def _implementation(driver: Driver, cases: list[Case], secondary: bool, done: dict[str, Answer]) -> Answer:
    choices = [choose(one) for one in cases]
    if (key := repr(choices)) not in done:
        try:
            done[key] = dict(zip(map(_name, cases), _prepared(driver, choices, secondary), strict=True))
        except Failure as error:
            done[key] = {_name(one): {"status": "failed", "reason": str(error)} for one in cases}
    return done[key]


def benchmarks(manifests: list[Manifest], impls: list[str], operations: list[str], hidden: dict[str, str]) -> Answer:
    """Once for each named list of CPU features to hide."""
    driver, already = Driver.cached(Sandbox.prepare()), os.environ.get("NOISEBENCH_HIDE_FEATURES", "")
    found: Answer = {view: {} for view in hidden}
    done: dict[str, Answer] = {}
    for (view, features), manifest in product(hidden.items(), manifests):
        os.environ["NOISEBENCH_HIDE_FEATURES"] = f"{already},{features}"
        chosen = [
            name for name in manifest.operations + manifest.components if name in (operations or manifest.operations)
        ]
        for kind, implementation in manifest.implementations.items():
            if kind in impls or not impls:
                secondary = (
                    not impls and kind != manifest.default_impl and bool(kind == "ref" or implementation.libraries)
                )
                cases = [case(manifest.name, kind, operation) for operation in chosen]
                found[view] |= _implementation(driver, cases, secondary, done)
    return found


def names(manifests: list[Manifest]) -> Answer:
    return {
        "scheme": [one.name for one in manifests],
        "implementation": [kind for one in manifests for kind in one.implementations],
        "operation": [name for one in manifests for name in one.operations + one.components],
    }


def security_digests(manifests: list[Manifest]) -> Answer:
    def digest(one: Manifest) -> str:
        modules = [
            one.folder / f"{name.partition(':')[0].replace('.', '/')}.py" for name in (one.rests_on, one.definition)
        ]
        return sha256(f"{python_digest(PACKAGE / 'security.py', *modules)} {one.rests_on} {one.main_set}")

    return {one.name: digest(one) for one in manifests if one.rests_on}


def security(manifests: list[Manifest], wanted: list[str]) -> Answer:
    from noisebench.security import estimate

    found = {one.name: estimate(one.name) for one in manifests if one.name in wanted}
    return {
        name: {"bits": one.security, "cheapest": one.cheapest, "complete": one.complete} for name, one in found.items()
    }


def _variants(manifests: list[Manifest], area: bool) -> dict[str, list[Any]]:
    """The jobs of each variant of each core, as `reproduce` has them at quick effort."""
    if not (PACKAGE / "fpga" / "jobs.py").exists():
        return {}
    from noisebench.fpga.core import cores_of
    from noisebench.fpga.jobs import jobs_for

    sandbox = Sandbox(prefix=provision.location("hardware"))
    trimmed: Answer = {"netlist": {}, "route": None} | ({} if area else {"synthesise": {}})
    return {
        f"{entry.name} {variant.name}": list(jobs_for(entry, variant.model_copy(update=trimmed), "quick", sandbox))
        for entry in cores_of(manifests)
        for variant in entry.core.variants()
    }


def cores_digests(manifests: list[Manifest], area: bool) -> Answer:
    """The name of the tools' folder is a digest of their pins."""
    return {
        name: sha256(" ".join(job.name + job.source_digest + job.sandbox.prefix.name for job in jobs))[:DIGITS]
        for name, jobs in _variants(manifests, area).items()
    }


def cores(manifests: list[Manifest], wanted: list[str], area: bool) -> Answer:
    from noisebench.fpga.direct import run_jobs

    provision.environment("hardware")
    steps = {name: run_jobs(jobs).steps for name, jobs in _variants(manifests, area).items() if name in wanted}
    return {name: [step.model_dump() for step in found] for name, found in steps.items()}


def _manifests(folder: Path, wanted: list[str]) -> list[Manifest]:
    """This project's schemes with no paper are other people's libraries, there to be measured against."""
    held = [one for one in catalog.schemes().values() if one.folder.parents[1] == folder]
    return [one for one in held if (one.paper or folder != ROOT) and one.name in (wanted or [one.name])]


def main() -> None:
    request = json.load(sys.stdin)
    question = globals()[request["question"]]
    try:
        answer = question(_manifests(Path(request["folder"]), request["schemes"]), **request["arguments"])
    except NoisebenchError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
    Path(request["answer"]).write_text(json.dumps(answer))


if __name__ == "__main__":
    main()
