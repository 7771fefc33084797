rule simulate:
    """Lint one variant of a core, check it against the model under Verilator, and count its cycles."""
    input:
        job="jobs/simulate/{name}.json",
    output:
        "cores/simulate/{name}.json",
    log:
        "logs/simulate/{name}.log",
    conda:
        "envs/hardware.yaml"
    params:
        run=lambda _: RUN_JOB,
    shell:
        "{params.run} {input.job:q} {output:q} > {log:q} 2>&1"


# Yosys's cell counts for one family, and where asked a simulation of those cells.
use rule simulate as synthesise with:
    input:
        job="jobs/synthesise/{name}.json",
    output:
        "cores/synthesise/{name}.json",
    log:
        "logs/synthesise/{name}.log",


# nextpnr's clock rate on an ECP5.
use rule simulate as route with:
    input:
        job="jobs/route/{name}.json",
    output:
        "cores/route/{name}.json",
    log:
        "logs/route/{name}.log",
