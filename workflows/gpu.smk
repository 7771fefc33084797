rule gpu:
    """Check a scheme's kernels against `ref` on a device, tune them and time them; or take in a bare host's record."""
    input:
        job="jobs/gpu/{paper}/{name}.json",
        needs=inputs_of("gpu"),
    output:
        "gpu/{paper}/{name}.json",
    log:
        "logs/gpu/{paper}/{name}.log",
    conda:
        "envs/opencl.yaml"
    threads: workflow.cores  # nothing else runs beside a timing job
    resources:
        slurm_extra="--exclusive",
    params:
        run=lambda _: RUN_JOB,
    shell:
        "{params.run} {input.job:q} {output:q} > {log:q} 2>&1"
