"""Each scheme's main set in one record, for the comparison of all schemes."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import BaseModel

from noisebench.cases import case
from noisebench.catalog import Manifest, Paper
from noisebench.evidence import Evidence
from noisebench.fpga.core import cores_of
from noisebench.fpga.results import Row
from noisebench.parameters import as_words
from noisebench.records import Interval
from noisebench.search.space import space_of
from noisebench.security_exhibits import Standing


class Overview(BaseModel):
    scheme: str
    parameters: str
    operation: str
    implementation: str  # with the instruction set
    per: Literal["byte", "op"]
    vs_chacha20: Interval | None
    security: float | None
    complete: bool
    key_bytes: int | None
    core: Row | None  # a row of hardware.csv


def _core(manifest: Manifest, hardware: Sequence[Row]) -> Row | None:
    """The scheme's first core: the variant named after the scheme, or else its main one."""
    rows = [row for entry in cores_of([manifest])[:1] for row in hardware if row["core"] == entry.name]
    return next((row for row in [*(row for row in rows if row["variant"] == manifest.name), *rows]), None)


def overviews(
    paper: Paper, evidence: Evidence, standings: Sequence[Standing], hardware: Sequence[Row]
) -> Iterator[Overview]:
    for manifest in paper.schemes:
        p, space = manifest.parameters(), space_of(manifest)
        operation, words = space.operation or manifest.operations[0], as_words(p.values())
        timing = evidence.find(f"{manifest.name}.main", case(manifest.name, manifest.default_impl, operation))
        standing = next((one for one in standings if (one.scheme, one.parameters) == (manifest.name, words)), None)
        build = timing and timing.record.build
        yield Overview(
            scheme=manifest.name,
            parameters=words,
            operation=operation,
            implementation=f"{build.impl}, {build.isa}" if build else "not timed",
            per=timing.record.per if timing else "op",
            vs_chacha20=timing.record.vs_chacha20 if timing else None,
            security=standing.today if standing else None,
            complete=bool(standing and standing.complete),
            key_bytes=space.sizes(p).key_bytes,
            core=_core(manifest, hardware),
        )
