"""`compare` and `baseline`. Each returns its exit code."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.text import Text

from noisebench.cli.output import messages, print_json
from noisebench.errors import InputError
from noisebench.files import make_folder
from noisebench.gate import baseline as baselines
from noisebench.gate.defaults import FOLDER_TOLERANCE, TOLERANCE
from noisebench.gate.folders import compare_folders
from noisebench.gate.formats import markdown, write_all
from noisebench.gate.revisions import Repository, Tree, find_folder
from noisebench.gate.rows import Comparison
from noisebench.gate.sitting import Scope, compare_revisions


@contextmanager
def _progress() -> Iterator[Callable[[str], None]]:
    """A line that changes, on a terminal. A log gets each stage once."""
    stages = set()
    with messages.status("") as status:

        def show(text: str) -> None:
            status.update(Text(text))
            if not messages.is_terminal and (stage := text.partition(":")[0]) not in stages:
                stages.add(stage)
                messages.print(stage)

        yield show


def _report(comparison: Comparison, out: Path | None, as_json: bool) -> int:
    if as_json:
        print_json(comparison.model_dump())
    else:
        print(markdown(comparison, details=False), end="")
    if out:
        write_all(comparison, out)
    return comparison.exit_code


def compare(
    base: str,
    head: str | None,
    repo: Path | None,
    scope: Scope,
    percent: float | None,
    seconds: int,
    out: Path | None,
    as_json: bool,
) -> int:
    if percent is not None and not 0 < percent <= 1000:
        raise InputError("--tolerance must be above 0 and at most 1000")
    if out:
        make_folder(out)
    if base and head and Path(base).is_dir() and Path(head).is_dir() and not repo:
        if scope != Scope():
            raise InputError(
                "result folders are compared whole: --scheme, --impl, --operation and --without do not apply"
            )
        return _report(
            compare_folders(Path(base), Path(head), percent / 100 if percent else FOLDER_TOLERANCE), out, as_json
        )
    repository = Repository.holding(find_folder(repo, scope.schemes))
    messages.print(f"Comparing revisions of {repository.folder}")
    with _progress() as progress:
        tolerance = percent / 100 if percent else TOLERANCE
        comparison = compare_revisions(repository, (base, head), scope, tolerance, seconds, progress)
    return _report(comparison, out, as_json)


def baseline(file: Path, renew: bool, repo: Path | None, out: Path | None, as_json: bool) -> int:
    if renew and (out or as_json):
        raise InputError("--renew compares nothing, so it takes neither --out nor --json")
    if not (renew or file.exists()):
        raise InputError(f"{file}: there is no such baseline; --renew makes one")
    if out:
        make_folder(out)
    folder = find_folder(repo)
    tree = Tree("the working tree", folder, folder)
    with _progress() as progress:
        if renew:
            messages.print(f"Renewed {file} for {baselines.renew(tree, file, progress)}")
            return 0
        comparison = baselines.check(tree, file, progress)
    return _report(comparison, out, as_json)
