"""`reproduce` and `report`: run the workflow, and say how it went."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from noisebench import reference
from noisebench.archive import pack, unpack
from noisebench.chapter import Chapter, load_chapters
from noisebench.cli.output import messages, print_json, print_table
from noisebench.cli.workflow import exclusive, profile_folder, run_workflow
from noisebench.errors import Failure, InputError
from noisebench.evaluate.records import EVALUATION, Evaluation
from noisebench.files import ROOT
from noisebench.fingerprint import sha256
from noisebench.gpu.imported import host_records
from noisebench.options import Containers
from noisebench.plan import Plan, Settings
from noisebench.report.summary import counts_table, headline
from noisebench.sage import LatticeEstimator
from noisebench.sandbox import Sandbox


def _close(chapters: Sequence[Chapter], out: Path, as_json: bool, **more: object) -> None:
    failed_checks = [failure for chapter in chapters for failure in chapter.failed_checks]
    if as_json:
        verdicts = {chapter.paper: chapter.counts for chapter in chapters}
        print_json({"report": str(out / "report.html"), "verdicts": verdicts, "failed_checks": failed_checks, **more})
    else:
        table = counts_table(chapters)
        print_table(table.columns, table.cells)
        print(f"\n{headline(chapters)}\nReport: {out / 'report.html'} (and report.pdf, claims.csv, tables/, figures/)")
    findings = [f"failed check: {failure}" for failure in failed_checks]
    findings += [f"{v.claim.id} differs" for chapter in chapters for v in chapter.verdicts if v.verdict == "differs"]
    if findings:
        raise Failure("\n".join(findings))


def _plan(settings: Settings) -> None:
    """Here and not under Snakemake, so that the user sees the tools being set up."""
    plan = Plan(settings)
    if plan.lattice_estimator:
        plan.sandbox_for("sage")
    plan.write_jobs(settings.out)


def reproduce(settings: Settings, profile: str, as_json: bool) -> None:
    papers, folder = [paper.name for paper in settings.chosen_papers()], profile_folder(profile)
    backend, out = LatticeEstimator.find(settings.lattice_estimator), settings.out.resolve()
    if out == reference.FOLDER.resolve():
        raise InputError(f"{settings.out} holds the recorded reference run: name another folder with --out")
    host_records(settings.out)  # a damaged one is refused before any work
    with exclusive(settings.out) as lock:
        in_docker = Sandbox.prepare(settings.containers).image is not None
        if settings.containers == Containers.AUTO and not in_docker:
            messages.print("No Docker engine answers, so the pinned tools run on the host; the results will say so.")
        containers = Containers.DOCKER if in_docker else Containers.OFF
        decided = {"containers": containers, "out": out, "lattice_estimator": backend and backend.package}
        settings = settings.model_copy(update=decided)
        jobs = run_workflow(ROOT / "Snakefile", settings, partial(_plan, settings), out, folder, lock)
        messages.print(f"{jobs} jobs ran." if jobs else "Nothing changed, so no job ran.")
        _close(load_chapters(out, papers), out, as_json, jobs=jobs)


def report(out: Path, as_json: bool) -> None:
    load_chapters(out)  # refuses a folder with no results before anything is written into it
    from noisebench.report.draw import draw

    with exclusive(out):
        _close(draw(out), out.resolve(), as_json)


def unpacked(source: Path, out: Path | None) -> Path:
    """The folder of results that `report` was given, or that it makes from a bundle."""
    if not source.is_file():
        if out:
            raise InputError(f"--out is for a bundle, and {source} is not a file")
        return source
    unpack(source, out := out or source.with_name(f"{source.stem}-unpacked"))
    return out


def archive(out: Path, target: Path | None, as_json: bool) -> None:
    records = [Evaluation.load(out / EVALUATION)] if (out / EVALUATION).is_file() else load_chapters(out)
    commits = sorted({record.commit for record in records})
    if not (out / "report.html").exists():
        raise InputError(f"{out} has no report yet: `noisebench report {out}` draws it")
    target = target or out.resolve().with_name(f"{out.resolve().name}.zip")
    with exclusive(out):
        files = len(pack(out, target, commits).sha256)
    if any(commit.endswith("+changes") for commit in commits):
        messages.print("The sources had uncommitted changes, so their revision alone does not give these results.")
    digest = sha256(target.read_bytes())
    if as_json:
        print_json({"bundle": str(target), "sha256": digest, "files": files, "commits": commits})
    else:
        print(f"{target}: {files} files, from {', '.join(commits)}\nSHA-256 {digest}")
