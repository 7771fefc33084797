"""Replaces results/reference/ by a run: `./noisebench --dev python scripts/record_reference.py DIR`."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from noisebench import catalog, layout, reference
from noisebench.chapter import load_chapters
from noisebench.records import Timings

MAX_BYTES = 5 * 10**6
WHOLE = ("claims.csv", "hardware.csv", "figures/security-levels.svg")  # the README shows the last
WHOLE_FOLDERS = ("chapters", "estimates", "attacks", "targets", "cores", "computations", "exact")


def objections(run: Path) -> Iterator[str]:
    chapters = load_chapters(run, list(catalog.papers()))
    for chapter in chapters:
        if chapter.effort != "full" or not all(one.provenance.image for one in chapter.sittings):
            yield f"{chapter.paper} did not run at full effort in containers"
        if chapter.counts["differs"] or chapter.failed_checks:
            yield f"{chapter.paper} has a claim that differs, or a failed check"
        if any("+changes" in commit for commit in (chapter.commit, *(s.provenance.commit for s in chapter.sittings))):
            yield f"{chapter.paper} ran on sources that were not committed"
    if not any(chapter.lattice_estimator for chapter in chapters):
        yield "lattice-estimator was absent"


def copy_small_results(run: Path, target: Path) -> None:
    for name in WHOLE_FOLDERS:
        shutil.copytree(run / name, target / name)
    for name in WHOLE:
        (target / name).parent.mkdir(exist_ok=True)
        shutil.copyfile(run / name, target / name)
    for path in run.glob(str(layout.timings("*", "*"))):
        timings = Timings.load(path)
        for one in timings.measurements:
            one.samples, one.nanoseconds, one.profile = [], [], {}
        timings.save(target / path.relative_to(run))


def main(run: Path) -> None:
    if found := list(objections(run)):
        sys.exit("\n".join(f"error: {text}" for text in found))
    with tempfile.TemporaryDirectory() as scratch:
        copy_small_results(run, Path(scratch))
        size = sum(path.stat().st_size for path in Path(scratch).rglob("*") if path.is_file())
        if size >= MAX_BYTES:
            sys.exit(f"error: the results take {size:,} bytes, and {MAX_BYTES:,} are allowed")
        if reference.FOLDER.exists():
            shutil.rmtree(reference.FOLDER)
        shutil.copytree(scratch, reference.FOLDER)
    print(f"{reference.FOLDER}: {size:,} bytes")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
