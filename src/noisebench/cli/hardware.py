"""`hardware`: one core's cycles, resources and clock rate."""

from noisebench.cases import Effort
from noisebench.cli.output import messages, print_json, print_table
from noisebench.errors import Failure, Unavailable
from noisebench.fpga.core import core, cores
from noisebench.fpga.direct import run_jobs
from noisebench.fpga.jobs import jobs_for
from noisebench.options import Containers
from noisebench.sandbox import Sandbox

COLUMNS = ["variant", "family", "operation", "cycles", "lut", "ff", "dsp", "bram", "mhz", "status"]


def list_cores(as_json: bool) -> None:
    found = {name: [variant.name for variant in entry.core.variants()] for name, entry in cores().items()}
    if as_json:
        print_json(found)
    else:
        print_table(
            ["core", "title", "variants"], ([name, cores()[name].title, " ".join(found[name])] for name in found)
        )


def hardware(
    name: str, variants: list[str], effort: Effort, skipped: set[str], containers: Containers, as_json: bool
) -> None:
    entry = core(name)
    chosen = [entry.variant(variant) for variant in variants] or entry.core.variants()
    sandbox, results = Sandbox.prepare(containers, "hardware"), []
    for variant in chosen:
        with messages.status(f"{entry.name} {variant.name}"):
            results.append(
                run_jobs(job for job in jobs_for(entry, variant, effort, sandbox) if job.stage not in skipped)
            )
    rows = [row for one in results for row in one.rows()]
    if as_json:
        print_json(rows)
    else:
        print_table(COLUMNS, ([str(row.get(column, "")) for column in COLUMNS] for row in rows))
        for routing in (one.routing for one in results if one.routing and one.routing.megahertz):
            print(f"{routing.variant}, routed on {routing.device} as a stand-in; longest path: {routing.critical_path}")
    statuses = {step.status for one in results for step in one.steps}
    if "failed" in statuses:
        raise Failure(f"{entry.name} failed a check")
    if statuses != {"ok"}:
        raise Unavailable("a step did not finish; its row says why")
