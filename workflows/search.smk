rule search_prune:
    """Find, by estimates alone, the finalists for each goal of a question."""
    input:
        job="jobs/search-prune/{name}.json",
    output:
        "searches/{name}/shortlists.json",
    log:
        "logs/search-prune/{name}.log",
    conda:
        "envs/python.yaml"
    params:
        run=lambda _: RUN_JOB,
    shell:
        "{params.run} {input.job:q} {output:q} > {log:q} 2>&1"


# Compare each finalist with the model.
use rule verify as search_verify with:
    input:
        job="jobs/search-verify/{name}.json",
        needs=inputs_of("search-verify"),
    output:
        "searches/{name}/verification.json",
    log:
        "logs/search-verify/{name}.log",


# Time the finalists and the published sets together, with nothing else running.
use rule measure as search_measure with:
    input:
        job="jobs/search-measure/{name}.json",
        needs=inputs_of("search-measure"),
    output:
        "searches/{name}/timings.json",
    log:
        "logs/search-measure/{name}.log",
