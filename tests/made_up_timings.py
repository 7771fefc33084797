"""A paper's verdicts on a made-up machine, whose speed is a function of the case."""

from noisebench.claims import read_claims
from noisebench.evidence import Evidence
from noisebench.records import Build, Clock, Interval, Measurement, Timings

COUNTED = Clock(name="perf", unit="cycles")


def evidence_on(paper, cycles_of, reason="not on this machine", clock=COUNTED):
    """A case is skipped, for `reason`, where `cycles_of` gives None."""

    def measurement(one):
        cycles = cycles_of(one)
        time = cycles and Interval(median=cycles, low=cycles, high=cycles)
        fields = {"status": "ok" if cycles else "skipped", "reason": reason, "time": time, "time_ns": time}
        fields |= {"build": Build.model_construct(isa=one.isa or "avx2", impl=one.impl), "vs_chacha20": time}
        return Measurement(**one.model_dump(), **fields, key=one.key, work=1, samples=[cycles] * 7 if cycles else [])

    timings = {
        experiment.name: Timings.model_construct(clock=clock, measurements=list(map(measurement, experiment.cases)))
        for experiment in paper.study.experiments("quick")
    }
    return Evidence(timings, {}, read_claims(paper.claims_file))


def verdicts_of(paper, evidence):
    """By claim id."""
    return {claim.id: paper.study.rules.verdict(claim, evidence) for claim in evidence.claims.values()}
