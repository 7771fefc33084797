"""The user's own folders of schemes, which every command reads.

A manifest runs code, so a folder is read only if the user has named it. The current folder is never searched.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from noisebench.errors import InputError
from noisebench.files import ROOT, locked, make_folder, write_atomically


@cache
def _file_in(chosen: str | None, config_home: str | None, _home: str | None) -> Path:
    """Cached, since every look-up of a scheme comes through here."""
    return Path(chosen or Path(config_home or Path.home() / ".config", "noisebench"), "folders")


def registry_file() -> Path:
    return _file_in(*map(os.environ.get, ("NOISEBENCH_CONFIG", "XDG_CONFIG_HOME", "HOME"))).absolute()


def registered() -> list[Path]:
    """A path on each line. A relative one would depend on the current folder, so it does not count."""
    try:
        lines = registry_file().read_bytes().split(b"\n")
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise InputError(f"{registry_file()}: {error.strerror}") from None
    return [path for line in lines if (path := Path(os.fsdecode(line.removesuffix(b"\r")))).is_absolute()]


def why_unused(folder: Path) -> str | None:
    try:
        owner = folder.stat().st_uid
    except OSError as error:
        return error.strerror
    # In a shared place such as /tmp, anyone can make a folder under the name of a deleted one.
    return None if owner in (0, os.getuid()) else "it belongs to another user"


@cache
def warn_once(text: str) -> None:
    print(f"warning: {text}", file=sys.stderr)


def check_place(folder: Path) -> None:
    if folder.is_relative_to(ROOT):
        raise InputError(f"{folder} is inside noisebench's own files ({ROOT}): choose a folder outside them")
    if stray := next((mark for mark in ':;$"\\\n\r' if mark in str(folder)), None):
        raise InputError(f"{str(folder)!r} has {stray!r} in its path, which the build tools cannot take")
    if folder.exists() and (reason := why_unused(folder)):
        raise InputError(f"{folder} cannot be registered: {reason}. NOISEBENCH_PATH can name it, if you trust it.")


@contextmanager
def _editing() -> Iterator[list[Path]]:
    path = registry_file()
    try:
        with locked(make_folder(path.parent) / ".lock"):
            folders = registered()
            yield folders
            write_atomically(path, b"".join(os.fsencode(folder) + b"\n" for folder in dict.fromkeys(folders)))
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None


def add(folder: Path) -> None:
    check_place(folder)
    with _editing() as folders:
        folders.append(folder)


def remove(folder: Path) -> None:
    with _editing() as folders:
        if folder not in folders:
            raise InputError(f"{folder} is not registered: `noisebench folders` lists those that are")
        folders[:] = [other for other in folders if other != folder]
