#   parameter sets -> build -> verify -> measure -+-> verdicts -> report
#                  -> estimate, attack           -+
#
#   snakemake --cores all [--config papers=firekite,spring effort=quick containers=auto out=results]
#
# `noisebench reproduce` runs this file.

from snakemake.utils import min_version

min_version("9.0")


workdir: config.get("out", "results")


include: "workflows/common.smk"
include: "workflows/build.smk"
include: "workflows/measure.smk"
include: "workflows/security.smk"
include: "workflows/hardware.smk"
include: "workflows/gpu.smk"
include: "workflows/leaks.smk"
include: "workflows/search.smk"
include: "workflows/report.smk"


rule all:
    default_target: True
    input:
        rules.report.output,
