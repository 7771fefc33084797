"""The report's section that sets the published figures, the reference run and this run side by side."""

from collections.abc import Iterator, Sequence

from noisebench.chapter import Chapter
from noisebench.exhibits import Table, with_interval
from noisebench.reference import Reference
from noisebench.report.summary import circumstances
from noisebench.verdicts import Verdict

RECORDED, OWN = "Reference run (recorded)", "This run"


def lead(chapters: Sequence[Chapter], reference: Reference) -> str:
    days = sorted({one.provenance.recorded[:10] for chapter in reference.chapters for one in chapter.sittings})
    commits = dict.fromkeys(chapter.commit[:10] for chapter in reference.chapters)
    return (
        f"Figures under “{RECORDED}” come with noisebench, and were not made here. They were recorded on "
        f"{' and '.join(days)}, and judged at commit {' and '.join(commits)}. No verdict of this run depends on them. "
        f"The reference run: {circumstances(reference.chapters)} This run: {circumstances(chapters)}"
    )


def _outcome(verdict: Verdict) -> list[str]:
    return [verdict.ours, verdict.verdict]


def _claims(chapters: Sequence[Chapter], reference: Reference) -> Iterator[list[str | int | float]]:
    for own in (verdict for chapter in chapters for verdict in chapter.verdicts):
        recorded = reference.verdict(own.claim)
        if recorded and (_outcome(recorded) != _outcome(own) or "measured" in (own.basis, recorded.basis)):
            yield [own.claim.id, own.claim.unit, own.claim.value, *_outcome(recorded), *_outcome(own)]


def _speeds(chapters: Sequence[Chapter], reference: Reference) -> Iterator[list[str | int | float]]:
    recorded = {(one.scheme, one.parameters, one.operation): one for c in reference.chapters for one in c.schemes}
    for own in (one for chapter in chapters for one in chapter.schemes):
        other = recorded.get((own.scheme, own.parameters, own.operation))
        if other and other.vs_chacha20 and own.vs_chacha20:
            speeds = [with_interval(other.vs_chacha20), other.implementation]
            speeds += [with_interval(own.vs_chacha20), own.implementation]
            yield [own.scheme, own.operation, *speeds, own.vs_chacha20.median / other.vs_chacha20.median]


def _levels(chapters: Sequence[Chapter], reference: Reference) -> Iterator[list[str | int | float]]:
    recorded = [one for chapter in reference.chapters for one in chapter.standings]
    for own in (one for chapter in chapters for one in chapter.standings):
        for other in recorded:
            same = (other.scheme, other.parameters, other.claimed) == (own.scheme, own.parameters, own.claimed)
            if same and other.status != own.status:
                yield [
                    own.scheme,
                    own.parameters,
                    f"{own.claimed.bits:g}" if own.claimed else "",
                    other.status,
                    own.status,
                ]


def exhibits(chapters: Sequence[Chapter], reference: Reference) -> Iterator[Table]:
    tables = [
        Table(
            name="claims",
            label="Claims",
            caption="Those that were measured, and any other on which the two runs are not alike.",
            columns=["Claim", "Unit", "Published", RECORDED, "Recorded verdict", OWN, "Verdict"],
            rows=list(_claims(chapters, reference)),
        ),
        Table(
            name="speeds",
            label="Speeds",
            caption="Each main set's time over OpenSSL's ChaCha20 for one byte, with 95% intervals; lower is faster. "
            "The ratio to ChaCha20 itself changes from one kind of CPU to another.",
            columns=["Scheme", "Work", RECORDED, "Recorded build", OWN, "Build", "This run over the reference"],
            rows=list(_speeds(chapters, reference)),
        ),
        Table(
            name="levels",
            label="Security levels with another status",
            caption="The attacks on published sets run at full effort only.",
            columns=["Scheme", "Set", "Claimed, bits", RECORDED, OWN],
            rows=list(_levels(chapters, reference)),
        ),
    ]
    return (table for table in tables if table.rows)
