"""Copies a git revision, or the working tree, into a scratch folder, and asks questions of the copy.

Nothing here writes to the repository, its index or its working tree.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from noisebench import catalog
from noisebench.errors import Failure, InputError, Unavailable
from noisebench.files import PACKAGE, ROOT, cache_folder

PROBE = Path(__file__).with_name("probe.py")
# A git hook passes these on, and they name its own repository and index.
HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def _git(folder: Path, *words: str, index: Path | None = None) -> subprocess.CompletedProcess[str]:
    if not shutil.which("git"):
        raise Unavailable("comparing revisions needs git, which is not installed")
    variables = {name: text for name, text in os.environ.items() if name not in HOOK_VARIABLES}
    variables |= {"GIT_INDEX_FILE": str(index)} if index else {}
    command = ["git", "--no-optional-locks", "-C", str(folder), "-c", "core.splitIndex=false", *words]
    return subprocess.run(command, capture_output=True, errors="surrogateescape", env=variables)


def _top(folder: Path) -> Path | None:
    done = _git(folder, "rev-parse", "--show-toplevel")
    return None if done.returncode else Path(done.stdout.removesuffix("\n"))


def _is_project(folder: Path) -> bool:
    return (folder / "src" / "noisebench" / "catalog.py").is_file()


def _enclosing(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if any(folder.glob("impls/*/scheme.toml"))), None)


def find_folder(named: Path | None, schemes: Sequence[str] = ()) -> Path:
    """The folder with impls/ whose revisions are meant. docs/gate.md gives the order."""
    if named:
        if not named.is_dir() or not (found := _enclosing(named.resolve())):
            raise InputError(f"--repo {named}: no impls/*/scheme.toml is there, or in a folder above")
        return found
    here = _enclosing(Path.cwd())
    if here and not _is_project(here):
        return here
    holders = {catalog.schemes()[name].folder.parents[1] for name in schemes if name in catalog.schemes()}
    listed = {Path(entry).resolve() for entry in os.environ.get("NOISEBENCH_PATH", "").split(os.pathsep) if entry}
    if len(candidates := holders or listed or {ROOT}) > 1:
        raise InputError(f"choose with --repo between {' and '.join(sorted(map(str, candidates)))}")
    if (found := candidates.pop()) != ROOT:
        return found
    if not (here or _is_project(ROOT)):
        raise InputError("no checkout of noisebench and no folder of schemes is here: name one with --repo")
    return here or ROOT


@dataclass(frozen=True)
class Tree:
    """One side of a comparison."""

    label: str
    folder: Path  # holds impls/
    original: Path  # the folder that it is a copy of
    schemes: tuple[str, ...] = ()  # only these, if any

    def ask(self, question: str, **arguments: object) -> Any:
        """Calls a function of probe.py. A copy of this project answers with its own code, tools and models."""
        # The copy must not meet its original, so no registered folder is read.
        variables = {"NOISEBENCH_CONFIG": os.devnull, "NOISEBENCH_CACHE": str(cache_folder())}
        if _is_project(self.folder):
            variables |= {"PYTHONPATH": str(self.folder / "src"), "NOISEBENCH_PATH": ""}
        else:
            variables |= {"PYTHONPATH": str(PACKAGE.parent), "NOISEBENCH_PATH": str(self.folder)}
        with tempfile.NamedTemporaryFile(dir=cache_folder(), prefix="answer-") as answer:
            request = {"question": question, "folder": str(self.folder), "schemes": self.schemes}
            done = subprocess.run(
                [sys.executable, "-B", "-P", PROBE],
                input=json.dumps(request | {"arguments": arguments, "answer": answer.name}),
                capture_output=True,
                errors="replace",
                env=os.environ | variables,
            )
            if not done.returncode:
                return json.load(answer)
        cause = (done.stderr.strip().splitlines() or [f"exit status {done.returncode}"])[-1]
        error = InputError if done.returncode == InputError.exit_code else Unavailable
        raise error(f"cannot use {self.label}: {cause.replace(str(self.folder), str(self.original))}")


@dataclass(frozen=True)
class Repository:
    top: Path
    folder: Path

    @classmethod
    def holding(cls, folder: Path) -> "Repository":
        if not (top := _top(folder)):
            raise InputError(f"{folder} is in no git repository: name one with --repo, or give two result folders")
        return cls(top, folder)

    def _run(self, *words: str, index: Path | None = None) -> str:
        done = _git(self.top, *words, index=index)
        if done.returncode:
            raise Failure(f"git {words[0]} failed: {done.stderr.strip()}")
        return done.stdout

    def commit(self, revision: str) -> str:
        found = _git(self.top, "rev-parse", "--verify", "--quiet", "--end-of-options", revision).stdout.strip()
        done = _git(self.top, "rev-parse", "--verify", "--quiet", f"{found}^{{commit}}")
        if done.returncode or not found.isalnum():
            hint = " To compare result folders, give two." if Path(revision).is_dir() else ""
            raise InputError(f"{revision!r} is no revision of {self.top}.{hint}")
        return done.stdout.strip()

    def _copy_commit(self, commit: str, into: Path) -> None:
        """Through an index of its own. `git archive` would obey export-ignore, and a worktree would be registered."""
        index = into.with_suffix(".index")
        self._run("read-tree", "--no-sparse-checkout", commit, index=index)
        self._run("checkout-index", "--all", f"--prefix={into}/", index=index)

    def _copy_working_tree(self, into: Path) -> None:
        """So that an edit during the run cannot mix two states."""
        cache = cache_folder()
        for name in set(self._run("ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")):
            source = self.top / name
            if (source.is_symlink() or source.is_file()) and not source.is_relative_to(cache):
                (into / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, into / name, follow_symlinks=False)

    def copy(self, revision: str | None, into: Path, schemes: tuple[str, ...] = ()) -> Tree:
        if revision is None:
            label = "the working tree"
            self._copy_working_tree(into)
        else:
            commit = self.commit(revision)
            label = commit[:12] if commit.startswith(revision) else f"{revision} ({commit[:12]})"
            self._copy_commit(commit, into)
        return Tree(label, into / self.folder.relative_to(self.top), self.folder, schemes)
