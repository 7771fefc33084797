# Plans the run. Each job has a file under jobs/ that describes it whole: parameters, flags, source digests, image
# and, for timings, the machine. The file is an input of its job and is rewritten only when it differs, so exactly
# what is stale runs again, even in a copied folder that has lost .snakemake/.

from pathlib import Path

from noisebench import layout
from noisebench.job import RUN_JOB, inputs_by_job

# `noisebench reproduce` has planned already, and so has the run that a cluster's node reads this file for.
if not (config.get("planned") or workflow.remote_exec):
    from noisebench.plan import Plan, Settings

    Plan(Settings.model_validate(config | {"out": Path.cwd()})).write_jobs(Path.cwd())
INPUTS = inputs_by_job()


wildcard_constraints:
    paper=r"[^/]+",
    name=r"[^/]+",


def inputs_of(stage):
    """An input function: the results that the plan says this stage's job needs."""
    return lambda wildcards: INPUTS[str(layout.job(stage, *wildcards))]
