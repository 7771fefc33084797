"""Where things live, and writes and locks that survive a killed process. The launcher imports this before set-up."""

import fcntl
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from noisebench.errors import InputError

PACKAGE = Path(__file__).resolve().parent
# The checkout, or the installed package: whichever really holds the Snakefile, impls/ and paper/.
ROOT = (PACKAGE / "Snakefile").resolve().parent


def cache_folder() -> Path:
    default = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "noisebench"
    folder = Path(os.environ.get("NOISEBENCH_CACHE") or default).resolve()
    if any(character.isspace() for character in str(folder)):
        raise InputError(f"the compilers cannot run from '{folder}', which has a space: set NOISEBENCH_CACHE")
    return make_folder(folder)


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error
    return folder


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    partial = make_folder(path.parent) / f".{path.name}.{os.urandom(4).hex()}.partial"
    with partial.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def write_if_changed(path: Path, content: str) -> None:
    """Leaves the modification time alone when nothing changed, so that nothing reruns."""
    if not path.exists() or path.read_bytes() != content.encode():
        write_atomically(path, content)


@contextmanager
def locked(path: Path, *, shared: bool = False, waiting: str = "") -> Iterator[int]:
    """Hold a lock that the kernel drops when its holders die. Yields the descriptor, for children to inherit."""
    mode = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    with path.open("a") as file:
        try:
            fcntl.flock(file, mode | fcntl.LOCK_NB)
        except BlockingIOError:
            if waiting:
                print(waiting, file=sys.stderr)
            fcntl.flock(file, mode)
        yield file.fileno()


def timing_alone() -> AbstractContextManager[int]:
    """While this is held, no other noisebench with this cache builds or times."""
    return locked(cache_folder() / "timing.lock", waiting="Waiting for another noisebench to finish building or timing")


def between_timings() -> AbstractContextManager[int]:
    """For heavy work, which may run beside its like, and not beside a timing."""
    return locked(cache_folder() / "timing.lock", shared=True)


def git_revision(checkout: Path, digits: int) -> str | None:
    """With "+changes" if the working tree differs. None if the folder is no checkout, or git is absent."""
    if not ((checkout / ".git").exists() and shutil.which("git")):
        return None
    describe = ["describe", "--always", f"--abbrev={digits}", "--exclude=*", "--dirty=+changes"]
    return subprocess.run(["git", "-C", checkout, *describe], capture_output=True, text=True).stdout.strip() or None
