"""The records that bare hosts wrote, which a user has copied into a folder of results."""

from pathlib import Path
from typing import TYPE_CHECKING

from noisebench import catalog
from noisebench.gpu import HOSTS
from noisebench.gpu.exhibits import exhibits
from noisebench.gpu.records import GpuTimings

if TYPE_CHECKING:
    from noisebench.chapter import Chapter


def host_records(out: Path) -> dict[Path, GpuTimings]:
    """A damaged one is bad input."""
    return {path: GpuTimings.load(path) for path in sorted((out / HOSTS).glob("*.json"))}


def with_host_records(out: Path, chapter: "Chapter") -> "Chapter":
    """Done as a chapter is read, so that `report` shows a record that came after `reproduce`."""
    for index, record in enumerate(host_records(out).values(), 1):
        manifest = catalog.schemes().get(record.scheme)
        if manifest and manifest.gpu and manifest.paper == chapter.paper:
            chapter.exhibits += exhibits(catalog.paper(chapter.paper), record, f"gpu-host{index}")
            chapter.failed_checks += record.problems("failed")
    return chapter
