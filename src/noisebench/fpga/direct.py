"""Runs a variant's jobs outside the workflow, and keeps the results in the cache."""

from collections.abc import Iterable

from noisebench import catalog
from noisebench.cases import Effort
from noisebench.files import cache_folder, locked, make_folder
from noisebench.fingerprint import sha256
from noisebench.fpga.core import CoreEntry, Variant, cores_of
from noisebench.fpga.jobs import StepJob, jobs_for
from noisebench.fpga.results import RECORDS, Figures, gather
from noisebench.options import Containers
from noisebench.parameters import Parameters
from noisebench.sandbox import Sandbox


def run_jobs(jobs: Iterable[StepJob]) -> Figures:
    """Stops at a failed simulation. A step that did not end well is tried again the next time."""
    paths = []
    for job in jobs:
        key = sha256(job.source_digest + job.sandbox.model_dump_json())[:16]
        paths.append(path := make_folder(cache_folder() / "fpga" / job.stage) / f"{job.name}.{key}.json")
        with locked(path.with_suffix(".lock")):
            if not path.exists() or RECORDS[job.stage].load(path).status != "ok":
                job.run(path)
        (figures,) = gather(paths).values()
        if figures.fault:
            break
    return figures


def run_variant(
    entry: CoreEntry, variant: Variant, effort: Effort = "quick", containers: Containers = Containers.OFF
) -> Figures:
    return run_jobs(jobs_for(entry, variant, effort, Sandbox.prepare(containers, "hardware")))


def simulate(entry: CoreEntry, variant: Variant, containers: Containers = Containers.OFF) -> Figures:
    """Lint, checks and cycles alone."""
    return run_variant(entry, variant.model_copy(update={"synthesise": {}, "route": None}), containers=containers)


def figures_for_set(
    scheme: str, p: Parameters, effort: Effort = "quick", containers: Containers = Containers.OFF
) -> list[Figures]:
    """Of every core that computes this parameter set."""
    return [
        run_variant(entry, variant, effort, containers)
        for entry in cores_of([catalog.manifest(scheme)])
        for variant in entry.core.variants_for(scheme, p)
    ]
