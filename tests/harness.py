"""What the tests of every scheme share."""

import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from noisebench import catalog, machine
from noisebench.build import Compiler, implementation_recipe
from noisebench.claims import read_claims
from noisebench.driver import Driver
from noisebench.evidence import Computed, Evidence
from noisebench.sage import Sage
from noisebench.sandbox import Sandbox
from noisebench.verify import disagreements

CHECKOUT = Path(__file__).resolve().parent.parent
GCC = Compiler()
SANITIZED = Compiler(name="clang", optimisation="-O2", sanitize=True)
ARM = Compiler(name="arm", optimisation="-O2")
# SIMDe splits a 64-byte access in two, so without a sanitizer it would pass an address that real AVX-512 faults on.
SIMDE = Compiler(name="clang", optimisation="-O1", simde=True, sanitize=True)


def vectors(name):
    """A file of other people's test vectors."""
    if not os.environ.get("NOISEBENCH_VECTORS"):
        pytest.skip("NOISEBENCH_VECTORS does not name the folder of outside test vectors")
    return Path(os.environ["NOISEBENCH_VECTORS"]) / name


def noisebench(*words, env=None, **options):
    """Runs the command line as a user does."""
    command = [sys.executable, "-P", "-m", "noisebench", *map(str, words)]
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT / "src")} | (env or {})
    return subprocess.run(command, env=environment, **{"capture_output": True, "text": True} | options)


def run(scheme, fields, *words):
    """The answer of `noisebench run`."""
    done = noisebench("run", scheme, *words, "--input", "-", input=json.dumps(fields))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@cache
def driver(compiler=GCC):
    return Driver.cached(Sandbox.prepare(), compiler)


def _compilers(isa):
    if not machine.why_not(isa):
        return {"gcc": GCC, "clang-sanitized": SANITIZED}
    if machine.architecture() == "x86_64" and isa.startswith("neon"):
        return {"qemu": ARM}
    return {"simde": SIMDE} if isa.startswith("avx512") and not machine.why_not("avx2") else {}


def builds(scheme, *kinds):
    """pytest parameters (impl, isa, compiler): every way in which this machine can check these implementations.

    Sanitized and emulated builds take the longest to compile. Without --exhaustive, only `fast` gets them, and the
    sanitizers only its best instruction set here.
    """
    found = []
    for kind in kinds or catalog.manifest(scheme).implementations:
        implementation = catalog.manifest(scheme).implementation(kind)
        best = next((isa for isa in implementation.isas if not machine.why_not(isa)), None)
        for isa in implementation.isas:
            # A wrapper around somebody else's library is built once.
            compilers = {"gcc": GCC} if implementation.libraries else _compilers(isa)
            for name, one in compilers.items():
                always = one == GCC or (kind == "fast" and (one != SANITIZED or isa == best))
                marks = [] if always else [pytest.mark.exhaustive]
                found.append(pytest.param(kind, isa, one, id=f"{kind}-{isa}-{name}", marks=marks))
            if not compilers:
                skip = pytest.mark.skip(reason=machine.why_not(isa))
                found.append(pytest.param(kind, isa, None, id=f"{kind}-{isa}", marks=skip))
    return found


def execute(scheme, impl, isa, compiler, parameters, script, threads=1):
    """The answers of one build to a script of calls."""
    manifest = catalog.manifest(scheme)
    p = manifest.parameters(parameters)
    recipe = implementation_recipe(manifest, impl, isa, p, compiler)
    return driver(compiler).execute(recipe, [(p, threads, script)])[0]


def assert_matches_model(scheme, impl, isa, compiler, parameter_sets, seed=1, threads=1):
    """Runs the scheme's own checks on each set that the build supports, of which there must be one at least."""
    manifest = catalog.manifest(scheme)
    by_build = {}
    for p in map(manifest.parameters, parameter_sets):
        if not manifest.scheme.unsupported(p, impl, isa):
            recipe = implementation_recipe(manifest, impl, isa, p, compiler)
            by_build.setdefault(recipe.name, (recipe, []))[1].append((p, threads))
    assert by_build
    for recipe, settings in by_build.values():
        _, outcomes = disagreements(driver(compiler), recipe, settings, seed)
        for (p, _), (compared, difference) in zip(settings, outcomes, strict=True):
            assert compared and difference is None, f"{p}: {difference}"
        log = (driver(compiler).locate(recipe) / "compiler.log").read_text()
        assert "warning:" not in log, log


def verdicts_without_timings(name):
    """A paper's verdicts by claim id, from its formulas and computations alone."""
    paper = catalog.paper(name)
    claims = read_claims(paper.claims_file)
    computed = {
        key: Computed(name=key, source_digest="", values=json.loads(json.dumps(compute("quick"))))
        for key, compute in paper.study.computations.items()
    }
    for key, (function, arguments) in paper.study.exact.items():
        computed[key] = Computed(name=key, source_digest="", values=Sage.prepare().call(function, arguments))
    evidence = Evidence({}, computed, claims)
    return {claim.id: paper.study.rules.verdict(claim, evidence) for claim in claims.values()}
