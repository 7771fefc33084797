"""The wheel and a git install, each in a clean environment outside the checkout."""

import csv
import hashlib
import json
import os
import shutil
import subprocess
import sys

import pytest
from harness import CHECKOUT

from noisebench.options import PartName

UV = [sys.executable, "-m", "uv", "--no-config", "--system-certs", "--quiet"]
CLEAN = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "NOISEBENCH_PATH"))}


def call(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, env=CLEAN, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def repository(folder):
    """The working tree, committed."""
    for name in call("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=CHECKOUT).split("\0"):
        if name and os.path.lexists(CHECKOUT / name):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, folder / name, follow_symlinks=False)
    call("git", "init", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Copy", cwd=folder)
    return folder


def installed(how, source, environment):
    call(*UV, "venv", "--seed", "--python", sys.executable, environment)
    python = environment / "bin" / "python"
    call(*UV, "pip", "install", "--python", python, "--requirement", source / "workflows/envs/python.lock")  # quickly
    if how == "wheel":
        call(*UV, "build", "--out-dir", environment / "dist", source)  # by way of the source archive
        (target,) = environment.glob("dist/*.whl")
    else:
        target = f"git+{source.as_uri()}"
    call(python, "-m", "pip", "install", "--no-compile", target)
    return environment / "bin" / "noisebench"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {str(path.relative_to(folder)): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def package(program):
    (folder,) = program.parent.parent.glob("lib/*/site-packages/noisebench")
    return folder


def assert_reproduces_firekite(program, folder, *options):
    before = contents(package(program))
    folder.mkdir()
    call(program, "reproduce", "firekite", *options, cwd=folder)
    with (folder / "results" / "claims.csv").open() as file:
        verdicts = [row["verdict"] for row in csv.DictReader(file)]
    assert len(verdicts) == 93 and "reproduced" in verdicts and "differs" not in verdicts
    assert contents(package(program)) == before  # it writes nothing into its own install


def test_both_installs_carry_every_file_and_the_git_one_reproduces_firekite(tmp_path):
    source = repository(tmp_path / "source")
    expected = contents(source / "src" / "noisebench")
    for link in (path for path in (source / "src" / "noisebench").iterdir() if path.is_symlink() and path.is_dir()):
        expected |= {f"{link.name}/{name}": digest for name, digest in contents(link.resolve()).items()}
    programs = {how: installed(how, source, tmp_path / how) for how in ("wheel", "git")}
    revision = call("git", "rev-parse", "HEAD", cwd=source).strip()
    shutil.rmtree(source)
    for program in programs.values():
        assert contents(package(program)) == expected
        (record,) = package(program).parent.glob("noisebench-*.dist-info/RECORD")
        assert all(line.startswith(("noisebench", "../../../bin/noisebench")) for line in record.read_text().split())
        assert "firekite" in call(program, "list", cwd=tmp_path)

    without = [word for part in PartName for word in ("--without", part.value)]
    assert_reproduces_firekite(programs["git"], tmp_path / "empty", "--containers", "off", *without)
    assert json.loads((tmp_path / "empty/results/chapters/firekite.json").read_text())["commit"] == revision


@pytest.mark.exhaustive
@pytest.mark.parametrize("how", ["wheel", "git"])
def test_each_install_reproduces_firekite_with_every_part(how, tmp_path):
    assert_reproduces_firekite(installed(how, repository(tmp_path / "source"), tmp_path / how), tmp_path / "empty")
