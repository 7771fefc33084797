"""The report's chapter on security today, over all papers."""

from collections import Counter
from collections.abc import Iterator, Sequence

from noisebench.chapter import Chapter
from noisebench.exhibits import Exhibit, Figure, Note, Point, Table
from noisebench.security_exhibits import Standing, bits

LEAD = (
    "Security today is log2 of the classical bit operations of the cheapest attack that we know and that fits the "
    "scheme's threat model and data limit, with MATZOV costs for lattices. It is modelled, and an upper bound: an "
    "attack that we do not know can only lower it. A figure in the high hundreds says only that few attacks are known."
)


def _claims(chapter: Chapter) -> list[Standing]:
    return [one for one in chapter.standings if one.claimed]


def _broken_sets(chapter: Chapter) -> str:
    """By the parameters in which any of them is not its scheme's main set, which comes first."""
    broken = [one for one in _claims(chapter) if one.status == "broken"]
    mains = {one.scheme: one.parameters.split() for one in reversed(chapter.standings)}
    changed = {
        word.partition("=")[0] for one in broken for word in one.parameters.split() if word not in mains[one.scheme]
    }
    shown = (" ".join(word for word in one.parameters.split() if word.partition("=")[0] in changed) for one in broken)
    return "; ".join(words or "the main set" for words in shown)


def _main_status(chapter: Chapter) -> str:
    status = chapter.standings[0].status
    return {"holds": "holds", "no claim": "has no claim"}.get(status, f"is {status}")


def _finding(chapter: Chapter) -> str:
    counts = Counter(one.status for one in _claims(chapter))
    parts = ", ".join(
        f"{count} {'hold' if status == 'holds' and count > 1 else status}" for status, count in counts.most_common()
    )
    shortfalls = [
        one.claimed.bits - one.in_claims_model
        for one in chapter.standings
        if one.claimed and one.in_claims_model is not None and one.status in ("undercut", "broken")
    ]
    span = " to ".join(dict.fromkeys(bits(end(shortfalls)) for end in (min, max))) if shortfalls else ""
    broken = _broken_sets(chapter)
    remarks = [f"our estimates for those that fall are {span} bits lower"] * bool(span)
    remarks += [f"the main set {_main_status(chapter)}"] * bool(broken)
    ran = f" An attack ran and succeeded on: {broken}." * bool(broken)
    return f"Each judged in its own cost model: {'; '.join([parts, *remarks])}.{ran}"


def findings(chapters: Sequence[Chapter]) -> Iterator[Note]:
    for chapter in filter(_claims, chapters):
        yield Note(label=f"{chapter.short_title}: claimed security levels", text=_finding(chapter))


def _row(one: Standing) -> list[str | int | float]:
    claimed = f"{one.claimed.bits:g} ({one.claimed.where})" if one.claimed else ""
    model = one.claimed.cost_model if one.claimed else ""
    own = bits(one.in_claims_model) + ("" if model in ("", "matzov") else f" ({model})")
    today = (bits(one.today) or "no figure") + ("" if one.complete else " (incomplete)")
    return [one.scheme, one.parameters, claimed, own, one.status, today, one.cheapest or ""]


def _figure(chapters: Sequence[Chapter]) -> Iterator[Figure]:
    points = [
        Point(x=one.claimed.bits, y=one.in_claims_model, series=chapter.short_title)
        for chapter in chapters
        for one in chapter.standings
        if one.claimed and one.in_claims_model is not None and one.in_claims_model < 2 * one.claimed.bits
    ]
    if points:
        yield Figure(
            kind="parity",
            name="levels",
            label="Claimed and estimated",
            caption="Each claimed level against our estimate in the same cost model. Below the line, it is undercut. "
            "Estimates above twice the claim are left out.",
            x_label="Claimed (bits)",
            y_label="Estimated (bits)",
            points=points,
        )


def exhibits(chapters: Sequence[Chapter]) -> Iterator[Exhibit]:
    yield Table(
        name="levels",
        label="Every published set",
        caption="A claim is judged in its own cost model: it holds, is undercut by an estimate, or is broken by an "
        "attack that ran. The dearer attacks run at full effort only.",
        columns=["Scheme", "Set", "Claimed", "Ours, in that model", "Status", "Security today", "Cheapest attack"],
        rows=[_row(one) for chapter in chapters for one in chapter.standings],
    )
    yield from _figure(chapters)
    if not any(chapter.lattice_estimator for chapter in chapters):
        text = "lattice-estimator was absent. For its figures beside ours, name your copy with --lattice-estimator DIR."
        yield Note(label="No second opinion", text=text)
    shown: list[Exhibit] = []
    for chapter in chapters:  # an attack may serve two papers
        shown += [exhibit for exhibit in chapter.security if exhibit not in shown]
    yield from shown
