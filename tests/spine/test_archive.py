"""Bundles: whole ones redraw offline, and others are refused with the cause."""

import json
import shutil
import zipfile

import pytest

from noisebench.archive import MANIFEST, pack, unpack
from noisebench.errors import InputError


def test_a_bundle_redraws_the_report_with_nothing_else(reproduced, tmp_path):
    toy, bundle = reproduced, tmp_path / "run é.zip"
    done = toy("archive", toy.out, "--output", bundle, "--json")
    assert json.loads(done.stdout)["commits"] == [toy.record("chapters/toy.json")["commit"]]
    assert "exists already" in toy("archive", toy.out, "--output", bundle).stderr
    names = zipfile.ZipFile(bundle).namelist()
    assert {"report.pdf", "pins/python.lock", "timings/toy/sweep.json", "builds/driver.portable/build.json"} < set(
        names
    )
    assert not [name for name in names if name.endswith("binary") or name.startswith((".", "logs/"))]

    page = (toy.out / "report.html").read_bytes()
    for folder in (toy.root, toy.out):
        shutil.rmtree(folder)
    done = toy("report", bundle, env={"NOISEBENCH_CACHE": "/dev/null/none"})
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "run é-unpacked" / "report.html").read_bytes() == page
    again = toy("report", bundle)
    assert again.returncode == 2 and "exists already" in again.stderr


def newer(files):
    files[MANIFEST] = json.dumps(json.loads(files[MANIFEST]) | {"format": 99})


def escaping(files):
    listed = json.loads(files[MANIFEST])
    listed["sha256"]["../claims.csv"], files["../claims.csv"] = listed["sha256"]["claims.csv"], files["claims.csv"]
    files[MANIFEST] = json.dumps(listed)


@pytest.fixture
def bundle(tmp_path):
    (tmp_path / "run").mkdir()
    (tmp_path / "run" / "claims.csv").write_text("id,ours\n" + "a,1\n" * 100)
    pack(tmp_path / "run", tmp_path / "run.zip", ["unknown"])
    return tmp_path / "run.zip"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda files: files.update({"claims.csv": "id,ours\n"}), "claims.csv does not match its checksum"),
        (lambda files: files.pop("claims.csv"), "claims.csv is missing"),
        (lambda files: files.update({"more.json": "{}"}), "more.json is not in its list"),
        (lambda files: files.pop(MANIFEST), "has no bundle.json"),
        (lambda files: files.update({MANIFEST: "[]"}), "bundle.json: damaged"),
        (newer, "format 99 is newer"),
        (escaping, "lies outside"),
    ],
)
def test_a_changed_bundle_is_refused_and_leaves_nothing(bundle, tmp_path, change, cause):
    with zipfile.ZipFile(bundle) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    change(files)
    with zipfile.ZipFile(bundle, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    with pytest.raises(InputError, match=cause):
        unpack(bundle, tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["run", "run.zip"]


def test_any_damaged_byte_is_refused_or_harmless(bundle, tmp_path):
    whole, refused = bundle.read_bytes(), 0
    cut = [whole[:length] for length in range(0, len(whole), 40)]
    for index, damaged in enumerate(
        [*cut, *(whole[:i] + bytes([whole[i] ^ 0x41]) + whole[i + 1 :] for i in range(len(whole)))]
    ):
        bundle.write_bytes(damaged)
        try:
            unpack(bundle, tmp_path / str(index))
        except InputError:
            refused += 1
        else:
            assert (tmp_path / str(index) / "claims.csv").read_text() == (tmp_path / "run" / "claims.csv").read_text()
    assert refused > len(whole) / 2
