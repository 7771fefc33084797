"""Answers one question about a revision, in a process where `noisebench` is that revision's package.

It is run as a file, and imports nothing of the gate, so that it serves revisions from before any change to the gate.
It reads {"question", "folder", "schemes", "arguments", "answer"} on standard input, and writes JSON to that last file.
"""

import json
import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from noisebench import catalog, provision
from noisebench.cases import Case, case, choose
from noisebench.catalog import Manifest
from noisebench.driver import Driver, case_commands, open_command
from noisebench.errors import Failure, NoisebenchError
from noisebench.files import PACKAGE
from noisebench.fingerprint import python_digest, sha256
from noisebench.sandbox import Sandbox
from noisebench.scheme import STREAM_BYTES, Workload
from noisebench.verify import verify, workload

Answer = dict[str, Any]
COUNTED_CALLS = 20
DIGITS = 16  # of a digest


def _name(one: Case) -> str:
    return f"{one.scheme} {one.impl} {one.operation}"


def _passes_to_count(one: Case, load: Workload) -> int:
    """Enough to meet work that only one call in many does. What is slow under valgrind gets a single pass."""
    slow = one.impl == "ref" or one.operation == "setup" or (load.per_byte and load.work > 2 * STREAM_BYTES)
    return 1 if slow else math.ceil(COUNTED_CALLS / len(load.timed))


def _prepared(driver: Driver, cases: list[Case]) -> Iterator[Answer]:
    """Builds one implementation, checks it against this revision's model, and runs each workload once."""
    choices = [choose(one) for one in cases]
    for choice, subject in zip(choices, verify(driver, choices), strict=True):
        if subject.status != "ok" or not (choice.recipe and subject.build):
            yield {"status": subject.status, "reason": subject.reason}
            continue
        p, load = choice.case.typed_parameters(), workload(choice.case)
        (answers,) = driver.execute(choice.recipe, [(p, 1, [*load.prepare, *load.timed])])
        output, commands = b"".join(answer or b"" for answer in answers), case_commands(load)
        yield {
            "isa": subject.build.isa,
            "workload": sha256("\n".join([choice.case.key, *commands]))[:DIGITS],
            "output": sha256(output)[:DIGITS] if output else "",
            "work": load.work,
            "per": "byte" if load.per_byte else "op",
            "passes": _passes_to_count(choice.case, load),
            "library": driver.invocation([choice.recipe])[0][-1],
            "sha256": subject.build.sha256,
            "parameters": open_command(0, p).removeprefix("open 0 1 "),
            "commands": commands,
        }


def _benchmarks(driver: Driver, manifest: Manifest, impls: list[str], operations: list[str]) -> Answer:
    chosen = [name for name in manifest.operations + manifest.components if name in (operations or manifest.operations)]
    found: Answer = {}
    for impl in (kind for kind in manifest.implementations if kind in impls or not impls):
        cases = [case(manifest.name, impl, operation) for operation in chosen]
        try:
            found |= dict(zip(map(_name, cases), _prepared(driver, cases), strict=True))
        except Failure as error:
            found |= {_name(one): {"status": "failed", "reason": str(error)} for one in cases}
    return found


def benchmarks(manifests: list[Manifest], impls: list[str], operations: list[str], hidden: dict[str, str]) -> Answer:
    """Once for each named list of CPU features to hide."""
    driver, already = Driver.cached(Sandbox.prepare()), os.environ.get("NOISEBENCH_HIDE_FEATURES", "")
    found: Answer = {view: {} for view in hidden}
    for view, features in hidden.items():
        os.environ["NOISEBENCH_HIDE_FEATURES"] = f"{already},{features}"
        for manifest in manifests:
            found[view] |= _benchmarks(driver, manifest, impls, operations)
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


def main() -> None:
    request = json.load(sys.stdin)
    question = globals()[request["question"]]
    try:
        manifests = [
            manifest
            for name, manifest in catalog.schemes().items()
            if manifest.folder.parents[1] == Path(request["folder"]) and name in (request["schemes"] or [name])
        ]
        answer = question(manifests, **request["arguments"])
    except NoisebenchError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
    Path(request["answer"]).write_text(json.dumps(answer))


if __name__ == "__main__":
    main()
