"""The recorded run: what it must be, and that a report never shows it as the user's own."""

import csv
import re
import shutil
from pathlib import Path

import pytest
from harness import CHECKOUT, noisebench

from noisebench import catalog, layout, reference
from noisebench.archive import pack
from noisebench.chapter import Chapter, load_chapters
from noisebench.claims import read_claims
from noisebench.report.draw import draw
from noisebench.report.security import findings

STORED = Path(__file__).parent / "format1" / layout.chapter("toy")


def drawn(tmp_path, monkeypatch, change):
    """The claims and the page of the toy's stored run, beside a reference that `change` makes of it."""
    recorded = Chapter.load(STORED)
    change(recorded)
    recorded.save(tmp_path / "recorded" / "toy.json")
    monkeypatch.setattr(reference, "CHAPTERS", tmp_path / "recorded")
    Chapter.load(STORED).save(tmp_path / layout.chapter("toy"))
    draw(tmp_path)
    with (tmp_path / "claims.csv").open() as file:
        return {row["id"]: row for row in csv.DictReader(file)}, (tmp_path / "report.html").read_text()


def elsewhere(chapter):
    for sitting in chapter.sittings:
        sitting.provenance.machine.cpu = "Another CPU"
    chapter.verdicts[0].claim.value = "512"  # the claim has been corrected since
    chapter.verdicts[1].ours, chapter.verdicts[1].verdict = "77.7", "differs"


def test_recorded_figures_stand_beside_the_runs_own(tmp_path, monkeypatch):
    claims, page = drawn(tmp_path, monkeypatch, elsewhere)
    speed = claims["toy.speed"]
    assert (speed["ours"], speed["verdict"]) == ("1.96", "context")
    assert (speed["reference"], speed["reference_verdict"]) == ("77.7", "differs")
    assert claims["toy.period"]["reference"] == ""
    own, beside = page.split('<section id="reference">')
    assert re.findall(r'<td class="([^"]*)">77\.7', own) == ["number recorded"] and "Another CPU" not in own
    assert "The reference run: Another CPU" in beside and "77.7" in beside


def test_the_reference_run_is_named_and_not_compared_with_itself(tmp_path, monkeypatch):
    claims, page = drawn(tmp_path, monkeypatch, lambda chapter: None)
    assert not claims["toy.speed"]["reference"]
    assert "not made on your machine" in page and 'id="reference"' not in page


def test_a_bundle_of_the_default_folder_leaves_it_out(tmp_path):
    for name in ("claims.csv", "reference/claims.csv"):
        (tmp_path / "results" / name).parent.mkdir(exist_ok=True)
        shutil.copy(STORED, tmp_path / "results" / name)
    assert list(pack(tmp_path / "results", tmp_path / "run.zip", []).sha256) == ["claims.csv"]


def test_a_run_cannot_overwrite_it():
    done = noisebench("reproduce", "--out", reference.FOLDER)
    assert done.returncode == 2 and "reference run" in done.stderr


def test_it_is_small_and_names_no_folder_of_its_machine():
    records = list(reference.FOLDER.rglob("*.json"))
    assert 0 < sum(path.stat().st_size for path in [*records, *reference.FOLDER.glob("*.csv")]) < 5 * 10**6
    for path in records:
        assert not re.search(r"/(root|home|work|tmp)/", path.read_text()), path
    assert reference.CHAPTERS.resolve() == CHECKOUT / layout.REFERENCE / layout.CHAPTERS


@pytest.mark.parametrize("chapter", load_chapters(reference.FOLDER), ids=lambda chapter: chapter.paper)
def test_it_judges_every_claim_and_skips_only_for_absent_hardware(chapter):
    assert [one.claim for one in chapter.verdicts] == list(
        read_claims(catalog.paper(chapter.paper).claims_file).values()
    )
    assert chapter.effort == "full" and all(one.provenance.image for one in chapter.sittings)
    assert not chapter.counts["differs"] and not chapter.failed_checks
    assert all(
        re.search(r"needs (\d+ cores|an aarch64 CPU)", one.reason)
        for one in chapter.verdicts
        if one.verdict == "skipped"
    )


def test_the_findings_name_a_broken_set_by_what_sets_it_apart():
    firekite, spring = (note.text for note in findings(load_chapters(reference.FOLDER, ["firekite", "spring"])))
    assert "m=216 n=4096 k=54;" in firekite and "the main set is undercut" in firekite
    assert "the main set holds. An attack ran and succeeded on: rounding=authors; rounding=printed." in spring
