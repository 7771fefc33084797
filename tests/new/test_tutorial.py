"""Follows docs/tutorial.md: its files and its commands, in the page's order."""

import csv
import json
import os
import re
import shlex
import subprocess
import sys
from random import Random

from harness import CHECKOUT, run

BLOCKS = re.findall(
    r"(?:^`([^`\n]+)`:\n\n)?^```(\w+)\n(.*?)^```", (CHECKOUT / "docs" / "tutorial.md").read_text(), re.M | re.S
)


def test_the_tutorial_is_under_150_lines():
    assert 0 < sum(text.count("\n") for path, _, text in BLOCKS if path) < 150


def test_the_tutorial_works(home):
    assert all(path or language == "sh" for path, language, _ in BLOCKS)
    script = ["set -e", f'noisebench() {{ {shlex.quote(sys.executable)} -P -m noisebench "$@"; }}']
    script += [f"printf %s {shlex.quote(text)} > {path}" if path else text for path, _, text in BLOCKS]
    environment = os.environ | {"PYTHONPATH": str(CHECKOUT / "src"), "NOISEBENCH_LATTICE_ESTIMATOR": ""}
    done = subprocess.run(["bash", "-c", "\n".join(script)], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"^1 +m=\d+ r=63", done.stdout, re.M) and "r=47" not in done.stdout

    results = home / "lpn-c" / "results"
    with (results / "claims.csv").open() as file:
        verdicts = {row["id"]: row["verdict"] for row in csv.DictReader(file)}
    assert verdicts.pop("lpn-c.speed") in ("consistent", "inconsistent")
    assert verdicts == {"lpn-c.level": "context", "lpn-c.key": "reproduced"}
    assert json.loads((results / "chapters" / "lpn-c.json").read_text())["standings"]

    rng = Random(0)
    sizes = {"key": 8 * 16 * 63, "d": 8, "v": 2, "coins": 8 * 3 * 63}
    fields = {name: rng.randbytes(size).hex() for name, size in sizes.items()}
    assert run("lpn-c", fields, "m=16")["decrypted"] == fields["d"]
