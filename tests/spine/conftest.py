import json
import shutil
from pathlib import Path

import pytest
from harness import noisebench

from noisebench.files import locked
from noisebench.options import PartName


class Toy:
    """A user's own scheme and paper, in a folder whose name would break careless quoting."""

    without = tuple(word for part in PartName for word in ("--without", part.value))  # they have tests of their own

    def __init__(self, parent):
        self.root = parent / "my é schemes"
        self.out = parent / "out, with 'spaces' & {braces}"
        shutil.copytree(Path(__file__).parent / "toy", self.root)
        self.env = {"NOISEBENCH_PATH": str(self.root), "NOISEBENCH_LATTICE_ESTIMATOR": ""}

    def __call__(self, *words, env=None, **options):
        return noisebench(*words, env=self.env | (env or {}), **options)

    def reproduce(self, containers="off", **options):
        return self(
            "reproduce", "toy", "--out", self.out, "--containers", containers, "--json", *self.without, **options
        )

    def edit(self, name, old, new):
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))

    def record(self, name):
        return json.loads((self.out / name).read_text())


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path)


@pytest.fixture
def reproduced(tmp_path_factory, worker_id):
    """The toy after one good run, made once and restored to the same place, since job descriptions hold paths."""
    shared = tmp_path_factory.getbasetemp().parent if worker_id != "master" else tmp_path_factory.getbasetemp()
    live, kept = shared / "toy", shared / "toy-after-a-run"
    with locked(shared / "toy.lock"):
        shutil.rmtree(live, ignore_errors=True)
        toy = Toy(live)
        if kept.exists():
            shutil.copytree(kept, live, dirs_exist_ok=True)
        else:
            done = toy.reproduce()
            assert done.returncode == 0, done.stderr
            shutil.copytree(live, kept)
        yield toy
