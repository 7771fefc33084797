from pathlib import Path

import pytest
from harness import driver

from noisebench import catalog, machine
from noisebench.build import Compiler
from noisebench.leaks.check import Checker, forced_builds
from noisebench.leaks.probe import ENVIRONMENT
from noisebench.sandbox import Sandbox

PLANTED = Path(__file__).parent / "planted"


@pytest.fixture(autouse=True)
def planted(monkeypatch):
    if machine.architecture() != "x86_64":
        pytest.skip("secrets are tracked on x86-64 only")
    monkeypatch.setenv("NOISEBENCH_PATH", str(PLANTED))
    return PLANTED


@pytest.fixture
def check():
    def run(scheme, operations=None, impl="fast", isa="portable", compiler=None, thorough=False):
        if obstacle := machine.why_not(isa):
            pytest.skip(obstacle)
        manifest = catalog.manifest(scheme)
        p, tools = manifest.parameters(), Sandbox.prepare(environment=ENVIRONMENT)
        (choice,) = forced_builds(manifest, p, impl, [isa], [compiler or Compiler()])
        return Checker(manifest, p, operations or manifest.operations, driver(), tools, 0.05, thorough).check(choice)

    return run
