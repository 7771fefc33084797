"""A question's answer in the report, worded from its results."""

from collections.abc import Iterator

from noisebench.exhibits import Exhibit, Note, Table, number, with_interval
from noisebench.parameters import as_words
from noisebench.records import Timings
from noisebench.search.answer import UNSTEADY_WARNING, Answer
from noisebench.search.jobs import Comparison, Shortlists
from noisebench.search.prune import Candidate
from noisebench.stats import time_ratio


def _level(candidate: Candidate) -> str:
    estimate = candidate.estimate
    if estimate.security is None:
        return "no figure"
    return f"{estimate.security:.1f} bits" if estimate.complete else f"at most {estimate.security:.1f} bits"


def _sentence(comparison: Comparison, answer: Answer) -> str:
    goal, published = answer.shortlist.goal, comparison.published
    if not answer.ranking:
        return f"For {goal.scheme}, {answer.why_none}."
    best, measured = answer.ranking[0]
    row, theirs = answer.row(best), answer.measurement(published)
    text = (
        f"{goal.scheme} at {goal.conditions}: {as_words(row['parameters'])} has {_level(best)}, and its "
        f"{goal.operation} takes {number(row['speed'])} {row['unit']}"
    )
    if theirs.time:
        text += (
            f", {with_interval(time_ratio(measured, theirs))} times as long as the published set "
            f"({comparison.published_name}, {_level(published)})"
        )
    sizes = [
        f"{what} {ours} bytes against {other}"
        for what, ours, other in [
            ("key", best.sizes.key_bytes, published.sizes.key_bytes),
            ("output", best.sizes.output_bytes, published.sizes.output_bytes),
        ]
        if ours != other
    ]
    enough = (published.estimate.security or 0) >= goal.security
    no_gain = enough and theirs.time and time_ratio(measured, theirs).high >= 1
    remark = " The published set has the level too, and is not measurably slower." if no_gain else ""
    return f"{'; '.join([text, *sizes])}.{remark}"


def _rows(comparison: Comparison, answer: Answer) -> Iterator[list[str | int | float]]:
    ranked = [(str(rank), one) for rank, (one, _) in enumerate(answer.ranking, 1)]
    theirs = answer.measurement(comparison.published)
    for place, one in [*ranked, ("published", comparison.published)]:
        measured = answer.measurement(one)
        yield [
            f"{one.estimate.subject}, {answer.shortlist.goal.conditions}",
            place,
            as_words(one.estimate.parameters),
            f"{_level(one)} ({one.estimate.cheapest})",
            with_interval(measured.time) if measured.time else f"{measured.status}: {measured.reason}",
            time_ratio(measured, theirs).median if measured.time and theirs.time else "",
            one.sizes.key_bytes or "",
            one.sizes.output_bytes or "",
        ]


def question_exhibits(shortlists: Shortlists, timings: Timings) -> Iterator[Exhibit]:
    pairs = [(one, Answer(one.shortlist, timings)) for one in shortlists.comparisons]
    sentences = "\n".join(_sentence(*pair) for pair in pairs)
    if any(answer.is_unsteady for _, answer in pairs):
        sentences += f"\n{UNSTEADY_WARNING}"
    yield Note(
        label=shortlists.question,
        text=f"\n{sentences}\nTimes are measured. Levels are modelled on the attacks that we know, with no margin.",
        headline=True,
    )
    timed = dict.fromkeys(f"{one.shortlist.goal.impl} {one.shortlist.goal.operation}" for one, _ in pairs)
    units = dict.fromkeys(f"{timings.clock.unit}/{answer.measurement(one.published).per}" for one, answer in pairs)
    yield Table(
        name=f"search-{shortlists.name}",
        label="The finalists",
        caption=f"Times of {', '.join(timed)}, in {' or '.join(units)}, measured in one process on "
        f"{timings.provenance.machine.cpu}, after each set had matched the model. Levels and sizes are modelled.",
        columns=["Goal", "Rank", "Set", "Security", "Time [95%]", "vs published", "Key bytes", "Output bytes"],
        rows=[row for pair in pairs for row in _rows(*pair)],
    )
    spaces = " ".join(dict.fromkeys(answer.space for _, answer in pairs))
    caveats = dict.fromkeys(one.shortlist.caveat for one, _ in pairs)
    yield Table(
        name=f"search-{shortlists.name}-method",
        label="What was searched",
        caption=" ".join([spaces, *caveats]).strip(),
        columns=["Goal", "Account"],
        rows=[
            [
                f"{one.shortlist.goal.scheme}, {one.shortlist.goal.conditions}",
                " ".join([answer.account, *(text for text in answer.warnings if text not in caveats)]),
            ]
            for one, answer in pairs
        ],
    )
