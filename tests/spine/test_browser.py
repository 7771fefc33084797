"""The report's page in a real browser."""

import html
import json
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest

# Added to a copy of the page: it acts as a reader would, and leaves what it saw in the title.
READER = """<script>
window.alert = () => { window.alerted = true; };
addEventListener("load", () => {
  const all = selector => [...document.querySelectorAll(selector)];
  const shown = () => all("tr[data-verdict]").filter(row => row.offsetHeight).map(row => row.id);
  const seen = {all: shown(), overflows: document.documentElement.scrollWidth > innerWidth};
  document.querySelector("input[value=context]").click();
  seen.filtered = shown();
  location.hash = "toy.period";
  seen.linked = shown();
  seen.figures = all("img").map(image => image.naturalWidth);
  seen.dead = all("a[href^='#']").filter(link => !document.getElementById(link.hash.slice(1))).length;
  seen.files = all("a:not([href^='#'])").map(link => link.href);
  seen.scripts = document.scripts.length;
  seen.alerted = !!window.alerted;
  document.title = JSON.stringify(seen);
});
</script>"""


def test_claims_can_be_filtered_and_lead_to_their_evidence(reproduced, tmp_path):
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    page = reproduced.out / "read.html"
    page.write_text((reproduced.out / "report.html").read_text().replace("<head>", f"<head>{READER}"))
    options = ["--headless", "--no-sandbox", "--disable-gpu", "--window-size=500,800", f"--user-data-dir={tmp_path}"]
    options += ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND", "--dump-dom"]
    done = subprocess.run(["chromium", *options, page.as_uri()], capture_output=True, text=True, timeout=300)
    seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", done.stdout)[1]))

    assert seen["all"] == seen["linked"] == ["toy.period", "toy.speed"] and seen["filtered"] == ["toy.speed"]
    assert seen["figures"] and all(seen["figures"])
    assert seen["files"] and all(Path(unquote(urlparse(link).path)).is_file() for link in seen["files"])
    assert (seen["dead"], seen["overflows"], seen["scripts"], seen["alerted"]) == (0, False, 1, False)
