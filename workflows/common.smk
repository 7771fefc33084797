# Plans the run. Each job has a file under jobs/ that describes it whole: parameters, flags, source digests, image
# and, for timings, the machine. The file is an input of its job and is rewritten only when it differs, so exactly
# what is stale runs again, even in a copied folder that has lost .snakemake/.

import shlex
import sys
from pathlib import Path

from noisebench import layout
from noisebench.files import PACKAGE
from noisebench.job import inputs_by_job

if not workflow.remote_exec:  # a cluster's node reads this file too
    from noisebench.plan import Plan, Settings

    Plan(Settings.model_validate(config)).write_jobs(Path.cwd())
INPUTS = inputs_by_job()

# Runs one job. Compilers and implementations are started through noisebench.sandbox, in Docker or on the host. So the
# rules' `conda:` lines only name the pins, and --software-deployment-method is not needed.
RUN_JOB = shlex.join(["env", f"PYTHONPATH={PACKAGE.parent}", sys.executable, "-P", "-m", "noisebench.job"])


wildcard_constraints:
    paper=r"[^/]+",
    name=r"[^/]+",


def inputs_of(stage):
    """An input function: the results that the plan says this stage's job needs."""
    return lambda wildcards: INPUTS[str(layout.job(stage, *wildcards))]
