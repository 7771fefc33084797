"""The slurm profile, against a real one-node Slurm, and the shards that it splits attacks into."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest
from harness import CHECKOUT

from noisebench import catalog, provision
from noisebench.estimators.attack import Setting
from noisebench.provenance import provenance
from noisebench.security_records import AttackRuns, Trial
from noisebench.shards import merged

# Kills the first job that runs, and afterwards lists them all.
SESSION = """
(until job=$(squeue --noheader --states RUNNING --format %i | head -n 1) && [ "$job" ]; do sleep 0.1; done
 scancel --full --signal KILL "$job") &
"$@" && scontrol --oneliner show job
"""


def test_slurm_gives_the_local_results_and_retries_a_killed_job(reproduced):
    if not (shutil.which("slurmctld") and shutil.which("munged") and os.geteuid() == 0):
        pytest.skip("needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2")
    toy = reproduced
    estimates, runs = toy.record("estimates/toy.json"), (toy.out / "tables/security-toy-guess-runs.csv").read_text()
    for stale in ("estimates/toy.json", "timings/toy/sweep.json"):
        (toy.out / stale).unlink()
    provision.plugins("slurm")  # there is no network beside the test's Slurm

    command = [
        CHECKOUT / "scripts" / "with-slurm",
        "bash",
        "-c",
        SESSION,
        "-",
        sys.executable,
        "-P",
        "-m",
        "noisebench",
    ]
    command += ["reproduce", "toy", "--out", toy.out, "--containers", "off", "--profile", "slurm", "--shards", "2"]
    environment = os.environ | toy.env | {"PYTHONPATH": str(CHECKOUT / "src")}
    done = subprocess.run([*command, *toy.without], env=environment, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr

    assert toy.record("estimates/toy.json")["sets"] == estimates["sets"]
    assert (toy.out / "attacks/toy-guess.2-of-2.json").exists()
    assert (toy.out / "tables/security-toy-guess-runs.csv").read_text() == runs
    jobs = [dict(re.findall(r"(\w+)=(\S*)", line)) for line in done.stdout.splitlines() if line.startswith("JobId=")]
    (killed,) = (job for job in jobs if job["JobState"] != "COMPLETED")
    assert [job["Comment"] for job in jobs].count(killed["Comment"]) == 2
    assert {job["OverSubscribe"] == "NO" for job in jobs if "measure" in job["Comment"]} == {True}
    assert any(job["Comment"] == "rule_estimates_estimate" for job in jobs)


def test_shards_of_a_search_cover_it_once_and_recover_the_same_key():
    attack = catalog.attack("firekite-two-block").attack
    p = attack.parameters.read({"m": 80})

    def record(setting):
        attempt = attack.mount(p, setting)
        trial = Trial(parameters=p.values(), seed=setting.seed, control=setting.control, attempt=attempt, breaks=None)
        return AttackRuns(attack="", source_digest="", provenance=provenance(None), trials=[trial], shard_of="whole")

    def whole_and_joined(setting):
        (joined,) = merged(record(replace(setting, shard=(index, 2))) for index in range(2))
        return attack.mount(p, setting), joined.trials[0].attempt

    whole, joined = whole_and_joined(Setting())
    assert joined.success and joined.key == whole.key
    whole, joined = whole_and_joined(Setting(control=True))  # no hit completes, so the whole space is searched
    assert not joined.success and joined.log2_trials == pytest.approx(whole.log2_trials)
    assert attack.mount(p, Setting(called_off=lambda: True)).log2_trials is None
