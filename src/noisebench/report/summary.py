"""The report's first page: what reproduced, what did not, and where it was measured."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import get_args

from noisebench.chapter import Chapter, Sitting
from noisebench.exhibits import Note, Table, with_interval
from noisebench.report import security
from noisebench.verdicts import FACTOR, Kind, Verdict

MEANINGS: dict[Kind, str] = {
    "reproduced": "recomputed, and equal at the printed precision",
    "consistent": f"measured, and in agreement (speeds: within a factor of {FACTOR})",
    "erratum": "the paper's own formula or data give another value",
    "inconsistent": "measured, and not in agreement, in either direction",
    "differs": "recomputed, and unequal for no known cause",
    "underspecified": "the paper gives too little to recompute it",
    "context": "quoted, or bound to the authors' hardware: not judged",
    "skipped": "could not be run here",
}
BASES = {
    "paper-formula": "by the paper's formula",
    "fitted": "by a formula fitted to its values",
    "arithmetic": "by arithmetic on its other figures",
}


def headline(chapters: Sequence[Chapter]) -> str:
    counts = sum((chapter.counts for chapter in chapters), Counter[str]())
    parts = ", ".join(f"{counts[kind]} {kind}" for kind in get_args(Kind) if counts[kind])
    return f"{counts.total()} published claims: {parts}."


def counts_table(chapters: Sequence[Chapter]) -> Table:
    rows: list[list[str | int | float]] = []
    for kind, meaning in MEANINGS.items():
        if kind == "reproduced":
            bases = [Counter(v.basis for v in chapter.verdicts if v.verdict == kind) for chapter in chapters]
            rows += [[kind, *(found[basis] for found in bases), f"recomputed {how}"] for basis, how in BASES.items()]
        else:
            rows.append([kind, *(chapter.counts[kind] for chapter in chapters), meaning])
    return Table(
        name="verdicts",
        label="Verdicts",
        caption="A security figure that reproduces is not thereby true.",
        columns=["Verdict", *(chapter.short_title for chapter in chapters), "Meaning"],
        rows=rows,
    )


def _of_kind(chapters: Sequence[Chapter], *kinds: Kind) -> list[Verdict]:
    return [v for kind in kinds for chapter in chapters for v in chapter.verdicts if v.verdict == kind]


def _figures(v: Verdict) -> list[str | int | float]:
    return [v.claim.id, f"{v.claim.quantity} ({v.claim.unit})".removesuffix(" ()"), v.claim.value, v.ours]


def _disagreements(chapters: Sequence[Chapter]) -> Iterator[Table | Note]:
    columns = ["Claim", "Quantity", "Published", "Ours"]
    if errata := _of_kind(chapters, "erratum"):
        caption = "For these, the paper's own formula or data give another value. The causes are our reading."
        rows = [[*_figures(v), v.reason] for v in errata]
        yield Table(name="errata", label="Errata", caption=caption, columns=[*columns, "Working"], rows=rows)
    if others := _of_kind(chapters, "differs", "inconsistent"):
        caption = (
            "A measurement here is of our code on our machine, so a gap in either direction is no fault of the paper."
        )
        rows = [[v.verdict, *_figures(v), v.gist] for v in others]
        label = "What else did not agree"
        yield Table(name="disagreements", label=label, caption=caption, columns=["Verdict", *columns, "Why"], rows=rows)
    if not (errata or others):
        yield Note(label="What did not reproduce", text="No claim that was judged disagrees with our result.")


def _skipped(chapters: Sequence[Chapter]) -> Iterator[Note]:
    reasons = Counter(v.reason for chapter in chapters for v in chapter.verdicts if v.verdict == "skipped")
    if reasons:
        text = "; ".join(f"{reason.rstrip('.')} ({count})" for reason, count in reasons.most_common())
        yield Note(label="What was skipped, and how many claims", text=f"{text[0].upper()}{text[1:]}.")


def _place(sitting: Sitting) -> str:
    made = sitting.provenance
    where = f"in Docker image {made.image[:19]}" if made.image else "with no container, from the pinned tools"
    return f"{made.machine.cpu}, {made.machine.cores} cores, {where}, with GCC {made.tools.get('gcc', 'unknown')}"


def circumstances(chapters: Sequence[Chapter]) -> str:
    places = dict.fromkeys(_place(sitting) for chapter in chapters for sitting in chapter.sittings)
    efforts = " and ".join(dict.fromkeys(chapter.effort for chapter in chapters))
    return f"{'; '.join(places) or 'nothing was timed'}. Effort: {efforts}."


def front_page(chapters: Sequence[Chapter], is_reference: bool = False) -> Iterator[Table | Note]:
    if is_reference:
        text = "These are the results that come with noisebench, drawn again. They were not made on your machine."
        yield Note(label="The reference run", text=text)
    for chapter in chapters:
        for failure in chapter.failed_checks:
            yield Note(label="Failed check", text=failure)
    yield counts_table(chapters)
    yield from security.findings(chapters)
    yield from _disagreements(chapters)
    for chapter in chapters:
        for note in chapter.exhibits:
            if isinstance(note, Note) and note.headline:
                yield note.model_copy(
                    update={"label": f"{chapter.short_title}: {note.label[:1].lower()}{note.label[1:]}"}
                )
    yield from _skipped(chapters)
    if any(chapter.sittings for chapter in chapters):
        yield Note(label="Measured on", text=circumstances(chapters))


def provenance_table(chapters: Sequence[Chapter]) -> Table:
    return Table(
        name="provenance",
        label="Experiments",
        caption="Each file holds the raw samples, compiler flags, source digests and tool versions. "
        "The command noisebench explain traces a claim to them. Ticks are not core cycles: the ratio between the two "
        "is measured on a chain of instructions of known latency.",
        columns=["File under timings/", "Recorded", "Commit", "Clock", "Core cycles a tick [95%]"],
        rows=[
            [
                f"{chapter.paper}/{one.experiment}.json",
                one.provenance.recorded[:16].replace("T", " "),
                re.sub("(?<=^[0-9a-f]{10})[0-9a-f]{30}", "", one.provenance.commit),
                f"{one.clock.name} ({one.clock.unit})",
                with_interval(one.clock.cycles_per_unit) if one.clock.cycles_per_unit else "",
            ]
            for chapter in chapters
            for one in chapter.sittings
        ],
    )
