"""A results folder as one checksummed ZIP file. docs/results.md describes it."""

import hashlib
import json
import os
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from noisebench import layout
from noisebench.build import BINARY
from noisebench.errors import InputError
from noisebench.files import make_folder
from noisebench.records import Record

MANIFEST = "bundle.json"
MAX_BYTES, MAX_FILES = 4 * 10**9, 10**6  # unpacked; a full run has under 100 MB
WORKING_FOLDERS = ("jobs", "logs")  # they hold the paths of the machine, and no result


class Bundle(Record):
    commits: list[str]  # the source revisions that the results were made from
    sha256: dict[str, str]  # of every other file


def _kept(out: Path) -> Iterator[Path]:
    for path in sorted(out.rglob("*")):
        parts = path.relative_to(out).parts
        hidden = parts[0] in (*WORKING_FOLDERS, layout.REFERENCE.name) or any(part.startswith(".") for part in parts)
        if path.is_file() and not hidden and path.name not in (BINARY, MANIFEST) and path.suffix != ".zip":
            yield path


def pack(out: Path, target: Path, commits: list[str]) -> Bundle:
    if target.exists():
        raise InputError(f"{target} exists already: remove it, or name another file with --output")
    bundle = Bundle(commits=commits, sha256={})
    with tempfile.TemporaryDirectory(dir=make_folder(target.parent), prefix=".bundle-") as scratch:
        with zipfile.ZipFile(partial := Path(scratch, "partial"), "w", zipfile.ZIP_DEFLATED) as archive:
            for path in _kept(out):
                name, content = path.relative_to(out).as_posix(), path.read_bytes()
                archive.writestr(name, content)
                bundle.sha256[name] = hashlib.sha256(content).hexdigest()
            archive.writestr(MANIFEST, json.dumps(bundle.model_dump(), indent=1) + "\n")
        partial.replace(target)
    return bundle


def _extract_checked(archive: zipfile.ZipFile, folder: Path) -> None:
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
        raise ValueError(f"it unpacks to more than {MAX_BYTES // 10**9} GB or {MAX_FILES:,} files")
    names = {member.filename for member in members if not member.is_dir()}
    if MANIFEST not in names:
        raise ValueError(f"it has no {MANIFEST}, so `noisebench archive` did not write it")
    try:
        listed = Bundle.load(Path(archive.extract(MANIFEST, folder))).sha256
    except InputError as error:
        raise ValueError(str(error).removeprefix(f"{folder}{os.sep}")) from None
    for name in sorted((names - {MANIFEST}) ^ set(listed)):
        raise ValueError(f"damaged: {name} is {'missing' if name in listed else 'not in its list of checksums'}")
    for name, expected in listed.items():
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise ValueError(f"damaged: {name} lies outside the bundle")
        with Path(archive.extract(name, folder)).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise ValueError(f"damaged: {name} does not match its checksum")


def unpack(source: Path, out: Path) -> None:
    """The folder appears only once every file has matched its checksum."""
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise InputError(f"{out} exists already: name a new folder with --out")
    with tempfile.TemporaryDirectory(dir=make_folder(out.parent), prefix=".bundle-") as scratch:
        try:
            with zipfile.ZipFile(source) as archive:
                _extract_checked(archive, folder := Path(scratch, "files"))
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
            raise InputError(f"{source}: damaged, or not a bundle: {error}") from None
        except ValueError as error:
            raise InputError(f"{source}: {error}") from None
        folder.replace(out)
