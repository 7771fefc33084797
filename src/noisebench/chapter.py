"""One paper's verdicts and exhibits: all that the report needs to know of it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from noisebench import layout
from noisebench.cases import Effort
from noisebench.catalog import Paper
from noisebench.claims import read_claims
from noisebench.errors import InputError
from noisebench.evidence import Computed, Evidence, Missing
from noisebench.exhibits import Exhibit, Note
from noisebench.fpga.part import csv_rows
from noisebench.gpu.imported import with_host_records
from noisebench.overview import Overview, overviews
from noisebench.parts import parts
from noisebench.provenance import commit
from noisebench.records import Clock, Provenance, Record, Timings
from noisebench.security_exhibits import Standing, attack_exhibits, estimate_exhibits, failed_controls, standings
from noisebench.security_records import AttackRuns, Estimates
from noisebench.standard import standard_tables
from noisebench.verdicts import Verdict


class Sitting(BaseModel):
    """The circumstances of one experiment."""

    experiment: str
    provenance: Provenance
    clock: Clock


class Chapter(Record):
    paper: str
    title: str
    short_title: str
    authors: str
    effort: Effort
    commit: str
    verdicts: list[Verdict]
    exhibits: list[Exhibit]
    sittings: list[Sitting]
    failed_checks: list[str]
    standings: list[Standing]
    security: list[Exhibit]
    lattice_estimator: bool  # whether it was there to be asked
    hardware: list[dict[str, str | int | float]] = Field(default=[])  # its rows of hardware.csv
    schemes: list[Overview] = Field(default=[])

    @property
    def counts(self) -> Counter[str]:
        return Counter(verdict.verdict for verdict in self.verdicts)


def _until_missing(drawn: Iterable[Exhibit]) -> list[Exhibit]:
    exhibits: list[Exhibit] = []
    try:
        for exhibit in drawn:
            exhibits.append(exhibit)
    except Missing as missing:
        exhibits.append(Note(label="Skipped", text=f"The remaining tables and figures are left out: {missing}."))
    return exhibits


def write_chapter(
    paper: Paper,
    effort: Effort,
    timings: Mapping[str, Timings],
    computations: Mapping[str, Computed],
    estimates: Sequence[Estimates],
    attacks: Sequence[AttackRuns],
    part_files: Mapping[str, list[Path]] | None = None,
) -> Chapter:
    evidence = Evidence(timings, computations, read_claims(paper.claims_file), parts=part_files or {})
    present = [part for name, part in parts(evidence.parts).items() if evidence.parts[name]]
    verdicts = {claim.id: paper.study.rules.verdict(claim, evidence) for claim in evidence.claims.values()}
    failed = {
        f"{one.scheme} {one.impl}": f"{one.key} was not timed: {one.reason}"
        for experiment in timings.values()
        for one in experiment.measurements
        if one.status == "failed"
    }
    security = [exhibit for record in estimates for exhibit in estimate_exhibits(record)]
    for name in dict.fromkeys(run.attack for run in attacks):
        security += attack_exhibits(name, [run for run in attacks if run.attack == name])
    levels, hardware = standings(estimates, attacks), csv_rows(evidence)
    return Chapter(
        paper=paper.name,
        title=paper.title,
        short_title=paper.short_title,
        authors=paper.authors,
        effort=effort,
        commit=commit(),
        verdicts=list(verdicts.values()),
        exhibits=[
            *_until_missing(paper.study.exhibits(evidence, verdicts)),
            *standard_tables(paper, timings, evidence.parts.get("leaks", [])),
            *(exhibit for part in present for exhibit in _until_missing(part.exhibits(paper, evidence))),
        ],
        sittings=[Sitting(experiment=name, provenance=t.provenance, clock=t.clock) for name, t in timings.items()],
        failed_checks=[
            *failed.values(),
            *failed_controls(attacks),
            *(one for part in present for one in part.failed_checks(evidence)),
        ],
        standings=levels,
        security=security,
        lattice_estimator=any(e.lattice_estimator for one in estimates for s in one.sets for e in s.estimates.values()),
        hardware=hardware,
        schemes=list(overviews(paper, evidence, levels, hardware)),
    )


def load_chapters(out: Path, papers: list[str] | None = None) -> list[Chapter]:
    """Those of the given papers, or all that the folder holds."""
    paths = [out / layout.chapter(name) for name in papers] if papers else sorted(out.glob(str(layout.chapter("*"))))
    if not paths:
        raise InputError(f"{out} holds no results: `noisebench reproduce --out {out}` makes them")
    return [with_host_records(out, Chapter.load(path)) for path in paths]
