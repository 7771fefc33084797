"""A scratch folder in which the FPGA tools run, with a time limit."""

import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from noisebench.files import cache_folder, make_folder
from noisebench.fpga.records import Status
from noisebench.sandbox import Sandbox

TIME_LIMIT = 3600  # seconds for each tool
STATUS_BY_EXIT_CODE: dict[int, Status] = {124: "timed out", 127: "tool missing"}  # those of timeout(1)


class ToolFailure(Exception):
    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


@dataclass(frozen=True)
class Workshop:
    sandbox: Sandbox
    folder: Path
    seconds: float = TIME_LIMIT

    def bring(self, files: Iterable[Path]) -> list[str]:
        """Copies files in, since make and Yosys cannot take a space in a path. Returns their names."""
        return [Path(shutil.copy(file, self.folder)).name for file in files]

    def run(self, command: Sequence[str | Path], script: str = "", reads: Iterable[Path] = (), **variables: str) -> str:
        """Returns the standard output. The rest goes to the job's log."""
        kept = make_folder(cache_folder() / "fpga")  # compiled objects, which do not change a result
        variables |= {"CCACHE_DIR": str(kept / "ccache"), "YOWASP_CACHE_DIR": str(kept / "yowasp")}
        variables |= {"HOME": str(self.folder), "PYTHONDONTWRITEBYTECODE": "1"}
        limited = ["env", "--chdir", str(self.folder), "timeout", str(self.seconds), *map(str, command)]
        done = self.sandbox.run(limited, script, reads=reads, writes=[self.folder, kept], variables=variables)
        if not done.returncode:
            return done.stdout
        print(shlex.join(limited), done.stdout[-6000:], done.stderr[-6000:], sep="\n", file=sys.stderr)
        tool, status = Path(command[0]).name, STATUS_BY_EXIT_CODE.get(done.returncode, "failed")
        lines = (done.stderr.strip() or done.stdout.strip()).splitlines()
        faults = [line for line in lines if "error" in line.lower() or line.startswith("%Warning")] or lines[-1:]
        reasons = {"timed out": f"ran for more than {self.seconds:g} s", "tool missing": "is not installed"}
        raise ToolFailure(status, f"{tool} {reasons.get(status) or 'says: ' + ' '.join(faults[:1])}")


@contextmanager
def workshop(sandbox: Sandbox, seconds: float = TIME_LIMIT) -> Iterator[Workshop]:
    with tempfile.TemporaryDirectory(dir=make_folder(cache_folder() / "scratch")) as folder:
        yield Workshop(sandbox, Path(folder), seconds)
