"""Runs Snakemake with a progress bar."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

import yaml
from pydantic import BaseModel
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from noisebench import catalog, layout, provision
from noisebench.cli.output import messages
from noisebench.errors import Failure, InputError, Unavailable, unknown
from noisebench.files import PACKAGE, ROOT, cache_folder, locked, make_folder, write_atomically
from noisebench.tabular import read_bytes

PROFILES = ROOT / "workflows" / "profiles"


@dataclass
class _Run:
    finished: int = 0
    failed_logs: dict[str, None] = field(default_factory=dict)


def _executor(profile: Path) -> object:
    path = profile / "config.yaml"
    try:
        options = yaml.safe_load(read_bytes(path))
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not valid YAML: {error}") from None
    if not isinstance(options, dict):
        raise InputError(f"{path}: must hold Snakemake's options, such as `cores: all`")
    return options.get("executor")


def profile_folder(name: str) -> Path:
    for folder in (PROFILES / name, Path(name)):
        if (folder / "config.yaml").is_file():
            _executor(folder)  # so that a bad one is refused before any work
            return folder.resolve()
    raise unknown("profile", name, [folder.name for folder in PROFILES.iterdir()])


@contextmanager
def exclusive(out: Path) -> Iterator[int]:
    if not os.access(make_folder(out), os.W_OK):
        raise InputError(f"cannot write into {out}")
    with locked(out / layout.LOCK, waiting=f"Waiting for another run in {out} to finish") as lock:
        yield lock


def _follow(lines: Iterator[str]) -> _Run:
    run = _Run()
    columns = BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=messages, transient=True, refresh_per_second=2) as progress:
        task = progress.add_task("planning", total=None)
        for line in lines:
            if failed := re.match(r"\s+log: (logs/.+?\.log).* \(check log file", line):
                run.failed_logs[failed[1]] = None
            elif started := re.match(r"\s+log: logs/(.+)\.log", line):
                progress.update(task, description=started[1].replace("/", " ", 1))
                if not messages.is_terminal:
                    messages.print(started[1].replace("/", " ", 1))
            elif steps := re.match(r"(\d+) of (\d+) steps", line):
                run.finished = int(steps[1])
                progress.update(task, completed=run.finished, total=int(steps[2]))
    return run


def run_workflow(
    snakefile: Path, settings: BaseModel, plan: Callable[[], None], out: Path, profile: Path, lock: int
) -> int:
    """Runs the jobs that `plan` describes in `out`, and returns how many ran.

    `settings` become Snakemake's `config`, and `lock` is from `exclusive`.
    """
    log_path = make_folder(out / "logs") / "snakemake.log"
    write_atomically(out / "settings.json", settings.model_dump_json(indent=1) + "\n")
    command = [sys.executable, "-P", "-m", "noisebench.cli.unthrottled", "--snakefile", str(snakefile), "--nocolor"]
    # Snakemake's own lock outlives a killed run. Ours does not, and Snakemake inherits it.
    command += ["--profile", str(profile), "--configfile", "settings.json", "--config", "planned=True", "--nolock"]
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent), "NOISEBENCH_PATH": catalog.search_path()}
    environment["NOISEBENCH_CACHE"] = str(cache_folder())
    if _executor(profile) == "slurm":
        if not shutil.which("sbatch"):
            raise Unavailable(f"the profile {profile.name} needs Slurm, and sbatch is not on the PATH")
        environment["PYTHONPATH"] += os.pathsep + str(provision.plugins("slurm"))
    # Into a file and not a pipe, on which Snakemake would hang if this process were killed.
    with (
        log_path.open("w") as log,
        log_path.open(errors="replace") as reader,
        subprocess.Popen(
            command, bufsize=0, cwd=out, env=environment, stdin=subprocess.PIPE, stdout=log, stderr=log, pass_fds=[lock]
        ) as snakemake,
    ):
        plan()
        assert snakemake.stdin
        with suppress(BrokenPipeError), snakemake.stdin as start:  # if it has stopped already, its log says why
            start.write(b"planned")
        run = _follow(_lines_until_exit(reader, snakemake))
    if not snakemake.returncode:  # whatever failed was retried
        return max(0, run.finished - 1)  # the default target does no work
    for failed in (log for log in run.failed_logs if (out / log).exists()):
        lines = (out / failed).read_text(errors="replace").strip().splitlines()
        messages.print(f"failed: see {out / failed}", *(f"\n    {line}" for line in lines[-6:]), sep="")
    if run.failed_logs:
        raise Failure(f"{len(run.failed_logs)} failed; the jobs that do not need them finished; no report was written")
    raise Failure(f"the workflow stopped; {log_path} ends:\n{log_path.read_text(errors='replace')[-1500:]}")


def _lines_until_exit(file: TextIO, writer: subprocess.Popen[bytes]) -> Iterator[str]:
    pending, running = "", True
    while running:
        time.sleep(0.1)
        running = writer.poll() is None
        *lines, pending = (pending + file.read()).split("\n")
        yield from lines
