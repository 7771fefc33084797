"""Where, when and with what a result was made."""

import json
import platform
import shutil
import subprocess
from datetime import UTC, datetime
from importlib import metadata

from noisebench import machine, provision
from noisebench.files import ROOT
from noisebench.records import Machine, Provenance
from noisebench.sandbox import Sandbox


def commit() -> str:
    if (ROOT / ".git").exists() and shutil.which("git"):
        describe = ["git", "-C", str(ROOT), "describe", "--always", "--abbrev=40", "--exclude=*", "--dirty=+changes"]
        return subprocess.run(describe, capture_output=True, text=True).stdout.strip() or "unknown"
    installed = next(iter(metadata.distributions(name="noisebench")), None)
    if not installed:
        return "unknown"
    origin = json.loads(installed.read_text("direct_url.json") or "{}")  # pip's note of where it came from (PEP 610)
    return str(origin.get("vcs_info", {}).get("commit_id", f"version {installed.version}"))


def this_machine() -> Machine:
    return Machine(
        cpu=machine.cpu_model(),
        architecture=machine.architecture(),
        features=sorted(machine.cpu_features()),
        cores=len(machine.usable_cpus()),
        kernel=platform.release(),
    )


def provenance(sandbox: Sandbox | None) -> Provenance:
    """Without a sandbox, for what Python does alone."""
    image = sandbox.image if sandbox else None
    tools = provision.installed_versions(sandbox.prefix) if sandbox else {}
    return Provenance(
        commit=commit(),
        recorded=datetime.now(UTC).isoformat(timespec="seconds"),
        machine=this_machine(),
        environment="docker" if image else "host",
        image=image,
        tools={"python": platform.python_version()} | tools,
    )
