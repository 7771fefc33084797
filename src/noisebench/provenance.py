"""Where, when and with what a result was made."""

import json
import platform
from datetime import UTC, datetime
from importlib import metadata

from noisebench import machine, provision
from noisebench.errors import Failure
from noisebench.files import ROOT, git_revision
from noisebench.records import Machine, Provenance
from noisebench.sandbox import Sandbox


def commit() -> str:
    if revision := git_revision(ROOT, digits=40):
        return revision
    installed = next(iter(metadata.distributions(name="noisebench")), None)
    if not installed:
        return "unknown"
    origin = json.loads(installed.read_text("direct_url.json") or "{}")  # pip's note of where it came from (PEP 610)
    return str(origin.get("vcs_info", {}).get("commit_id", f"version {installed.version}"))


def this_machine() -> Machine:
    return Machine(**machine.description())


def require_cpu(planned: Machine) -> None:
    """A job's builds were chosen for the CPU that planned it, and a cluster may send it to another."""
    here = this_machine()
    if (here.cpu, here.features) != (planned.cpu, planned.features):
        raise Failure(f"this job was planned for another CPU ({planned.cpu}) than {here.cpu}")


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
