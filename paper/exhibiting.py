"""What the papers' exhibits share. Above all, a result that is absent is named, with the reason."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

from noisebench.cases import Case
from noisebench.evidence import Evidence, Missing
from noisebench.exhibits import Exhibit, Note, number
from noisebench.verdicts import Verdict

Cell = str | int | float
Row = list[Cell]
Verdicts = Mapping[str, Verdict]


@dataclass
class Gaps:
    """Why parts of one exhibit are absent. As a string, it ends the caption: so write that after the rows or points."""

    reasons: list[str] = field(default_factory=list)

    @contextmanager
    def allowed(self) -> Iterator[None]:
        try:
            yield
        except Missing as missing:
            self.reasons.append(str(missing))

    def cell(self, figure: Callable[..., Cell], *arguments: object) -> Cell:
        with self.allowed():
            return figure(*arguments)
        return "skipped"

    def __str__(self) -> str:
        return f" Skipped: {'; '.join(dict.fromkeys(self.reasons))}." if self.reasons else ""


def or_skipped(label: str, exhibits: Iterable[Exhibit]) -> Iterator[Exhibit]:
    """What a generator draws, and a note under this label if it meets a result that is absent."""
    try:
        yield from exhibits
    except Missing as missing:
        yield Note(label=label, text=f"Skipped: {missing}.")


def throughput_beside_chacha20(evidence: Evidence, experiment: str, one: Case) -> str:
    """In brackets, the time over ChaCha20's."""
    timing = evidence.timing(experiment, one)
    if timing.record.vs_chacha20 is None:
        raise Missing("ChaCha20 was not timed")
    return f"{number(timing.megabytes_per_second.median)} MB/s ({timing.record.vs_chacha20.median:.2f})"
