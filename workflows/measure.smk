rule measure:
    """Time an experiment's cases, interleaved with the baselines."""
    input:
        job="jobs/measure/{paper}/{name}.json",
        needs=inputs_of("measure"),
    output:
        "timings/{paper}/{name}.json",
    log:
        "logs/measure/{paper}/{name}.log",
    conda:
        "envs/c.yaml"
    threads: workflow.cores  # nothing else runs beside a timing job
    resources:
        slurm_extra="--exclusive",
    params:
        run=lambda _: RUN_JOB,
    shell:
        "{params.run} {input.job:q} {output:q} > {log:q} 2>&1"


rule compute:
    """A paper's longer calculation, which needs no clock."""
    input:
        job="jobs/compute/{paper}/{name}.json",
    output:
        "computations/{paper}/{name}.json",
    log:
        "logs/compute/{paper}/{name}.log",
    conda:
        "envs/python.yaml"
    params:
        run=lambda _: RUN_JOB,
    shell:
        "{params.run} {input.job:q} {output:q} > {log:q} 2>&1"
