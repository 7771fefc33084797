"""Runs an evaluation: here, or as Snakemake jobs under a profile. Both leave the same records."""

import ctypes
import multiprocessing
import shutil
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed, wait
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import BaseModel

from noisebench import layout, machine
from noisebench.cli.output import messages
from noisebench.cli.workflow import exclusive, profile_folder, run_workflow
from noisebench.errors import Failure, InputError
from noisebench.evaluate.gather import gather
from noisebench.evaluate.jobs import SetsJob
from noisebench.evaluate.plan import Plan
from noisebench.evaluate.records import EVALUATION, Evaluation, Options
from noisebench.evaluate.sets import GivenSet
from noisebench.files import ROOT, write_atomically
from noisebench.sage import LatticeEstimator

Progress = Callable[[str], None]
PR_SET_PDEATHSIG = 1
DONE = "done"  # Snakemake's outputs: an empty file for each job


class WorkflowSettings(BaseModel):
    jobs: list[str]  # STAGE/NUMBER


def _die_with_parent() -> None:
    """A worker of a killed run would wait for ever, and hold the folder's lock."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def _workers(count: int) -> Iterator[ProcessPoolExecutor]:
    pool = ProcessPoolExecutor(max(1, count), multiprocessing.get_context("fork"), _die_with_parent)
    try:
        yield pool
    except BrokenExecutor:  # the sets that are left without a result are marked as failed
        messages.print("A worker was killed, perhaps for lack of memory.")
    finally:
        pool.shutdown(cancel_futures=True)


def _run_here(jobs: Sequence[SetsJob], out: Path, progress: Progress, meanwhile: Callable[[], object]) -> None:
    """First, side by side, whatever needs no clock. Then the other jobs, one at a time."""
    estimates = [job for job in jobs if job.stage == "estimate"]
    others = [job for job in jobs if job.stage != "estimate"]
    total, done = sum(len(job.tasks) for job in estimates), 0
    with _workers(1) as alone:
        prepared = [alone.submit(job.prepare) for job in others[:1]]
        with _workers(min(len(estimates), len(machine.usable_cpus()))) as pool:
            futures = {pool.submit(job.work, out): job for job in estimates}
            meanwhile()
            for future in as_completed(futures):
                future.result()
                done += len(futures[future].tasks)
                progress(f"Estimated {done} of {total}")
        wait(prepared)  # whatever it raised, the job meets again and records
        for number, job in enumerate(others, 1):
            progress(f"{job.stage.capitalize()}: {len(job.tasks)} of {job.scheme} (job {number} of {len(others)})")
            alone.submit(job.work, out).result()


def _reporter() -> Callable[[Evaluation, Path], None]:
    from noisebench.evaluate.report import draw  # seaborn takes seconds to load

    return draw


def _run_workflow(jobs: Sequence[SetsJob], out: Path, profile: Path, lock: int) -> None:
    names = [f"{job.stage}/{number}" for number, job in enumerate(jobs)]

    def describe() -> None:
        for folder in (DONE, "jobs"):
            with suppress(FileNotFoundError):
                shutil.rmtree(out / folder / "sets")
        for name, job in zip(names, jobs, strict=True):
            write_atomically(out / layout.job("sets", name), job.description())

    try:
        run_workflow(ROOT / "workflows" / "evaluate.smk", WorkflowSettings(jobs=names), describe, out, profile, lock)
    except Failure as error:  # the sets that it left without a result are marked as failed
        messages.print(str(error).removesuffix("; no report was written"))


def evaluate(
    given: Sequence[GivenSet],
    out: Path,
    options: Options,
    backend: LatticeEstimator | None = None,
    progress: Progress = lambda _: None,
    report: bool = True,
) -> Evaluation:
    if (out / layout.CHAPTERS).exists():
        raise InputError(f"{out} holds the report of `reproduce`, which this one would replace: choose another --out")
    profile = profile_folder(options.profile) if options.profile else None
    plan, out = Plan.of(given, options, backend), out.resolve()
    with exclusive(out) as lock:
        jobs = list(plan.missing(out, workers=1 if profile else len(machine.usable_cpus())))
        if jobs and profile:
            _run_workflow(jobs, out, profile, lock)
        elif jobs:
            _run_here(jobs, out, progress, meanwhile=_reporter if report else lambda: None)
        evaluation = gather(plan, out, computed=sum(len(job.tasks) for job in jobs))
        evaluation.save(out / EVALUATION)
        if report:
            progress("Drawing the report")
            _reporter()(evaluation, out)
    return evaluation
