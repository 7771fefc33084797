rule leaks:
    """Look for leaks in a scheme's builds. Its timing test interleaves at random, so it needs no quiet machine."""
    input:
        job="jobs/leaks/{name}.json",
        needs=inputs_of("leaks"),
    output:
        "leaks/{name}.json",
    log:
        "logs/leaks/{name}.log",
    conda:
        "envs/valgrind.yaml"
    params:
        run=lambda _: RUN_JOB,
    shell:
        "{params.run} {input.job:q} {output:q} > {log:q} 2>&1"
