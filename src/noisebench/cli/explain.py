"""`explain`: a claim traced to its formula, or to its samples, flags and machine."""

import textwrap
from pathlib import Path

from noisebench import catalog, layout
from noisebench.chapter import Chapter
from noisebench.claims import read_claims
from noisebench.cli.output import print_json
from noisebench.errors import unknown
from noisebench.evidence import Evidence
from noisebench.exhibits import number, with_interval
from noisebench.parameters import as_words
from noisebench.records import Measurement, Timings
from noisebench.verdicts import Verdict

SAMPLES_SHOWN = 8


def _verdict(claim_id: str, out: Path) -> tuple[str, Verdict, str]:
    """The paper, the verdict and its origin: the results if they have the claim, and else its rule, run now."""
    for path in sorted(out.glob(str(layout.chapter("*")))):
        chapter = Chapter.load(path)
        for verdict in chapter.verdicts:
            if verdict.claim.id.lower() == claim_id.lower():
                return chapter.paper, verdict, f"{path}, commit {chapter.commit}"
    known = []
    for paper in catalog.papers().values():
        claims = read_claims(paper.claims_file)
        known += list(claims)
        for claim in claims.values():
            if claim.id.lower() == claim_id.lower():
                verdict = paper.study.rules.verdict(claim, Evidence({}, {}, claims))
                return paper.name, verdict, f"worked out now, since {out} holds no results for this paper"
    raise unknown("claim", claim_id, known)


def _show(fields: dict[str, str]) -> None:
    for name, value in fields.items():
        if value:
            wrapped = textwrap.wrap(value, 104, break_long_words=False, break_on_hyphens=False)
            print(f"{name:<12}" + f"\n{'':<12}".join(wrapped))


def _show_measurement(one: Measurement, timings: Timings, path: Path) -> None:
    assert one.build and one.time
    made, clock = timings.provenance, timings.clock
    samples = ", ".join("invalid" if value is None else number(value) for value in one.samples[:SAMPLES_SHOWN])
    counted = f"{len(one.samples)} of {one.work} {one.per}s each, {one.samples.count(None)} invalid"
    pace = f"; {with_interval(clock.cycles_per_unit)} core cycles each" if clock.cycles_per_unit else ""
    print()
    _show(
        {
            "measured": f"{one.scheme} {one.impl} {one.operation}, {as_words(one.parameters)}, threads: {one.threads}",
            "median": f"{with_interval(one.time)} {clock.unit}/{one.per}",
            "samples": f"{counted}: {samples}, ... (all in {path})" if one.samples else f"not kept in {path}",
            "clock": f"{clock.name}, in {clock.unit}{pace}",
            "compiler": one.build.compiler,
            "flags": " ".join(one.build.flags),
            "built for": f"{one.build.impl}/{one.build.isa} {one.fallback}",
            "source": one.build.source_digest,
            "binary": one.build.sha256,
            "machine": f"{made.machine.cpu}, {made.machine.cores} cores, Linux {made.machine.kernel}",
            "image": made.image or "none: the pinned tools ran on the host",
            "commit": f"{made.commit}, recorded {made.recorded}",
        }
    )


def explain(claim_id: str, out: Path, as_json: bool) -> None:
    paper, verdict, origin = _verdict(claim_id, out)
    evidence = []
    for experiment, key in verdict.evidence:
        path = out / layout.timings(paper, experiment)
        timings = Timings.load(path)
        evidence += [(one, timings, path) for one in timings.measurements if one.key == key and one.time]
    claim = verdict.claim
    if as_json:
        measurements = [
            one.model_dump() | timings.model_dump(include={"clock", "provenance"}) | {"file": str(path)}
            for one, timings, path in evidence
        ]
        fields = claim.model_dump(exclude={"value"}) | verdict.model_dump(exclude={"claim", "evidence"})
        print_json(fields | {"published": claim.value, "origin": origin, "measurements": measurements})
        return
    _show(
        {
            "claim": f"{claim.id}: {claim.quantity} ({claim.where})",
            "parameters": claim.parameters.replace(";", " "),
            "published": f"{claim.value} {claim.unit}",
            "platform": claim.platform,
            "ours": verdict.ours,
            "verdict": f"{verdict.verdict} ({verdict.basis})".removesuffix(" ()"),
            "reason": verdict.reason,
            "rule": verdict.rule,
            "from": origin,
        }
    )
    for one, timings, path in evidence:
        _show_measurement(one, timings, path)
