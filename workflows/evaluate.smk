# The jobs of `noisebench evaluate --profile`. The command describes under jobs/sets/ the batches of sets that lack a
# result, and each job leaves a record for each of its sets. The rules have the names of their like in the Snakefile,
# so that one profile serves both.

from noisebench.job import RUN_JOB


rule all:
    input:
        expand("done/sets/{job}", job=config.get("jobs", [])),


rule estimate:
    """Cost every attack on a batch of sets."""
    input:
        job="jobs/sets/estimate/{name}.json",
    output:
        "done/sets/estimate/{name}",
    log:
        "logs/estimate/{name}.log",
    conda:
        "envs/python.yaml"
    params:
        run=lambda _: RUN_JOB,
    shell:
        "{params.run} {input.job:q} {output:q} > {log:q} 2>&1"


# Builds, verifies and times a batch, so that all three happen on one node.
use rule estimate as measure with:
    input:
        job="jobs/sets/measure/{name}.json",
    output:
        "done/sets/measure/{name}",
    log:
        "logs/measure/{name}.log",
    conda:
        "envs/c.yaml"
    threads: workflow.cores  # nothing else runs beside a timing job
    resources:
        slurm_extra="--exclusive",


use rule estimate as gpu with:
    input:
        job="jobs/sets/gpu/{name}.json",
    output:
        "done/sets/gpu/{name}",
    log:
        "logs/gpu/{name}.log",
    threads: workflow.cores
    resources:
        slurm_extra="--exclusive",


use rule estimate as synthesise with:
    input:
        job="jobs/sets/hardware/{name}.json",
    output:
        "done/sets/hardware/{name}",
    log:
        "logs/hardware/{name}.log",
    conda:
        "envs/hardware.yaml"
